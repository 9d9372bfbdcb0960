// The link to the next chip. A message takes the link's latency, and then its bytes' time.
#pragma once

#include <tlm_utils/peq_with_get.h>

#include "models/control/interfaces.h"
#include "models/spec/machine.h"

namespace systolab {

class Link : public sc_core::sc_module, public Unit<Send> {
 public:
  sc_core::sc_port<Progress> controller{"controller"};

  Link(const sc_core::sc_module_name& name, Clock clock, const LinkConfig& config);

  // The compiler has each message wait for the one before, so they never share the link.
  void issue(const Send& send, Counters& counters) override;

 private:
  SC_HAS_PROCESS(Link);
  void deliver();

  Clock clock_;
  const LinkConfig config_;
  tlm_utils::peq_with_get<const Send> arrivals_{"arrivals"};
};

}  // namespace systolab
