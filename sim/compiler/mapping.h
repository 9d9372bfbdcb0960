// How one GEMM is cut into tiles, and in which order they run.
#pragma once

#include "sim/experiment/experiment.h"
#include "sim/workload/network.h"

namespace systolab {

struct Mapping {
  Dataflow dataflow = Dataflow::ws;
  Box tile = unit_box;
  LoopOrder order{Dim::m, Dim::n, Dim::k};  // inside the loop over groups
  Count pack = 1;                           // groups that share the array

  bool operator==(const Mapping&) const = default;
};

// All that the choice of a mapping depends on, besides the machine.
struct TilingProblem {
  Box size = unit_box;
  Slides slides;
  PerOperand<int> bits;  // in the scratchpads
  int stored_bits = 0;
  PerOperand<Count> room;  // bytes of each scratchpad that tiles may take
  bool input_on_chip = false;
  bool output_on_chip = false;
  bool output_to_dram = true;
  bool may_pack = true;
  Count cores = 1;  // that run such a share at once
  Pattern pattern;
  double live_share = 1;                 // of the weight blocks
  PerOperand<double> packed{{1, 1, 1}};  // bytes from DRAM for each that the loops count

  auto operator<=>(const TilingProblem&) const = default;
};

// The loops that make up each of M, K and N, outermost first.
using Sides = std::array<Count, 4>;
Sides sides_of(const Box& box, Dim dim);
void set_sides(Box& box, Dim dim, const Sides& sides);
PerDim<Count> tile_counts(const Box& size, const Box& tile);

Count shares_of(const Box& size, const Box& share);

// The input positions along one axis that a range of outputs and of taps reads, halo included.
struct Footprint {
  Count first = 0, count = 0, step = 1;
  Count start = 0;  // where the first output's first tap is; in the padding if outside the range

  Footprint(const Slide& slide, Count first_output, Count outputs, Count first_tap, Count taps);
};

// Elements of the largest tile of each operand.
Count input_tile_elements(const Box& size, const Slides& slides, const Box& tile);
Count input_tile_elements(const TilingProblem& problem, Box tile);
PerOperand<Count> tile_bytes(const TilingProblem& problem, const Box& tile);

// 2 if a tile is double-buffered, 1 if not, and 0 if it does not fit.
constexpr Count slots_for(Count tile, Count room, bool double_buffering) {
  return std::min<Count>(double_buffering && 2 * tile <= room ? 2 : 1, tile <= room ? 2 : 0);
}

// How often each tile of an operand is brought in. It is once, unless the loop that reuses the
// operand goes around more of its tiles than there are slots.
Count passes(Operand operand, const LoopOrder& order, const PerDim<Count>& tiles, Count slots);

}  // namespace systolab
