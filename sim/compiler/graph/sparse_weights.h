// Which of a GEMM's weights there are, if the array skips the others (docs/sparsity.md).
#pragma once

#include <numbers>

#include "sim/compiler/graph/footprint.h"

namespace systolab {

struct SparseWeights {
  ChannelSelection selection;

  // A block is some of the weights of one tap, for some filters. It is live if any is not zero.
  // If no blocks are skipped, there is one for each tap.
  Count block_channels = 1, block_filters = 1;
  Count channel_blocks = 1, filter_blocks = 1;
  double live_share = 1;
  std::vector<bool> live;  // [group][tap][channel block][filter block]; empty without values
  // Under N:M, each weight's place in its block of M channels, as [group][tap][weight][filter].
  std::vector<std::uint8_t> indices;

  // `row` counts the blocks along the groups, taps and channels. Without values, those that are
  // live are spread evenly along K, and start elsewhere in each column of blocks.
  bool is_live(Count row, Count filter_block) const {
    if (!live.empty()) return live[row * filter_blocks + filter_block];
    const double before = static_cast<double>(row) * live_share +
                          static_cast<double>(filter_block) * std::numbers::phi + 0.25;
    return live_share >= 1 || static_cast<Count>(before + live_share) > static_cast<Count>(before);
  }
};

}  // namespace systolab
