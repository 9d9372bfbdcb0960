#include "models/array/fold_queue.h"

namespace systolab {

void FoldQueue::add(const Compute& compute, Counters& counters) {
  waiting_.push_back(first_fold(compute, 0, counters));
}

Fold& FoldQueue::start_next() {
  Fold& fold = in_array_.emplace_back(std::move(waiting_.front()));
  ++fold.counters().folds;
  const RunningGemm& whole = fold.whole();
  if (std::optional<Fold> after = fold.next()) {
    waiting_.front() = std::move(*after);
  } else if (!whole.is_last) {
    waiting_.front() = first_fold(fold.compute(), whole.number + 1, whole.counters);
  } else {
    waiting_.pop_front();
  }
  return fold;
}

Fold FoldQueue::first_fold(const Compute& compute, Count gemm_number, Counters& counters) const {
  const TileGemm gemm = TileGemm::at(compute, compute.pack, gemm_number);
  FoldShape fold = compute.mode.dataflow->fold(array_);
  fold.lanes[fold.streamed()] = gemm.shape()[fold.streamed()];  // a fold takes all of that
  const bool is_last = gemm_number + 1 == TileGemm::count(compute, compute.pack);
  return {std::make_shared<RunningGemm>(
              RunningGemm{gemm, gemm.shape(), fold.lanes, gemm_number, is_last, counters, report_}),
          {}};
}

}  // namespace systolab
