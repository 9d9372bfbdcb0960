#include "models/dataflow/fold.h"

namespace systolab {

Fold::Fold(std::shared_ptr<RunningGemm> whole, const GemmShape& origin)
    : first(origin), size(whole->largest_fold), whole_(std::move(whole)), ends_gemm_(true) {
  const GemmShape& gemm = whole_->shape;
  for (const Dim dim : all_dims) {
    size[dim] = std::min(size[dim], gemm[dim] - first[dim]);
    ends_gemm_ = ends_gemm_ && first[dim] + size[dim] == gemm[dim];
  }
}

void Fold::add_output(Count m, Count n, Word sum) {
  copy().arithmetic().add_to(&copy().at(Operand::output, index_of(m, 0, n)), &sum, 1,
                             whole_->counters.overflows);
  if (adds_to_sums()) ++counters().output_reads;
}

void Fold::release(Operand operand) const {
  if (ends_gemm_ && whole_->is_last) whole_->report(last_read_of(operand));
}

void Fold::finish() {
  is_finished_ = true;
  if (ends_gemm_ && whole_->copy) whole_->copy->write_back();
  if (ends_gemm_ && whole_->is_last) whole_->report(Milestone::compute_done);
}

std::optional<Fold> Fold::next() const {
  const GemmShape& gemm = whole_->shape;
  GemmShape origin = first;
  for (const Dim dim : fold_order) {
    origin[dim] += size[dim];
    if (origin[dim] < gemm[dim]) return Fold(whole_, origin);
    origin[dim] = 0;
  }
  return std::nullopt;
}

}  // namespace systolab
