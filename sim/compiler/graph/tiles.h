// Tiles: boxes cut out of a GEMM's loops.
#pragma once

#include "sim/workload/network.h"

namespace systolab {

struct Tile {
  Box first, extent;

  // Of an operand's matrix, in all the tile's groups.
  Count elements(Operand operand) const;
};

// Whether an operand's tiles differ along the loop.
bool indexes(Loop loop, Operand operand);

// The sizes of the loops that make up one of M, K and N, outermost first.
using Sides = std::array<Count, 4>;
Sides sides_of(const Box& box, Dim dim);
void set_sides(Box& box, Dim dim, const Sides& sides);

// How many tiles of this size the loops have along each dimension, and how many in all.
PerDim<Count> tile_counts(const Box& size, const Box& tile);
Count count_tiles(const Box& size, const Box& tile);

}  // namespace systolab
