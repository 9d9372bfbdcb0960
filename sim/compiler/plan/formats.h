// The number format of each tensor, and the arithmetic of each operation.
#pragma once

#include "models/spec/arithmetic.h"
#include "models/spec/output_stage.h"
#include "sim/compiler/graph/graph.h"
#include "sim/experiment/experiment.h"

namespace systolab {

// Which formats a plan stores its tensors in.
enum class Storage : std::uint8_t {
  experiment,  // those of the key `precision`
  model        // the model's own: integers where it is quantised, and else fp32
};

class TensorFormats {
 public:
  TensorFormats(const Graph& graph, const PrecisionSettings& settings, Storage storage);

  const NumberFormat& of(TensorId tensor) const { return formats_[tensor]; }
  Arithmetic arithmetic(const MatrixOp& op, int layer) const;
  OutputStage output_stage(const MatrixOp& op, int layer) const;
  VectorProgram program(const LoweredVectorOp& op) const;

 private:
  NumberFormat number_format(const Format& format, const Tensor& tensor) const;
  const Formats& of_layer(int layer) const { return settings_.of_layer(graph_.layers[layer].name); }

  const Graph& graph_;
  const PrecisionSettings& settings_;
  Storage storage_;
  std::vector<NumberFormat> formats_;
};

// A quantised model's sums are real numbers, and two products of 16-bit words can overflow int32.
bool needs_float_sums(const Tensor& input, const Tensor& weights, const Tensor& output);

}  // namespace systolab
