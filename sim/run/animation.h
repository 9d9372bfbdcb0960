// The register level's frames of one small layer, for an animation.
#pragma once

#include "sim/run/run.h"

namespace systolab {

struct Animation {
  ArrayConfig array;
  GemmShape shape;
  // K runs over the kernel's rows, then its columns, then the channels, as in the address
  // generator.
  std::vector<double> inputs, weights;  // M x K and K x N

  // What `run` gives for these values, M x N, and how that follows from the sums.
  std::vector<double> outputs, bias;
  std::vector<std::string> output_steps;
  std::vector<std::string> notes;

  // A convolution's input with its padding, as (samples, channels, height, width), in which the
  // padding is NaN. `pixels` has the place in it of each element of `inputs`.
  std::optional<NdArray> image;
  std::vector<Count> pixels;

  // Cycles count from the first in which the array holds a fold.
  std::vector<std::vector<ArrayFrame>> recordings;  // one for each dataflow
};

// For a network of one GEMM, whose frames' places are then those of the whole matrices.
Experiment in_one_tile(Experiment experiment, const Network& network);

// Values that are not given are small and seeded. Throws an InputError for what is too large to
// draw.
Animation record(Experiment experiment, Network network, std::vector<Feed> inputs,
                 const std::vector<Dataflow>& dataflows);

// Where a fold lies in the matrices, and when its phases begin. A phase may take no cycles.
//   preload: the stationary operand enters.
//   fill: the first words that stream make their way to the last row.
//   stream: the last row's first PE takes one of those words in each cycle.
//   drain: the last words cross the columns, and the sums leave.
struct AnimatedFold {
  enum class Phase : std::uint8_t { preload, fill, stream, drain, done };

  GemmShape first, size;
  EnumArray<Phase, Count, 5> begins;
};
inline constexpr EnumArray<AnimatedFold::Phase, std::string_view, 4> phase_names{
    {"preload", "fill", "stream", "drain"}};

std::vector<AnimatedFold> folds_of(const Animation& animation, Dataflow dataflow);

// Those of the frames so far. A value counts when it passes a port, which is when it is seen to.
struct RunningCounts {
  Count macs = 0;
  PerOperand<Count> edge;

  void add(const ArrayFrame& frame);
};

}  // namespace systolab
