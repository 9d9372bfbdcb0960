#include "models/dataflow/fold.h"

#include <stdexcept>

namespace systolab {

Fold::Fold(std::shared_ptr<RunningGemm> whole)
    : size(whole->largest_fold), whole_(std::move(whole)) {}

bool Fold::ends_gemm() const {
  return std::ranges::all_of(all_dims,
                             [&](Dim dim) { return first[dim] + size[dim] == whole_->shape[dim]; });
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
  if (whole_->is_last && ends_gemm()) whole_->report(last_read_of(operand));
}

void Fold::finish() {
  if (std::exchange(is_finished_, true)) throw std::logic_error("a fold had finish() called twice");
  if (!is_released_[Operand::input] || !is_released_[Operand::weight])
    throw std::logic_error(
        "a fold had finish() called before release() for both its inputs and its weights");
  if (!ends_gemm()) return;
  if (whole_->copy) whole_->copy->write_back();
  if (whole_->is_last) whole_->report(Milestone::compute_done);
}

bool Fold::advance() {
  for (const Dim dim : fold_order) {
    const Count end = first[dim] + size[dim];
    first[dim] = end < whole_->shape[dim] ? end : 0;
    size[dim] = std::min(whole_->largest_fold[dim], whole_->shape[dim] - first[dim]);
    if (first[dim] > 0) return true;
  }
  return false;
}

}  // namespace systolab
