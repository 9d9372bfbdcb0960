#include "models/dataflow/operand_copy.h"

#include <stdexcept>

namespace systolab {
namespace {

const Arithmetic plain_integers{};

}  // namespace

OperandCopy::OperandCopy(const TileGemm& gemm, Dim streamed, const MemoryContents& memories,
                         SeededValues& seeded)
    : gemm_(gemm),
      streamed_(streamed),
      memories_(memories),
      seeded_(seeded),
      arithmetic_(memories.has_values() ? *gemm.compute.arithmetic : plain_integers) {
  for (const Operand operand : factors()) read(operand);
}

Dim OperandCopy::rows_of(Operand operand) const {
  if (reuse_dim[operand] != streamed_) return streamed_;
  return operand == Operand::output ? Dim::m : Dim::k;
}

std::array<Operand, 2> OperandCopy::factors() const {
  if (streamed_ == Dim::n) return {Operand::weight, Operand::input};
  return {Operand::input, Operand::weight};
}

void OperandCopy::read(Operand operand) {
  const Dim along_rows = rows_of(operand);
  const Count rows = gemm_.shape()[along_rows];
  const Count cols = gemm_.shape()[other_dim(operand, along_rows)];
  const Arithmetic& formats = *gemm_.compute.arithmetic;
  if (memories_.has_values()) {
    matrices_[operand] = gemm_.read(operand, along_rows, memories_);
  } else if (operand == Operand::output) {
    matrices_[operand] = Matrix(rows, cols);
  } else {
    matrices_[operand] = seeded_.draw(
        rows, cols, (operand == Operand::input ? formats.input : formats.weight).storage);
  }
}

void OperandCopy::write_back() {
  const Matrix& outputs = matrix(Operand::output);
  if (memories_.has_values())
    return gemm_.write_outputs(outputs, rows_of(Operand::output), memories_);
  const auto [left, right] = factors();
  if (!seeded_.is_product(matrices_[left], streamed_ == Dim::k, matrices_[right], outputs))
    throw std::logic_error("the array's outputs are not the product of its operands");
}

}  // namespace systolab
