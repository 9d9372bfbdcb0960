// A network as the user wrote it, before the key `batch` multiplies it: tensors, and the operations
// that make them, grouped into layers. The compiler reads it and never changes it.
#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <memory>
#include <optional>

#include "models/spec/gemm.h"
#include "models/spec/vector_function.h"
#include "sim/input/npy.h"

namespace systolab {

// A constant's values, in row-major order. They are read only if a run needs them, and are absent
// (an empty function) in a model without weights.
using Values = std::function<std::vector<double>()>;

// A real value is (word - zero) * scale.
struct Quantisation {
  std::vector<float> scales{1};  // one, or one for each filter
  std::vector<Word> zeros{0};
  int bits = 8;
  Word offset = 0;  // unsigned words and their zeros are held less this

  bool operator==(const Quantisation&) const = default;
};

using TensorId = int;
using TensorIds = boost::container::small_vector<TensorId, 3>;

struct Tensor {
  enum class Role : std::uint8_t { input, constant, activation };

  std::string name;
  Role role = Role::activation;
  Shape shape;
  int channel_axis = -1;  // the one that a GEMM sums over or makes; -1 for the last
  std::optional<Quantisation> quantisation;
  std::optional<Precision> precision;  // in place of the experiment's
  bool holds_accumulators = false;
  // What an imported model computes it as, whatever format it is timed in: fp32; fp16 or bf16, to
  // which each value is rounded; or int32, for integers that a float could not hold.
  Precision value_type = Precision::fp32;
  Values values;  // of a constant: words if it is quantised

  Count elements() const { return elements_of(shape); }
  bool is_constant() const { return role == Role::constant; }
};

// Where an operation finds an operand: a start and a step for each axis, in the tensor's row-major
// elements. How the tensor really lies in memory is the compiler's choice.
template <class Steps>
struct Access {
  TensorId tensor = 0;
  Count offset = 0;
  Steps strides{};
};

// The loops of a convolution, and how they make a GEMM for each group:
//   M is outer_m x depth x height x width. `outer_m` goes over a convolution's samples.
//   K is channel x the three kernel loops. `channel` goes over one filter's weights at one tap.
//   N is filter.
// A plain GEMM has only outer_m, channel and filter, and all other loops are of size 1.
enum class Loop : std::uint8_t {
  group,
  outer_m,
  depth,
  height,
  width,
  channel,
  kernel_depth,
  kernel_height,
  kernel_width,
  filter
};
using Box = EnumArray<Loop, Count, 10>;
inline constexpr std::array all_loops{
    Loop::group,   Loop::outer_m,      Loop::depth,         Loop::height,       Loop::width,
    Loop::channel, Loop::kernel_depth, Loop::kernel_height, Loop::kernel_width, Loop::filter};
inline constexpr Box unit_box{{1, 1, 1, 1, 1, 1, 1, 1, 1, 1}};
inline constexpr std::array position_loops{Loop::depth, Loop::height, Loop::width};
inline constexpr std::array kernel_loops{Loop::kernel_depth, Loop::kernel_height,
                                         Loop::kernel_width};
// As tiles of weights and of sums lie in their slots, outermost first.
inline constexpr std::array weight_loops{Loop::group,         Loop::kernel_depth,
                                         Loop::kernel_height, Loop::kernel_width,
                                         Loop::channel,       Loop::filter};
inline constexpr std::array output_loops{Loop::outer_m, Loop::depth, Loop::height,
                                         Loop::width,   Loop::group, Loop::filter};

GemmShape gemm_shape(const Box& box);
// Of the GEMMs of all the groups.
Count macs_of(const Box& box);

// How a kernel moves along one axis of the input.
struct Slide {
  Count size = 1;  // of the input
  Count stride = 1;
  Count dilation = 1;
  Count padding = 0;  // before the input

  auto operator<=>(const Slide&) const = default;
};
using Slides = std::array<Slide, 3>;

// Work for the array: a convolution, or a plain GEMM.
struct MatrixOp {
  Box size = unit_box;
  Slides slides;
  PerOperand<Access<Box>>
      operands;  // the input steps along depth, height and width by its positions
  Values bias;   // by group and filter
  bool has_bias = false;
  bool bias_is_words = false;  // already in the accumulator's steps
  std::optional<float> multiplier;
  Clamp clamp;
};

struct VectorOp {
  struct Input {
    Access<Coordinates> access;
    std::vector<IndexMap> maps;
  };
  Coordinates size;  // of the output
  VectorFunction function;
  std::vector<Input> inputs;
  Access<Coordinates> output;
  Clamp clamp;
};

// The tensors that an operation reads, and the one that it writes.
TensorIds inputs_of(const MatrixOp& op);
TensorIds inputs_of(const VectorOp& op);
inline TensorId output_of(const MatrixOp& op) { return op.operands[Operand::output].tensor; }
inline TensorId output_of(const VectorOp& op) { return op.output.tensor; }

struct Op {
  int layer = 0;
  std::variant<MatrixOp, VectorOp> work;

  TensorId output() const;
  TensorIds inputs() const;
};

// One row of the results.
struct Layer {
  std::string name;
  std::string type;
  std::string origin;  // where it was written, for errors
  Count groups = 1;    // of GEMMs of this shape, which is zero for a layer without any
  GemmShape shape;
  Count other_macs = 0;            // of any GEMMs of other shapes
  bool batch_adds_groups = false;  // its weights are activations, so samples cannot share them
  Count weights = 0, biases = 0;
  Shape output;
  struct Density {
    std::optional<double> input, weight, blocks;
  } density;  // as stated

  Count macs() const { return groups * shape[Dim::m] * shape[Dim::k] * shape[Dim::n] + other_macs; }
};

// Some of a tensor's elements, as an array of their own.
struct View {
  TensorId tensor = 0;
  Count offset = 0;
  Shape shape;
  Shape strides;
};

// An input or an output of the whole network.
struct Port {
  std::string name;
  View view;
  std::optional<ElementType>
      words;  // it takes or gives a quantised tensor's words, not real values
};

// An input that the host fills with the rows of a table that another input names.
struct Lookup {
  TensorId rows;
  TensorId table;
  View indices;
};

// All of a network but its tensors and operations. Lowering rewrites those, and carries this along.
struct Outline {
  std::string name;
  std::vector<Layer> layers;
  std::vector<Port> inputs, outputs;
  std::vector<Lookup> lookups;
  bool takes_any_format = false;     // its values mean the same as integers, floats or fixed point
  bool separate_layers = false;      // a layer's tensors need be in DRAM only while it runs
  std::string has_floats;            // if so, where it has values that integers cannot hold
  std::string lacks_values;          // why it can only be timed, if so
  std::vector<std::string> skipped;  // operators that were left out
  std::vector<std::string> assumed_weights;  // graph inputs that were taken for absent weights
  bool has_doubles = false;                  // which are computed in fp32
  // The samples that its own shapes hold. The key `batch` multiplies them.
  Count samples = 1;
  bool has_mixed_samples = false;  // its inputs differ in them, and `samples` divides them all

  // For a language model: the tokens that one sample goes through.
  struct Tokens {
    Count count;
    bool prefill;
  };
  std::optional<Tokens> tokens;

  // Whether values in this format are the user's own integers, with no scale.
  bool takes_plain_integers(const NumberFormat& format) const {
    return takes_any_format && format.kind == NumberKind::integer;
  }
};

struct Network : Outline {
  std::vector<Tensor> tensors;
  std::vector<Op> ops;  // in the order in which they run

  TensorId add(Tensor tensor) {
    tensors.push_back(std::move(tensor));
    return static_cast<TensorId>(tensors.size() - 1);
  }
};

// The layers with their GEMMs grown to a batch. Throws an InputError past 2^56 MACs.
std::vector<Layer> layers_at_batch(const Network& network, Count batch);

// Throws an InputError, which starts with `where`, if there is none.
std::size_t layer_named(const Outline& network, const std::string& name, const std::string& where);

}  // namespace systolab
