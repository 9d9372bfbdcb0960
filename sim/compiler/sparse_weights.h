// Which of a GEMM's weights there are, and what that leaves of each of its tiles.
#pragma once

#include "models/spec/laws.h"
#include "sim/compiler/tile.h"

namespace systolab {

struct SparseWeights {
  Pattern pattern;
  Count channels = 0;  // before the pattern

  // A block is some kept channels of one tap, by some filters. With no blocks, there is one for
  // each tap.
  Count block_channels = 1, block_filters = 1;
  Count channel_blocks = 1, filter_blocks = 1;
  double live_share = 1;
  std::vector<bool> live;  // [group][tap][channel block][filter block]; empty without values
  std::vector<std::uint8_t> indices;  // [group][tap][kept channel][filter]; likewise

  // `row` counts the blocks along the groups, taps and channels. Without values, those that are
  // live are spread evenly along K, and start elsewhere in each column of blocks.
  bool is_live(Count row, Count filter_block) const;
  // The same tile over the inputs: the whole blocks of its kept channels.
  Tile input_tile(Tile tile) const;
};

SparseTile sparse_tile(const Tile& tile, const MatrixOp& op, const FoldLaws& laws,
                       bool with_values);

}  // namespace systolab
