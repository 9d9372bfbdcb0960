#include "models/array/operands.h"

namespace systolab {
namespace {

PerDim<Count> pitches_of(const Matrix& matrix, Dim along_rows) {
  PerDim<Count> pitches{{1, 1, 1}};
  pitches[along_rows] = matrix.cols;
  return pitches;
}

}  // namespace

Matrix PackedGemm::read(Operand operand, Dim along_rows, const std::byte* scratchpad) const {
  const GemmShape gemm = shape();
  Matrix matrix(gemm[along_rows], gemm[other_dim(operand, along_rows)]);
  const auto [m_pitch, k_pitch, n_pitch] = pitches_of(matrix, along_rows).items;
  const auto [m, k, n] = compute.shape().items;
  const std::byte* slot = scratchpad + compute.slots[operand].address;
  Word* words = matrix.words.data();

  const Arithmetic& arithmetic = *compute.arithmetic;
  if (operand == Operand::input) {
    if (compute.input.padding != 0) std::ranges::fill(matrix.words, compute.input.padding);
    for (Count group = 0; group < packed; ++group) {
      compute.input.read(scratchpad, first_group + group, words + group * k * k_pitch,
                         {m_pitch, compute.input.channels * k_pitch, k_pitch});
    }
    arithmetic.prepare_inputs(matrix.words);
  } else if (operand == Operand::weight) {
    for (Count row = 0; row < gemm[Dim::k]; ++row) {
      const Count group = row / k;
      Word* weights = words + row * k_pitch + group * n * n_pitch;
      unpack(arithmetic.weight.storage, slot, (first_group * k + row) * n, n, weights, n_pitch);
      arithmetic.prepare_weights(weights, n_pitch, n,
                                 compute.first_filter + (first_group + group) * n);
    }
  } else if (compute.accumulate) {
    for (Count row = 0; row < m; ++row) {
      unpack(arithmetic.accumulator.storage, slot, (row * compute.groups + first_group) * n,
             gemm[Dim::n], words + row * m_pitch, n_pitch);
    }
  }
  return matrix;
}

void PackedGemm::write_outputs(const Matrix& outputs, Dim along_rows, std::byte* scratchpad) const {
  const GemmShape gemm = shape();
  const PerDim<Count> pitches = pitches_of(outputs, along_rows);
  for (Count row = 0; row < gemm[Dim::m]; ++row) {
    pack(compute.arithmetic->accumulator.storage, outputs.words.data() + row * pitches[Dim::m],
         pitches[Dim::n], gemm[Dim::n], scratchpad + compute.slots[Operand::output].address,
         (row * compute.groups + first_group) * compute.n);
  }
}

Count PackedGemm::zero_macs(const std::byte* inputs, const std::byte* weights) const {
  const Matrix by_input = read(Operand::input, Dim::k, inputs);
  const Matrix by_weight = read(Operand::weight, Dim::k, weights);
  const auto non_zero = [](const Matrix& matrix, Count k) {
    return matrix.cols - std::count(matrix.row(k), matrix.row(k + 1), 0);
  };
  Count zeros = by_input.cols * by_input.rows * compute.n;
  for (Count k = 0; k < by_input.rows; ++k) zeros -= non_zero(by_input, k) * non_zero(by_weight, k);
  return zeros;
}

}  // namespace systolab
