// The graph: the compiler's own form of a network. It starts as a copy, and each pass of lowering/
// rewrites it, until its operations are those that the machine runs.
#pragma once

#include "sim/compiler/graph/sparse_weights.h"

namespace systolab {

struct LoweredTensor : Tensor {
  std::optional<TensorId> im2col_of;  // if it is another tensor, written out as a matrix
  int extra_bits = 0;                 // beyond its format's
  bool holds_partial_sums = false;    // just as they left the array
  Packing packing;                    // in DRAM
};

struct LoweredMatrixOp : MatrixOp {
  std::shared_ptr<const SparseWeights> sparse;  // if the array skips some weights
  // With several cores, the part of the loops that each takes. Cores that share K each write their
  // own outputs, which lie the outputs' stride along Loop::channel apart.
  std::optional<Box> core_share;
  std::optional<TensorId> bias_tensor;  // in training, where the bias is updated

  const Box& share() const { return core_share ? *core_share : size; }
  Count cores() const { return count_tiles(size, share()); }
  ChannelSelection channels() const {
    return sparse ? sparse->selection : ChannelSelection{{}, size[Loop::channel]};
  }
};

struct LoweredVectorOp : VectorOp {
  // If so, its results are this GEMM's sums, with group and filter as the last two axes. They still
  // have to go through that GEMM's output stage.
  std::shared_ptr<const LoweredMatrixOp> finishes;
};

// Writes a convolution's inputs out as a matrix, (M, groups x K).
struct Im2colOp {
  Box size;
  Slides slides;
  Access<Box> input;
  TensorId matrix;
};
inline TensorIds inputs_of(const Im2colOp& op) { return {op.input.tensor}; }
inline TensorId output_of(const Im2colOp& op) { return op.matrix; }

// Messages of the size of `chunk` go round the ring of chips, each after the one before.
struct CollectiveOp {
  TensorId chunk;
  Count messages;
};
inline TensorIds inputs_of(const CollectiveOp& /*op*/) { return {}; }
inline TensorId output_of(const CollectiveOp& op) { return op.chunk; }

struct LoweredOp {
  int layer = 0;
  std::variant<LoweredMatrixOp, LoweredVectorOp, Im2colOp, CollectiveOp> work;

  TensorId output() const;
  TensorIds inputs() const;
  // Null if it is not a GEMM.
  const LoweredMatrixOp* gemm() const { return std::get_if<LoweredMatrixOp>(&work); }
  LoweredMatrixOp* gemm() { return std::get_if<LoweredMatrixOp>(&work); }
};

// What lowering did to a layer, as far as its costs and its reports need to know.
struct LayerLowering {
  Pattern pattern;
  double nonzero_macs = 1;  // the share of its MACs in which no operand is zero
  bool is_winograd = false;
};

struct LoweredOutline : Outline {
  std::vector<LayerLowering> lowerings;                      // by layer
  std::size_t forward_layers = 0;                            // training adds layers after these
  std::vector<std::pair<std::string, TensorId>> parameters;  // that training learns
};

struct Graph : LoweredOutline {
  Graph() = default;
  explicit Graph(Network network);

  std::vector<LoweredTensor> tensors;
  std::vector<LoweredOp> ops;  // in the order in which they run

  TensorId add(LoweredTensor tensor);
  TensorId add_activation(std::string tensor_name, Shape shape);
  int add_layer(Layer layer);
};

}  // namespace systolab
