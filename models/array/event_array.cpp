#include "models/array/event_array.h"

#include "models/array/matmul.h"
#include "models/array/useful_work.h"

namespace systolab {

void EventArray::run(const Compute& compute, const FoldLaws& laws, Counters& counters) {
  count_useful_work(compute, laws, memories_, counters.array);
  compute.for_each_shape([&](const GemmShape& gemm, Count gemms, Count /*packed*/) {
    const Count words = laws.words(gemm);
    Count start = clock_.now();
    if (last_) {
      const bool must_empty = last_->mode != compute.mode;
      start =
          std::max(start, must_empty ? last_->end : last_->start + laws.gap(last_->words, words));
    }
    start += (gemms * laws.folds(gemm) - 1) * laws.gap(words);
    last_ = {compute.mode, start, words, start + laws.length(words)};
    counters.array.add(laws.activity(gemm, compute.accumulate), gemms);
  });
  for (const Operand operand : {Operand::input, Operand::weight})
    report(last_read_of(operand), last_->start + laws.last_read(operand, last_->words));
  report(Milestone::compute_done, last_->end);
  if (memories_.has_values()) compute_values(compute, laws, counters.overflows);
}

void EventArray::compute_values(const Compute& compute, const FoldLaws& laws, Count& overflows) {
  const Count depth = laws.sum_depth(compute.input.columns()) * compute.mode.selector_inputs;
  // Packing changes no sum, so the groups go one by one and skip the zeros off the diagonal.
  for (Count index = 0; index < TileGemm::count(compute, 1); ++index) {
    const TileGemm gemm = TileGemm::at(compute, 1, index);
    Matrix outputs = gemm.read(Operand::output, Dim::m, memories_);
    overflows +=
        multiply_add(*compute.arithmetic, depth, gemm.read(Operand::input, Dim::m, memories_),
                     gemm.read(Operand::weight, Dim::k, memories_), outputs);
    gemm.write_outputs(outputs, Dim::m, memories_);
  }
}

}  // namespace systolab
