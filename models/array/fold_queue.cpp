#include "models/array/fold_queue.h"

namespace systolab {

void FoldQueue::add(const Compute& compute, Counters& counters) {
  waiting_.push_back(first_fold(compute, 0, counters));
}

Fold& FoldQueue::start_next() {
  Fold& fold = in_array_.emplace_back(waiting_.front());
  ++fold.counters().folds;
  const RunningGemm& whole = fold.whole();
  if (waiting_.front().advance()) return fold;
  if (!whole.is_last) {
    waiting_.front() = first_fold(fold.compute(), whole.number + 1, whole.counters);
  } else {
    waiting_.pop_front();
  }
  return fold;
}

Fold FoldQueue::first_fold(const Compute& compute, Count gemm_number, Counters& counters) const {
  const TileGemm gemm = TileGemm::at(compute, compute.pack, gemm_number);
  const FoldShape fold = compute.mode.dataflow->fold(array_);
  GemmShape largest = gemm.shape();
  for (const Dim dim : all_dims) {
    if (dim != fold.streamed()) largest[dim] = std::min(largest[dim], fold.lanes[dim]);
  }
  const bool is_last = gemm_number + 1 == TileGemm::count(compute, compute.pack);
  return Fold(std::make_shared<RunningGemm>(
      RunningGemm{gemm, gemm.shape(), largest, gemm_number, is_last, counters, report_}));
}

}  // namespace systolab
