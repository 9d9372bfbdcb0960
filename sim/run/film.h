// The register level's frames of one small layer, for an animation.
#pragma once

#include "sim/run/run.h"

namespace systolab {

struct Film {
  ArrayConfig array;
  GemmShape shape;
  // K runs over the kernel's rows, then its columns, then the channels, as in the address
  // generator.
  std::vector<double> inputs, weights;  // M x K and K x N

  // For a convolution: its input as (channels, height, width), and for each element of `inputs` the
  // place in it, or -1 in the padding.
  std::optional<NdArray> image;
  std::vector<Count> pixels;

  // Cycles count from the first in which the array holds a fold.
  std::vector<std::vector<ArrayFrame>> recordings;  // one for each dataflow
};

// For a network of one GEMM, whose frames' places are then those of the whole matrices.
Experiment in_one_tile(Experiment experiment, const Network& network);

// Values that are not given are small and seeded. Throws an InputError for what is too large to
// draw.
Film record(Experiment experiment, Network network, std::vector<Feed> inputs,
            const std::vector<Dataflow>& dataflows);

// Those of the frames so far.
struct RunningCounts {
  Count macs = 0;
  PerOperand<Count> edge;

  void add(const ArrayFrame& frame);
};

}  // namespace systolab
