#include "models/dataflow/fold.h"

#include <stdexcept>

namespace systolab {

Fold::Fold(std::shared_ptr<RunningGemm> whole, const GemmShape& origin)
    : first(origin), size(whole->largest_fold), whole_(std::move(whole)), ends_gemm_(true) {
  const GemmShape& gemm = whole_->shape;
  for (const Dim dim : all_dims) {
    size[dim] = std::min(size[dim], gemm[dim] - first[dim]);
    ends_gemm_ = ends_gemm_ && first[dim] + size[dim] == gemm[dim];
  }
}

GemmShape Fold::index_of(Count m, Count k, Count n) const {
  GemmShape index{{m, k, n}};
  for (const Dim dim : all_dims) {
    if (index[dim] < 0 || index[dim] >= size[dim])
      throw std::logic_error("an index along " + std::string(dim_names[dim]) +
                             " is outside the fold's size");
    index[dim] += first[dim];
  }
  return index;
}

void Fold::add_output(Count m, Count n, Word sum) {
  Word& output = copy().at(Operand::output, index_of(m, 0, n));
  output = add(output, sum);
  if (adds_to_sums()) ++counters().output_reads;
}

void Fold::release(Operand operand) {
  if (operand == Operand::output || std::exchange(is_released_[operand], true))
    throw std::logic_error(
        "a fold must release() its inputs once and its weights once, and nothing else");
  if (ends_gemm_ && whole_->is_last) whole_->report(last_read_of(operand));
}

void Fold::finish() {
  if (std::exchange(is_finished_, true)) throw std::logic_error("a fold had finish() called twice");
  if (!is_released_[Operand::input] || !is_released_[Operand::weight])
    throw std::logic_error(
        "a fold had finish() called before release() for both its inputs and its weights");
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
