// The ways to cut one of M, K and N that the mapper tries.
#pragma once

#include <boost/container/small_vector.hpp>

#include "sim/compiler/graph/tiles.h"

namespace systolab {

struct Split {
  Split(const Sides& whole, const Sides& tile_sides);

  Sides sides;
  Count size = 1;  // of a full tile
  Count tiles = 1;
  double log_tiles = 0;
  struct Kind {
    Count size, tiles;
  };
  boost::container::small_vector<Kind, 4> kinds;  // the full tiles first, and the last tile last
};

// `lanes` is how much of the dimension a fold takes, or 1 if the dimension streams. Tiles fill
// whole folds where they can, from all of the dimension down to one fold. The list does not depend
// on the scratchpads, so a larger scratchpad has every choice that a smaller one has.
std::vector<Split> splits_of(const Sides& whole, Count lanes, bool with_squares);

// The largest box of at most `size` elements. An inner loop is taken whole before an outer one
// grows.
Sides box_within(const Sides& whole, Count size);

// 1, 2, 3, ... 8, and then three to each doubling, up to and including `most`.
std::vector<Count> tile_count_series(Count most);

}  // namespace systolab
