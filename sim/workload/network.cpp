#include "sim/workload/network.h"

#include "sim/input/error.h"

namespace systolab {

GemmShape gemm_shape(const Box& box) {
  return {{box[Loop::batch] * box[Loop::depth] * box[Loop::height] * box[Loop::width],
           box[Loop::channel] * box[Loop::kernel_depth] * box[Loop::kernel_height] *
               box[Loop::kernel_width],
           box[Loop::filter]}};
}

std::vector<Layer> layers_at_batch(const Network& network, Count batch) {
  std::vector<Layer> layers = network.layers;
  double macs = 0;
  for (Layer& layer : layers) {
    macs += static_cast<double>(layer.macs()) * static_cast<double>(batch);
    if (macs > 0x1p56)
      throw InputError("the workload is past the limit of 2^56 MACs; use a smaller batch");
    (layer.batch_adds_groups ? layer.groups : layer.shape[Dim::m]) *= batch;
  }
  return layers;
}

std::size_t layer_named(const Network& network, const std::string& name, const std::string& where) {
  Names known;
  for (const Layer& layer : network.layers) {
    if (layer.name == name) return known.size();
    known.emplace_back(layer.name);
  }
  throw InputError("{}: the workload has no layer `{}`; {}", where, name, suggest(name, known));
}

TensorId Op::output() const {
  if (const auto* matrix = std::get_if<MatrixOp>(&work))
    return matrix->operands[Operand::output].tensor;
  if (const auto* im2col = std::get_if<Im2colOp>(&work)) return im2col->matrix;
  if (const auto* exchange = std::get_if<ExchangeOp>(&work)) return exchange->chunk;
  return std::get<VectorOp>(work).output.tensor;
}

std::vector<TensorId> Op::inputs() const {
  if (const auto* matrix = std::get_if<MatrixOp>(&work)) {
    return {matrix->operands[Operand::input].tensor, matrix->operands[Operand::weight].tensor};
  }
  if (const auto* im2col = std::get_if<Im2colOp>(&work)) return {im2col->input.tensor};
  if (std::holds_alternative<ExchangeOp>(work)) return {};
  std::vector<TensorId> tensors;
  for (const VectorOp::Input& input : std::get<VectorOp>(work).inputs)
    tensors.push_back(input.access.tensor);
  return tensors;
}

}  // namespace systolab
