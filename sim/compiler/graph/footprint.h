// Which inputs a tile reads. The loops of a GEMM go over its outputs and its weights, so the inputs
// follow from them: along the positions by a Slide, and along the channels by a ChannelSelection.
#pragma once

#include "models/spec/sparsity.h"
#include "sim/compiler/graph/tiles.h"

namespace systolab {

// The input positions along one axis that a range of outputs and of taps reads, halo included.
struct Footprint {
  Count first = 0, count = 0, step = 1;
  Count start = 0;  // where the first output's first tap is; in the padding if outside the range

  Footprint(const Slide& slide, Count first_output, Count outputs, Count first_tap, Count taps);
};

// A dense filter has a weight for each input channel. Under N:M it has N for each block of M
// channels, and a tile of those weights reads the whole of their blocks.
struct ChannelSelection {
  Pattern pattern;
  Count channels = 1;  // of the input, in one group

  // The same tile, with the range of input channels that it reads along Loop::channel.
  Tile inputs_read(Tile tile) const;
  // For tiles of `tile` weights out of `whole`: the most channels that one of them reads.
  Count most_read(Count tile, Count whole) const {
    if (!pattern.is_sparse()) return tile;
    const bool starts_with_block = tile % pattern.kept == 0 || tile == whole;
    return ceil_div(starts_with_block ? tile : tile + pattern.kept - 1, pattern.kept) *
           pattern.block;
  }
  // A number of channels at whose multiples all those tiles start to read.
  Count common_step(Count tile, Count whole) const;

  auto operator<=>(const ChannelSelection&) const = default;
};

// The input elements of the largest tile, if it reads `channels` channels in each group.
Count input_tile_elements(const Box& size, const Slides& slides, const Box& tile, Count channels);

}  // namespace systolab
