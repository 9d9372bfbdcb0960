// The vector unit. Each of its lanes does one operation a cycle, on one command at a time.
#pragma once

#include <deque>

#include "models/control/interfaces.h"

namespace systolab {

class VectorUnit : public sc_core::sc_module, public Unit<Vector> {
 public:
  sc_core::sc_port<Progress> controller{"controller"};

  VectorUnit(const sc_core::sc_module_name& name, Clock clock, Count lanes,
             const MemoryContents& memories);

  void issue(const Vector& vector, Counters& counters) override;

 private:
  SC_HAS_PROCESS(VectorUnit);

  void start();
  void finish();

  Clock clock_;
  Count lanes_;
  const MemoryContents memories_;
  std::deque<std::pair<const Vector*, Counters*>> queue_;
  sc_core::sc_event done_;
};

}  // namespace systolab
