// A GEMM's weights as values, to prune and to count.
#pragma once

#include "sim/compiler/graph/sparse_weights.h"

namespace systolab {

// [group][tap][channel][filter]. A quantised weight is zero at its zero point.
class WeightMatrix {
 public:
  WeightMatrix(const Tensor& tensor, const MatrixOp& op);

  // Keeps the N largest of each M channels, and notes their indices. Gives a filter that had more
  // than N which are not zero, if there is one.
  std::optional<Count> compact(SparseWeights& sparse);
  // These two zero the smallest, down to a share of them all.
  void prune_blocks(const SparseWeights& sparse, double share);
  void prune(double share);

  void find_live_blocks(SparseWeights& sparse) const;
  // Of the live blocks, if there are blocks.
  Zeros zeros(const SparseWeights* sparse) const;

  std::vector<double> values;

 private:
  double zero_at(Count index) const;
  double magnitude(Count index) const { return std::abs(values[index] - zero_at(index)); }
  Count block_of(Count index, const SparseWeights& sparse) const;
  std::vector<double> block_magnitudes(const SparseWeights& sparse) const;

  Count groups_, taps_, channels_, filters_;
  std::vector<Word> zero_points_{0};
};

}  // namespace systolab
