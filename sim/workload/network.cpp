#include "sim/workload/network.h"

#include "sim/input/error.h"

namespace systolab {

GemmShape gemm_shape(const Box& box) {
  return {{box[Loop::outer_m] * box[Loop::depth] * box[Loop::height] * box[Loop::width],
           box[Loop::channel] * box[Loop::kernel_depth] * box[Loop::kernel_height] *
               box[Loop::kernel_width],
           box[Loop::filter]}};
}

Count macs_of(const Box& box) {
  const auto [m, k, n] = gemm_shape(box).items;
  return box[Loop::group] * m * k * n;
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

std::size_t layer_named(const Outline& network, const std::string& name, const std::string& where) {
  Names known;
  for (const Layer& layer : network.layers) {
    if (layer.name == name) return known.size();
    known.emplace_back(layer.name);
  }
  throw InputError("{}: the workload has no layer `{}`; {}", where, name, suggest(name, known));
}

TensorIds inputs_of(const MatrixOp& op) {
  return {op.operands[Operand::input].tensor, op.operands[Operand::weight].tensor};
}

TensorIds inputs_of(const VectorOp& op) {
  TensorIds tensors;
  for (const VectorOp::Input& input : op.inputs) tensors.push_back(input.access.tensor);
  return tensors;
}

TensorId Op::output() const {
  return std::visit([](const auto& op) { return output_of(op); }, work);
}

TensorIds Op::inputs() const {
  return std::visit([](const auto& op) { return inputs_of(op); }, work);
}

}  // namespace systolab
