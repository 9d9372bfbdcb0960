// One of a Compute's GEMMs, and how its matrices are read from the scratchpads and written back.
#pragma once

#include "models/dataflow/matrix.h"
#include "models/spec/command.h"

namespace systolab {

// The block-diagonal GEMM of `packed` groups, from `first_group` on; or a part of a sparse tile.
struct TileGemm {
  const Compute& compute;
  Count first_group;
  Count packed;
  const SparseTile::Part* part = nullptr;

  // The Compute's GEMMs in their order, with at most `pack` groups in each.
  static Count count(const Compute& compute, Count pack);
  static TileGemm at(const Compute& compute, Count pack, Count index);

  GemmShape shape() const {
    return part ? GemmShape{{compute.input.rows(), part->depth, part->cols}}
                : compute.shape(packed);
  }
  // Under N:M, each row of K is a bundle of M: the inputs of its block, and a weight at its index
  // among zeros. read() gives K with those side by side.
  Count bundle() const { return compute.mode.selector_inputs; }

  // An operand's matrix, with `along_rows` as its first index. Outputs are zero unless the Compute
  // accumulates.
  Matrix read(Operand operand, Dim along_rows, const MemoryContents& memories) const;
  void write_outputs(const Matrix& outputs, Dim along_rows, const MemoryContents& memories) const;

  // How many of the GEMM's MACs have a zero operand.
  Count zero_macs(const MemoryContents& memories) const;

  // The place in the output slot at which a row of its outputs starts.
  Count first_output(Count row) const {
    return (row * compute.groups + first_group) * compute.n + (part ? part->first_col : 0);
  }

 private:
  Matrix read_sparse(Operand operand, Dim along_rows, const MemoryContents& memories) const;
};

}  // namespace systolab
