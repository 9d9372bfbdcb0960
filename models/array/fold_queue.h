// Cuts Computes into folds for the two clocked levels, and keeps the folds that are in the array.
#pragma once

#include <deque>

#include "models/dataflow/array_model.h"

namespace systolab {

class FoldQueue {
 public:
  // `report` is called when a Compute's last fold reaches a milestone.
  FoldQueue(const ArrayConfig& array, std::function<void(Milestone)> report)
      : array_(array), report_(std::move(report)) {}

  void add(const Compute& compute, Counters& counters);

  // The fold that is next to start. Null if there is none, or if it must wait for an empty array.
  const Fold* next() const {
    if (waiting_.empty()) return nullptr;
    const Fold& fold = waiting_.front();
    const bool may_follow =
        is_array_empty() ||
        (array_.overlap_folds && in_array_.back().compute().mode == fold.compute().mode);
    return may_follow ? &fold : nullptr;
  }
  // Moves that fold into the array.
  Fold& start_next();
  void drop_finished() {
    while (!in_array_.empty() && in_array_.front().is_finished()) in_array_.pop_front();
  }

  bool is_array_empty() const { return in_array_.empty(); }
  bool is_idle() const { return waiting_.empty() && in_array_.empty(); }

 private:
  Fold first_fold(const Compute& compute, Count gemm_number, Counters& counters) const;

  const ArrayConfig& array_;
  const std::function<void(Milestone)> report_;
  std::deque<Fold> waiting_;  // the next fold of each Compute that has not started them all
  std::deque<Fold> in_array_;
};

}  // namespace systolab
