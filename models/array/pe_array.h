// What the two levels of the PE array have in common.
#pragma once

#include <tlm_utils/peq_with_get.h>

#include "models/control/interfaces.h"
#include "models/spec/machine.h"
#include "models/spec/trace.h"

namespace systolab {

// The scratchpads' contents, as wired to the array's edges. Null in a run without values.
using EdgeMemories = PerOperand<std::byte*>;

class PeArray : public sc_core::sc_module, public Unit<Compute> {
 public:
  sc_core::sc_port<Progress> controller{"controller"};

  void issue(const Compute& compute, Counters& counters) final;
  void observe(FrameObserver observer) { observer_ = std::move(observer); }

 protected:
  PeArray(const sc_core::sc_module_name& name, Clock clock, const ArrayConfig& config,
          const EdgeMemories& memories);

  // Runs the Compute's folds after those that it already has, and counts their activity.
  virtual void run(const Compute& compute, Counters& counters) = 0;

  // Tells the controller at the start of `cycle`.
  void report(Milestone milestone, Count cycle);
  bool with_values() const { return memories_[Operand::input] != nullptr; }

  Clock clock_;
  const ArrayConfig config_;
  const EdgeMemories memories_;
  FrameObserver observer_;

 private:
  SC_HAS_PROCESS(PeArray);
  void deliver_reports();

  tlm_utils::peq_with_get<const Milestone> reports_{"reports"};
};

}  // namespace systolab
