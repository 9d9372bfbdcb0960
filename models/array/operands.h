// Moves the matrices of one of a Compute's GEMMs between the scratchpads and words.
#pragma once

#include "models/array/matrix.h"
#include "models/spec/command.h"

namespace systolab {

// The block-diagonal GEMM of `packed` groups, from `first_group` on.
struct PackedGemm {
  const Compute& compute;
  Count first_group;
  Count packed;

  GemmShape shape() const { return compute.shape(packed); }

  // An operand's matrix, with `along_rows` as its first index. Outputs are zero unless the Compute
  // accumulates.
  Matrix read(Operand operand, Dim along_rows, const std::byte* scratchpad) const;
  void write_outputs(const Matrix& outputs, Dim along_rows, std::byte* scratchpad) const;

  // How many of the GEMM's MACs have a zero operand.
  Count zero_macs(const std::byte* inputs, const std::byte* weights) const;
};

// The dimension of an operand's matrix that is not `dim`.
constexpr Dim other_dim(Operand operand, Dim dim) {
  return static_cast<Dim>(3 - static_cast<int>(reuse_dim[operand]) - static_cast<int>(dim));
}

}  // namespace systolab
