// Tiles for the operations that are not GEMMs.
#pragma once

#include "sim/compiler/mapping.h"

namespace systolab {

struct VectorProblem {
  const VectorOp& op;
  const VectorProgram& program;
  Count input_room, output_room;
  std::optional<TensorId> on_chip;  // an input that needs no loading
  bool output_on_chip, output_to_dram;
};

struct VectorTiling {
  Coordinates tile;
  std::vector<Count> input_bytes;  // of each input's largest tile
  Count output_bytes = 0;
  double cycles = 0;  // an estimate; infinite if the tile does not fit
  double dram_bytes = 0;

  Count all_input_bytes() const;
};

// The quickest tiling that fits, or else the smallest.
VectorTiling tile_vector_op(const VectorProblem& problem, const Experiment& experiment);

// The largest tile whose inputs are double-buffered, or else a single element.
Box tile_im2col_op(const Im2colOp& op, int bits, Count room);

}  // namespace systolab
