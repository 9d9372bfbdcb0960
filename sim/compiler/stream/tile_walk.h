// The loop nest over a GEMM's tiles.
#pragma once

#include "sim/compiler/plan/mapping.h"

namespace systolab {

// Goes through the tiles of a part of a loop nest.
class TileWalk : public Tile {
 public:
  TileWalk(const Tile& whole, const Box& tile, const LoopOrder& order)
      : Tile{whole.first, {}},
        tiles(tile_counts(whole.extent, tile)),
        whole_(whole),
        tile_(tile),
        order_(order) {
    std::ranges::transform(tile.items, whole.extent.items, extent.items.begin(),
                           [](Count a, Count b) { return std::min(a, b); });
  }

  // To the next tile. False after the last.
  bool advance() {
    for (auto dim = order_.rbegin(); dim != order_.rend(); ++dim) {
      const int outermost = static_cast<int>(*dim == Dim::m   ? Loop::outer_m
                                             : *dim == Dim::k ? Loop::channel
                                                              : Loop::filter);
      ++index[*dim];
      for (int loop = *dim == Dim::n ? outermost : outermost + 3; loop >= outermost; --loop) {
        if (advance(static_cast<Loop>(loop))) return true;
      }
      index[*dim] = 0;
    }
    return advance(Loop::group);
  }

  // A number for each distinct tile of an operand.
  Count tile_of(Operand operand) const {
    Count number = first[Loop::group];
    for (const Dim dim : all_dims) {
      if (dim != reuse_dim[operand]) number = number * tiles[dim] + index[dim];
    }
    return number;
  }

  PerDim<Count> index, tiles;

 private:
  bool advance(Loop loop) {
    const Count end = whole_.first[loop] + whole_.extent[loop];
    const bool more = first[loop] + tile_[loop] < end;
    first[loop] = more ? first[loop] + tile_[loop] : whole_.first[loop];
    extent[loop] = std::min(tile_[loop], end - first[loop]);
    return more;
  }

  const Tile whole_;
  const Box& tile_;
  LoopOrder order_;
};

}  // namespace systolab
