// The matrices of one GEMM at the register level. For speed, its inputs and weights are copied out
// of the scratchpads when its first fold starts, and its outputs are written back after its last.
#pragma once

#include "models/dataflow/freivalds.h"
#include "models/dataflow/tile_gemm.h"

namespace systolab {

class OperandCopy {
 public:
  // In a run without values the operands are drawn from `seeded`, and their product is checked.
  OperandCopy(const TileGemm& gemm, Dim streamed, const MemoryContents& memories,
              SeededValues& seeded);

  // The dimension that a matrix has a row for. A row is then a word at the array's edge.
  Dim rows_of(Operand operand) const;
  Matrix& matrix(Operand operand) {
    // The outputs are read late, since the Compute before may still be adding to them.
    if (matrices_[operand].words.empty()) read(operand);
    return matrices_[operand];
  }
  Word& at(Operand operand, const GemmShape& index) {
    const Dim rows = rows_of(operand);
    return matrix(operand).row(index[rows])[index[other_dim(operand, rows)]];
  }
  const Arithmetic& arithmetic() const { return arithmetic_; }
  // See TileGemm::bundle(). Seeded operands have no bundles.
  Count bundle() const { return memories_.has_values() ? gemm_.bundle() : 1; }

  // Throws std::logic_error if seeded operands gave a wrong product.
  void write_back();

 private:
  void read(Operand operand);
  // The two operands in the order in which their matrices multiply to the outputs' matrix.
  std::array<Operand, 2> factors() const;

  const TileGemm& gemm_;
  Dim streamed_;
  const MemoryContents& memories_;
  SeededValues& seeded_;
  const Arithmetic& arithmetic_;
  PerOperand<Matrix> matrices_;
};

}  // namespace systolab
