#include "sim/workload/onnx/absent_weights.h"

#include <boost/algorithm/string.hpp>
#include <set>

#include "sim/os/paths.h"

namespace systolab::onnx_import {
namespace {

using NameSet = std::set<std::string_view>;

// Inputs that only a trained tensor is given to.
bool takes_parameter(const GraphNode& node, std::size_t input) {
  static const NameSet after_first{"Conv",
                                   "ConvTranspose",
                                   "PRelu",
                                   "BatchNormalization",
                                   "LayerNormalization",
                                   "RMSNormalization",
                                   "SimplifiedLayerNormalization",
                                   "InstanceNormalization",
                                   "GroupNormalization"};
  if (node.op == "RNN" || node.op == "GRU" || node.op == "LSTM") return input >= 1 && input <= 3;
  if (node.op == "QLinearConv" || node.op == "ConvInteger")
    return input == (node.op == "ConvInteger" ? 1 : 3);
  return input > 0 && after_first.contains(node.op);
}

// Inputs that take weights and data alike.
bool takes_matrix(const GraphNode& node, std::size_t input) {
  if (node.op == "Gather") return input == 0;
  return node.op == "Gemm" || node.op == "MatMul" || (node.op == "MatMulInteger" && input < 2);
}

// As in `fc1.weight`, `dense/kernel:0`, `W2` and PyTorch's `onnx::MatMul_12`.
bool has_parameter_name(const std::string& name) {
  static const NameSet words{"w",     "weight", "weights", "kernel", "bias",   "biases",
                             "gamma", "beta",   "param",   "params", "running"};
  std::vector<std::string> parts;
  boost::split(parts, boost::to_lower_copy(name), !boost::is_alpha());
  return name.starts_with("onnx::") ||
         std::ranges::any_of(parts, [](const std::string& part) { return words.contains(part); });
}

// The tensors that reach such an input, unchanged or only rearranged.
NameSet reaching(const Graph& graph, bool (*takes)(const GraphNode&, std::size_t)) {
  static const NameSet rearranges{"Identity", "Transpose", "Reshape", "Unsqueeze",       "Squeeze",
                                  "Slice",    "Concat",    "Cast",    "DequantizeLinear"};
  NameSet names;
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    const bool passes_on =
        rearranges.contains(node->op) && !node->outputs.empty() && names.contains(node->outputs[0]);
    for (std::size_t input = 0; input < node->inputs.size(); ++input) {
      if (takes(*node, input) || (passes_on && (input == 0 || node->op == "Concat")))
        names.insert(node->inputs[input]);
    }
  }
  return names;
}

// The tensors that a Gemm adds, or that are added to the result of a MatMul.
NameSet addends_of_products(const Graph& graph) {
  NameSet products, addends;
  for (const GraphNode& node : graph.nodes) {
    if (node.op == "MatMul") products.insert(node.outputs.begin(), node.outputs.end());
    if (node.op == "Gemm" && node.inputs.size() > 2) addends.insert(node.inputs[2]);
    for (std::size_t side = 0; side < 2 && node.op == "Add" && node.inputs.size() == 2; ++side) {
      if (products.contains(node.inputs[side])) addends.insert(node.inputs[1 - side]);
    }
  }
  return addends;
}

// The rules are in docs/onnx.md. `inputs` are those without an initialiser.
NameSet guess(const Graph& graph, const std::vector<const Declaration*>& inputs) {
  const NameSet parameters = reaching(graph, takes_parameter);
  const NameSet matrices = reaching(graph, takes_matrix);
  const NameSet addends = addends_of_products(graph);
  const bool has_own_weights = std::ranges::any_of(graph.initializers, [&](const auto& entry) {
    return entry.second.shape.size() > 1 &&
           (parameters.contains(entry.first) || matrices.contains(entry.first));
  });

  // Weights have fixed sizes. Some input is data: the first that is not plainly a weight.
  const auto first_data = std::ranges::find_if(inputs, [&](const Declaration* input) {
    const std::string& name = input->name;
    const bool is_named = has_parameter_name(name) && !name.starts_with("onnx::");
    return !parameters.contains(name) &&
           !(is_named && (matrices.contains(name) || addends.contains(name)));
  });
  const auto data = first_data == inputs.end() ? inputs.begin() : first_data;
  std::vector<const Declaration*> candidates;
  for (const Declaration* input : inputs) {
    if (input != *data && input->shape &&
        std::ranges::all_of(*input->shape, [](const auto& axis) { return axis.size >= 0; }))
      candidates.push_back(input);
  }
  NameSet weights;
  for (const Declaration* input : candidates) {
    const std::string& name = input->name;
    const bool by_use =
        parameters.contains(name) || (addends.contains(name) && input->shape->size() == 1);
    const bool by_name = has_parameter_name(name) && (by_use || matrices.contains(name));
    if (by_name || (by_use && !has_own_weights)) weights.insert(name);
  }
  if (weights.empty()) return weights;

  // The graph was stripped, so weaker signs will do for its other inputs.
  for (const Declaration* input : candidates) {
    const std::size_t rank = input->shape->size();
    const bool is_float = input->type && input->type->kind == 'f';
    const bool by_shape =
        rank == 2 ? matrices.contains(input->name) && (*input->shape)[0].size > 1 : rank == 1;
    if (is_float && (has_parameter_name(input->name) || (by_shape && !has_own_weights)))
      weights.insert(input->name);
  }
  return weights;
}

// The inputs that a key names, each in full or by a pattern with * in it.
NameSet named_by(const Node* key, const std::vector<const Declaration*>& inputs) {
  NameSet names;
  if (key == nullptr) return names;
  for (const Node& pattern : key->is_list() ? key->items : std::vector{*key}) {
    Names others;
    for (const Declaration* input : inputs) {
      if (input->name == pattern.as_text() || os::matches_pattern(input->name, pattern.text)) {
        names.insert(input->name);
      } else {
        others.emplace_back(input->name);
      }
    }
    if (others.size() == inputs.size())
      pattern.fail("the model has no input `{}` without an initialiser; {}", pattern.text,
                   suggest(pattern.text, others));
  }
  return names;
}

}  // namespace

AbsentWeights absent_weights(const Graph& graph, const Node& workload, const Names& fed) {
  NameSet initialised;
  for (const auto& initializer : graph.initializers) initialised.insert(initializer.first);
  std::vector<const Declaration*> inputs;
  for (const Declaration& input : graph.inputs) {
    if (!initialised.contains(input.name)) inputs.push_back(&input);
  }
  const NameSet stated = named_by(workload.find("weights"), inputs);
  NameSet data = named_by(workload.find("data"), inputs);
  for (const std::string_view name : stated) {
    if (data.contains(name))
      workload.at("data").fail("`{}` is in `weights` too; keep it in one", name);
  }
  data.insert(fed.begin(), fed.end());
  const bool all_are_fed = fed.size() + stated.size() >= inputs.size();
  const NameSet guessed = all_are_fed ? NameSet{} : guess(graph, inputs);

  AbsentWeights weights;
  for (const Declaration* input : inputs) {
    if (stated.contains(input->name)) {
      weights.stated.push_back(input->name);
    } else if (guessed.contains(input->name) && !data.contains(input->name)) {
      weights.assumed.push_back(input->name);
    }
  }
  return weights;
}

}  // namespace systolab::onnx_import
