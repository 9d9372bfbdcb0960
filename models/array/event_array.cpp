#include "models/array/event_array.h"

#include "models/array/matmul.h"
#include "models/array/operands.h"
#include "models/spec/laws.h"

namespace systolab {

void EventArray::run(const Compute& compute, Counters& counters) {
  const FoldLaws laws{config_, dataflow_specs[compute.mode.dataflow]};
  compute.for_each_shape([&](const GemmShape& shape, Count gemms, Count /*packed*/) {
    const Count time = shape[laws.flow.time];
    Count start = clock_.now();
    if (last_fold_) {
      const bool must_empty = last_fold_->mode != compute.mode;
      start = std::max(start, must_empty ? last_fold_->end
                                         : last_fold_->start + laws.gap(last_fold_->time, time));
    }
    start += (gemms * laws.folds(shape) - 1) * laws.gap(time, time);
    last_fold_ = {compute.mode, start, time, start + laws.length(time)};
    counters.array.add(laws.activity(shape, compute.accumulate), gemms);
  });
  for (const Operand operand : {Operand::input, Operand::weight}) {
    report(last_read_of(operand), last_fold_->start + laws.last_read(operand, last_fold_->time));
  }
  report(Milestone::compute_done, last_fold_->end);
  if (with_values()) compute_values(compute, counters.overflows);
}

void EventArray::compute_values(const Compute& compute, Count& overflows) {
  const bool by_fold = !dataflow_specs[compute.mode.dataflow].outputs_stay();
  const Count depth = by_fold ? config_.rows * compute.mode.selector_inputs
                              : compute.input.columns() * compute.mode.selector_inputs;
  // Packing changes no sum, so the groups go one by one and skip the zeros off the diagonal.
  for (Count index = 0; index < PackedGemm::count(compute, 1); ++index) {
    const PackedGemm gemm = PackedGemm::at(compute, 1, index);
    Matrix outputs = gemm.read(Operand::output, Dim::m, memories_[Operand::output]);
    overflows += multiply_add(
        *compute.arithmetic, depth, gemm.read(Operand::input, Dim::m, memories_[Operand::input]),
        gemm.read(Operand::weight, Dim::k, memories_[Operand::weight]), outputs);
    gemm.write_outputs(outputs, Dim::m, memories_[Operand::output]);
  }
}

}  // namespace systolab
