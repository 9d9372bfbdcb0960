#include "sim/workload/onnx/graph_inputs.h"

#include <boost/algorithm/string/predicate.hpp>

namespace systolab::onnx_import {
namespace {

bool takes_weights(const GraphNode& node, std::size_t input) {
  static const std::set<std::string_view> after_first{"Conv",
                                                      "ConvTranspose",
                                                      "Gemm",
                                                      "MatMul",
                                                      "PRelu",
                                                      "BatchNormalization",
                                                      "LayerNormalization",
                                                      "InstanceNormalization",
                                                      "GroupNormalization"};
  if (node.op == "RNN" || node.op == "GRU" || node.op == "LSTM") return input >= 1 && input <= 3;
  return node.op == "Gather" ? input == 0 : input > 0 && after_first.contains(node.op);
}

std::string symbol_of(const Declaration& input, std::size_t axis) {
  const std::string& symbol = input.shape.value()[axis].symbol;
  return symbol.empty() ? fmt::format("{}_{}", input.name, axis) : symbol;
}

}  // namespace

std::set<std::string> absent_weights(const Graph& graph) {
  static const std::set<std::string_view> rearranges{
      "Identity", "Transpose", "Reshape", "Unsqueeze", "Squeeze", "Slice", "Concat", "Cast"};
  std::set<std::string> as_weights;
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    const bool passes_on = rearranges.contains(node->op) && !node->outputs.empty() &&
                           as_weights.contains(node->outputs[0]);
    for (std::size_t input = 0; input < node->inputs.size(); ++input) {
      if (takes_weights(*node, input) || (passes_on && (input == 0 || node->op == "Concat")))
        as_weights.insert(node->inputs[input]);
    }
  }

  std::set<std::string> given;
  for (const auto& initializer : graph.initializers) given.insert(initializer.first);
  std::set<std::string> weights;
  bool seen_input = false;
  for (const Declaration& input : graph.inputs) {
    if (given.contains(input.name)) continue;
    const bool fixed = input.shape && std::ranges::all_of(*input.shape, [](const auto& dimension) {
                         return dimension.size >= 0;
                       });
    // Once the weights have begun, the biases and embeddings among them are known by their place.
    const bool follows = !weights.empty() && input.type && input.type->kind == 'f';
    if (std::exchange(seen_input, true) && fixed && (as_weights.contains(input.name) || follows))
      weights.insert(input.name);
  }
  return weights;
}

Shape shape_of(const Declaration& input, const Node* parameters) {
  if (!input.shape || !input.type)
    throw InputError("the input `{}` is not a tensor of numbers with a stated rank", input.name);
  Shape shape;
  for (const Declaration::Dimension& dimension : *input.shape) {
    const std::string symbol = symbol_of(input, shape.size());
    const Node* given = parameters ? parameters->find(symbol) : nullptr;
    const auto mentions = [&](const char* word) {
      return boost::icontains(dimension.symbol, word);
    };
    const bool is_batch = mentions("batch") || (shape.empty() && !mentions("seq") &&
                                                !mentions("len") && !mentions("time"));
    if (dimension.size < 0 && given == nullptr && !is_batch) {
      throw InputError(
          "axis {0} of the input `{1}` is the symbolic dimension `{2}`; give its size, as in --set "
          "workload.params.{2}=128",
          shape.size(), input.name, symbol);
    }
    shape.push_back(dimension.size >= 0 ? dimension.size
                    : given             ? given->as_integer(1, Count{1} << 31)
                                        : 1);
  }
  return shape;
}

void check_parameters(const Graph& graph, const Node* parameters) {
  if (parameters == nullptr) return;
  std::set<std::string> symbols;
  for (const Declaration& input : graph.inputs) {
    for (std::size_t axis = 0; input.shape && axis < input.shape->size(); ++axis) {
      if ((*input.shape)[axis].size < 0) symbols.insert(symbol_of(input, axis));
    }
  }
  for (const Node& parameter : parameters->entries()) {
    if (!symbols.contains(parameter.key))
      parameter.fail("the model has no symbolic dimension `{}`; {}", parameter.key,
                     suggest(parameter.key, {symbols.begin(), symbols.end()}));
  }
}

}  // namespace systolab::onnx_import
