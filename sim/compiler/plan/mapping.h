// How one GEMM is cut into tiles, and in which order they run.
#pragma once

#include "sim/compiler/graph/footprint.h"
#include "sim/experiment/experiment.h"

namespace systolab {

struct Mapping {
  Dataflow dataflow = nullptr;
  Box tile = unit_box;
  LoopOrder order{Dim::m, Dim::n, Dim::k};  // inside the loop over groups
  Count pack = 1;                           // groups that share the array

  bool operator==(const Mapping&) const = default;
};

// All that the choice of a mapping depends on, besides the machine.
struct TilingProblem {
  Box size = unit_box;  // of one core's share
  Slides slides;
  ChannelSelection channels;
  PerOperand<int> bits;  // in the scratchpads
  int stored_bits = 0;
  PerOperand<Count> room;  // bytes that each operand's tiles may take
  bool input_on_chip = false;
  bool output_on_chip = false;
  bool output_to_dram = true;
  bool may_pack = true;
  Count cores = 1;                           // that run such a share at once
  double live_share = 1;                     // of the weights, which the array does not skip
  PerOperand<double> dram_ratio{{1, 1, 1}};  // of bytes in DRAM to those of a plain tile

  // Of the largest tile.
  Count input_elements(const Box& tile) const {
    return input_tile_elements(size, slides, tile,
                               channels.most_read(tile[Loop::channel], size[Loop::channel]));
  }
  PerOperand<Count> tile_bytes(const Box& tile) const;

  auto operator<=>(const TilingProblem&) const = default;
};

// How often each tile of an operand is brought in. It is once, unless the loop that reuses the
// operand goes around more of its tiles than there are slots.
Count passes(Operand operand, const LoopOrder& order, const PerDim<Count>& tiles, Count slots);

}  // namespace systolab
