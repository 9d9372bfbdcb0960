#include "sim/compiler/stream/sparse_tile.h"

#include "models/dataflow/laws.h"

namespace systolab {
namespace {

// The rows of a tile's K that lie in one block.
struct Stretch {
  Count first, count;
  Count block_row;  // in group 0
  Count weight_row;
};

std::vector<Stretch> stretches_of(const Tile& tile, const LoweredMatrixOp& op) {
  const SparseWeights& weights = *op.sparse;
  const auto [z_taps, y_taps, x_taps] =
      std::tuple(tile.extent[Loop::kernel_depth], tile.extent[Loop::kernel_height],
                 tile.extent[Loop::kernel_width]);
  const Count first = tile.first[Loop::channel];
  const Count end = first + tile.extent[Loop::channel];
  std::vector<Stretch> stretches;
  for (Count own = 0; own < z_taps * y_taps * x_taps; ++own) {
    const Count z = tile.first[Loop::kernel_depth] + own / x_taps / y_taps;
    const Count y = tile.first[Loop::kernel_height] + own / x_taps % y_taps;
    const Count tap = (z * op.size[Loop::kernel_height] + y) * op.size[Loop::kernel_width] +
                      tile.first[Loop::kernel_width] + own % x_taps;
    for (Count channel = first, count = 0; channel < end; channel += count) {
      const Count block = channel / weights.block_channels;
      count = std::min(end, (block + 1) * weights.block_channels) - channel;
      stretches.push_back({own * (end - first) + channel - first, count,
                           tap * weights.channel_blocks + block,
                           tap * op.size[Loop::channel] + channel});
    }
  }
  return stretches;
}

class PartMaker {
 public:
  PartMaker(const Tile& tile, const LoweredMatrixOp& op, const FoldLaws& laws, bool with_values)
      : tile_(tile),
        op_(op),
        laws_(laws),
        with_values_(with_values),
        stretches_(stretches_of(tile, op)) {}

  // A row can be skipped only if all of a fold's columns lack it, so the columns go a fold at a
  // time. That can make more folds, so it is done only if it takes fewer cycles.
  void add_group(Count group, SparseTile& sparse) const {
    const Count cols = tile_.extent[Loop::filter];
    std::vector<SparseTile::Part> parts = cut(group, cols);
    if (op_.sparse->live_share < 1 && cols > laws_.array.cols) {
      std::vector<SparseTile::Part> narrow = cut(group, laws_.array.cols);
      if (cycles(narrow) < cycles(parts)) parts = std::move(narrow);
    }
    std::ranges::move(parts, std::back_inserter(sparse.parts));
    if (!with_values_ || !sparse.pattern.is_sparse()) return;
    for (const Stretch& stretch : stretches_) {
      for (Count row = 0; row < stretch.count; ++row) {
        const Count of_layer = (tile_.first[Loop::group] + group) * gemm_shape(op_.size)[Dim::k] +
                               stretch.weight_row + row;
        const auto first = op_.sparse->indices.begin() + of_layer * op_.size[Loop::filter] +
                           tile_.first[Loop::filter];
        sparse.indices.insert(sparse.indices.end(), first, first + cols);
      }
    }
  }

 private:
  std::vector<SparseTile::Part> cut(Count group, Count width) const {
    const SparseWeights& weights = *op_.sparse;
    const Count first_row = (tile_.first[Loop::group] + group) * gemm_shape(op_.size)[Dim::k] /
                            op_.size[Loop::channel] * weights.channel_blocks;
    std::vector<SparseTile::Part> parts;
    for (Count col = 0; col < tile_.extent[Loop::filter]; col += width) {
      SparseTile::Part part{group, col, std::min(width, tile_.extent[Loop::filter] - col)};
      const Count filter = tile_.first[Loop::filter] + col;
      const Count last_block = (filter + part.cols - 1) / weights.block_filters;
      for (const Stretch& stretch : stretches_) {
        Count block = filter / weights.block_filters;
        while (block <= last_block && !weights.is_live(first_row + stretch.block_row, block))
          ++block;
        if (block > last_block) continue;
        part.depth += stretch.count;
        for (Count row = 0; with_values_ && row < stretch.count; ++row)
          part.rows.push_back(stretch.first + row);
      }
      // Sums that start here need a fold to be written at all, if only with zeros.
      const bool starts_sums = tile_.first[Loop::channel] + stretches_[0].weight_row == 0;
      const bool is_last_chance = parts.empty() && col + width >= tile_.extent[Loop::filter];
      if (part.depth == 0 && (starts_sums || is_last_chance)) {
        part.depth = 1;
        part.rows = {0};
      }
      if (part.depth > 0) parts.push_back(std::move(part));
    }
    return parts;
  }

  Count cycles(const std::vector<SparseTile::Part>& parts) const {
    Count sum = 0;
    for (const SparseTile::Part& part : parts) {
      const GemmShape shape{{gemm_shape(tile_.extent)[Dim::m], part.depth, part.cols}};
      sum += laws_.folds(shape) * laws_.gap(laws_.words(shape));
    }
    return sum;
  }

  const Tile& tile_;
  const LoweredMatrixOp& op_;
  const FoldLaws& laws_;
  const bool with_values_;
  const std::vector<Stretch> stretches_;
};

}  // namespace

void skip_zeros(Compute& compute, const Tile& tile, const LoweredMatrixOp& op,
                const ArrayConfig& array, bool with_values) {
  const Pattern& pattern = op.sparse->selection.pattern;
  SparseTile sparse{pattern, tile.extent[Loop::channel], tile.first[Loop::channel] % pattern.kept};
  const FoldLaws laws(compute.mode.dataflow, array);
  const PartMaker maker(tile, op, laws, with_values);
  for (Count group = 0; group < tile.extent[Loop::group]; ++group) maker.add_group(group, sparse);
  compute.sparse = std::make_shared<const SparseTile>(std::move(sparse));
  compute.mode.selector_inputs = pattern.block;
}

}  // namespace systolab
