// A step's mapping, in the terms in which users pin one.
#pragma once

#include "sim/compiler/plan/plan.h"

namespace systolab {

struct MappingFacts {
  explicit MappingFacts(const MatrixStep& step);

  std::string_view dataflow;
  std::string order;
  GemmShape tile, tiles;
  PerDim<Shape> sides;  // of the tile, without the axes that the layer does not have
  Count tile_groups = 1, group_tiles = 1, pack = 1;
  PerOperand<Count> slots;
  std::optional<Count> cores;  // that have a share, if there are several; the tiles are one's
  GemmShape split;
  bool input_on_chip = false, output_on_chip = false;
};

}  // namespace systolab
