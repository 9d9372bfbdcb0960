#include "models/dataflow/tile_gemm.h"

#include <stdexcept>

namespace systolab {
namespace {

PerDim<Count> pitches_of(const Matrix& matrix, Dim along_rows) {
  PerDim<Count> pitches{{1, 1, 1}};
  pitches[along_rows] = matrix.cols;
  return pitches;
}

}  // namespace

Count TileGemm::count(const Compute& compute, Count pack) {
  return compute.sparse ? std::ssize(compute.sparse->parts) : ceil_div(compute.groups, pack);
}

TileGemm TileGemm::at(const Compute& compute, Count pack, Count index) {
  if (compute.sparse)
    return {compute, compute.sparse->parts[index].group, 1, &compute.sparse->parts[index]};
  return {compute, index * pack, std::min(pack, compute.groups - index * pack)};
}

Matrix TileGemm::read_sparse(Operand operand, Dim along_rows,
                             const MemoryContents& memories) const {
  const SparseTile& tile = *compute.sparse;
  if (part->rows.empty()) throw std::logic_error("a sparse Compute was made without its values");
  GemmShape gemm = shape();
  gemm[Dim::k] *= bundle();
  Matrix matrix(gemm[along_rows], gemm[other_dim(operand, along_rows)]);
  const auto [m_pitch, k_pitch, n_pitch] = pitches_of(matrix, along_rows).items;
  const Matrix inputs = operand == Operand::input
                            ? TileGemm{compute, first_group, 1}.read(operand, Dim::k, memories)
                            : Matrix();
  std::vector<Word> weights(part->cols);
  for (Count i = 0; i < part->depth; ++i) {
    const Count row = part->rows[i];
    Word* words = matrix.words.data() + i * bundle() * k_pitch;
    if (operand == Operand::input) {
      const Count first = (row % tile.channels + tile.phase) / tile.pattern.kept * bundle();
      for (Count lane = 0; lane < std::min(bundle(), compute.input.channels - first); ++lane) {
        const Word* column =
            inputs.row(row / tile.channels * compute.input.channels + first + lane);
        for (Count m = 0; m < gemm[Dim::m]; ++m) words[lane * k_pitch + m * m_pitch] = column[m];
      }
      continue;
    }
    const Count first =
        (first_group * compute.input.taps() * tile.channels + row) * compute.n + part->first_col;
    unpack(compute.arithmetic->weight.storage, memories.at(compute.slots[operand]), first,
           part->cols, weights.data());
    compute.arithmetic->prepare_weights(weights.data(), 1, part->cols,
                                        compute.first_filter + first_output(0));
    for (Count n = 0; n < part->cols; ++n)
      words[(bundle() > 1 ? tile.indices[first + n] : 0) * k_pitch + n * n_pitch] = weights[n];
  }
  return matrix;
}

Matrix TileGemm::read(Operand operand, Dim along_rows, const MemoryContents& memories) const {
  if (part != nullptr && operand != Operand::output)
    return read_sparse(operand, along_rows, memories);
  const GemmShape gemm = shape();
  Matrix matrix(gemm[along_rows], gemm[other_dim(operand, along_rows)]);
  const auto [m_pitch, k_pitch, n_pitch] = pitches_of(matrix, along_rows).items;
  const auto [m, k, n] = compute.shape().items;
  const std::byte* slot = memories.at(compute.slots[operand]);
  Word* words = matrix.words.data();

  const Arithmetic& arithmetic = *compute.arithmetic;
  if (operand == Operand::input) {
    if (compute.input.padding != 0) std::ranges::fill(matrix.words, compute.input.padding);
    for (Count group = 0; group < packed; ++group) {
      compute.input.read(memories.memory_of(compute.slots[operand]), first_group + group,
                         words + group * k * k_pitch,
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
      unpack(arithmetic.accumulator.storage, slot, first_output(row), gemm[Dim::n],
             words + row * m_pitch, n_pitch);
    }
  }
  return matrix;
}

void TileGemm::write_outputs(const Matrix& outputs, Dim along_rows,
                             const MemoryContents& memories) const {
  const GemmShape gemm = shape();
  const PerDim<Count> pitches = pitches_of(outputs, along_rows);
  for (Count row = 0; row < gemm[Dim::m]; ++row) {
    pack(compute.arithmetic->accumulator.storage, outputs.words.data() + row * pitches[Dim::m],
         pitches[Dim::n], gemm[Dim::n], memories.at(compute.slots[Operand::output]),
         first_output(row));
  }
}

Count TileGemm::zero_macs(const MemoryContents& memories) const {
  const Matrix by_input = read(Operand::input, Dim::k, memories);
  const Matrix by_weight = read(Operand::weight, Dim::k, memories);
  const auto non_zero = [](const Matrix& matrix, Count k) {
    return matrix.cols - std::count(matrix.row(k), matrix.row(k + 1), 0);
  };
  Count zeros = by_input.cols * shape()[Dim::k] * shape()[Dim::n];
  for (Count k = 0; k < by_input.rows; ++k) zeros -= non_zero(by_input, k) * non_zero(by_weight, k);
  return zeros;
}

}  // namespace systolab
