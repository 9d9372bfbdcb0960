// The unit that runs a core's Computes. There is one for each value of the key `detail`, and all
// three give the same cycles, counters and values:
//   EventArray     advances a whole Compute at a time, by the laws of the array's model.
//   RegisterArray  clocks the model's registers, many at a time.
//   PlainArray     has a SystemC module for each PE. It is the slowest, and the one to read first.
#pragma once

#include <tlm_utils/peq_with_get.h>

#include "models/control/interfaces.h"
#include "models/dataflow/laws.h"
#include "models/spec/trace.h"

namespace systolab {

class ArrayUnit : public sc_core::sc_module, public Unit<Compute> {
 public:
  sc_core::sc_port<Progress> controller{"controller"};

  void issue(const Compute& compute, Counters& counters) final;
  // Only the register level has frames.
  virtual void observe(const FrameObserver& /*observer*/) {}

 protected:
  ArrayUnit(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
            const MemoryContents& memories);

  // Runs the Compute's folds after those that it already has, and counts their activity.
  virtual void run(const Compute& compute, const FoldLaws& laws, Counters& counters) = 0;

  // Tells the controller at the start of `cycle`.
  void report(Milestone milestone, Count cycle);

  Clock clock_;
  const ArrayConfig config_;
  const MemoryContents memories_;

 private:
  SC_HAS_PROCESS(ArrayUnit);
  void deliver_reports();

  std::optional<FoldLaws> laws_;  // of the latest Compute
  tlm_utils::peq_with_get<const Milestone> reports_{"reports"};
};

}  // namespace systolab
