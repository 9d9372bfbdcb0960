#include "sim/compiler/graph/graph.h"

namespace systolab {
namespace {

LoweredMatrixOp lowered(MatrixOp op) { return {std::move(op)}; }
LoweredVectorOp lowered(VectorOp op) { return {std::move(op)}; }

}  // namespace

TensorId LoweredOp::output() const {
  return std::visit([](const auto& op) { return output_of(op); }, work);
}

TensorIds LoweredOp::inputs() const {
  return std::visit([](const auto& op) { return inputs_of(op); }, work);
}

Graph::Graph(Network network) {
  tensors.reserve(network.tensors.size());
  for (Tensor& tensor : network.tensors) add({std::move(tensor)});
  ops.reserve(network.ops.size());
  for (Op& op : network.ops)
    std::visit([&](auto& work) { ops.push_back({op.layer, lowered(std::move(work))}); }, op.work);
  forward_layers = network.layers.size();
  lowerings.resize(forward_layers);
  static_cast<Outline&>(*this) = std::move(network);
}

TensorId Graph::add(LoweredTensor tensor) {
  tensors.push_back(std::move(tensor));
  return static_cast<TensorId>(tensors.size() - 1);
}

TensorId Graph::add_activation(std::string tensor_name, Shape shape) {
  return add({Tensor{std::move(tensor_name), Tensor::Role::activation, std::move(shape)}});
}

int Graph::add_layer(Layer layer) {
  layers.push_back(std::move(layer));
  lowerings.emplace_back();
  return static_cast<int>(layers.size() - 1);
}

}  // namespace systolab
