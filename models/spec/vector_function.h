// What the vector unit can compute: everything in a network that is not a GEMM.
#pragma once

#include <boost/container/static_vector.hpp>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "models/spec/number_format.h"
#include "models/spec/scalar_function.h"

namespace systolab {

inline constexpr std::size_t most_vector_axes = 7;
using Coordinates = boost::container::static_vector<Count, most_vector_axes>;

// Which positions of an input an output reads, along one axis.
struct IndexMap {
  enum class Kind : std::uint8_t {
    same,       // the output's own position
    broadcast,  // position 0, for every output
    whole,      // all positions, as for a softmax's row
    taps,       // those that `taps` lists for the output
    lanes       // the last axis of col2im: the other axes' taps pick the kernel position on it
  };
  struct Tap {
    Count index;  // or `padding`
    float weight = 1;
    Count lane = 0;  // its part of the index on an axis of lanes
  };
  using Taps = std::vector<std::vector<Tap>>;  // for each output position
  static constexpr Count padding = -1;

  Kind kind = Kind::same;
  Count size = 1;  // of the input
  std::shared_ptr<const Taps> taps;

  // The input positions that `count` outputs from `first` on read; none if all read padding.
  struct Span {
    Count first, count;
  };
  Span span(Count first, Count count) const;
  Count widest() const;  // the most positions that one output reads
};

// Each output from the inputs at its own position. Values are numbered: the inputs, then the result
// of each instruction. The last is the output.
struct Elementwise {
  struct Instruction {
    const ScalarFunction* function = nullptr;  // none for a constant
    std::array<int, 3> arguments{};
    double constant = 0;
    // If its result was a tensor of an imported model before it was fused: that tensor's type.
    std::optional<Precision> rounds_to;
  };
  std::vector<Instruction> instructions;
};

// Each output from the positions that the first input's taps name: pooling, reduction, padding,
// resizing and col2im. A second input is a bias.
struct Stencil {
  enum class Combine : std::uint8_t { sum, mean, max, min, index_of_max };
  Combine combine = Combine::sum;
  double padding = 0;
};

// x / (bias + alpha * the sum of the squares that its taps name)^beta.
struct LocalResponse {
  double alpha = 0, beta = 0, bias = 0;
};

// These two work on rows: the axes that the first input maps whole.
struct Softmax {
  bool logarithm = false;
};
struct Normalise {  // a second input scales the result, and a third shifts it
  double epsilon = 0;
  bool centres = true;  // false for RMS norm
};

// The chain rule through `forward`, for one of its inputs. After those comes its output's gradient.
struct Backward {
  Elementwise forward;
  int input = 0;
};

// Work that has timing and costs, but no values.
struct Timed {
  Count operations = 1;  // for each output
};

// The transforms of F(2x2, 3x3). The axes are sample, row, column, the 16 points, group, channel.
struct Winograd {
  static constexpr Count points = 16;
  bool gives_outputs = false;  // or else it takes the layer's inputs
};

using VectorFunction = std::variant<Elementwise, Stencil, LocalResponse, Softmax, Normalise,
                                    Backward, Timed, Winograd>;

struct VectorProgram {
  struct Input {
    std::vector<IndexMap> maps;
    NumberFormat format;
  };
  VectorFunction function;
  std::vector<Input> inputs;
  NumberFormat output;
  Clamp clamp;
  Count table_size = 0;  // of the look-up tables, in fixed point

  Count operations_per_output() const;
};

}  // namespace systolab
