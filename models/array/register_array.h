// `detail: register`: clocks the array that the dataflow's model builds, a cycle at a time.
#pragma once

#include "models/array/array_unit.h"
#include "models/array/fold_queue.h"

namespace systolab {

class RegisterArray : public ArrayUnit {
 public:
  RegisterArray(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
                const MemoryContents& memories);

  void observe(const FrameObserver& observer) override { observer_ = observer; }

 private:
  SC_HAS_PROCESS(RegisterArray);

  void run(const Compute& compute, Counters& counters) override;
  void advance();
  void clock_cycle();
  void start(Fold& fold);

  FoldQueue folds_;
  std::unique_ptr<ClockedArray> array_;
  std::pair<Dataflow, Count> built_for_;  // its dataflow, and the width of its bundles
  Count cycle_ = 0;
  Count deadline_ = 0;  // a cycle long after every fold in the array should have ended
  bool has_reported_ = false;
  SeededValues seeded_;
  FrameObserver observer_;
  ArrayFrame frame_;
  sc_core::sc_event wake_;
};

}  // namespace systolab
