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

  void run(const Compute& compute, const FoldLaws& laws, Counters& counters) override;
  void advance();
  void clock_cycle();
  void start(Fold& fold);
  void start_gemm(RunningGemm& whole);

  FoldQueue folds_;
  std::unique_ptr<ClockedArray> array_;
  std::pair<Dataflow, Count> built_for_;  // its dataflow, and the width of its bundles
  Count cycle_ = 0;
  // These only stop an array that never calls finish(). No figure depends on them.
  Count patience_ = 0;  // many times the cycles of the longest fold so far
  Count deadline_ = 0;
  bool has_reported_ = false;
  SeededValues seeded_;
  FrameObserver observer_;
  ArrayFrame frame_;
  sc_core::sc_event wake_;
};

}  // namespace systolab
