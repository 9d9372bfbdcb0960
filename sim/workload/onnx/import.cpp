#include "sim/workload/onnx/import.h"

#include <boost/algorithm/string/case_conv.hpp>

#include "sim/workload/onnx/graph_inputs.h"
#include "sim/workload/onnx/operators.h"

namespace systolab {
namespace onnx_import {
namespace {

class Importer {
 public:
  Importer(const std::filesystem::path& file, const Node* parameters, bool skips)
      : model_(read_model(file)), parameters_(parameters), skips_(skips) {
    builder_.file = file.string();
    builder_.opset = model_.opset;
    builder_.network.name = file.stem().string();
  }

  Network read() {
    const Graph& graph = model_.graph;
    check_parameters(graph, parameters_);
    if (!skips_) refuse_unknown_operators(graph);
    builder_.begin_layer("", "", builder_.file);
    try {
      add_inputs(graph);
      add_nodes(graph);
      std::vector<Port> outputs;
      for (const Declaration& output : graph.outputs) {
        const Edge& edge = find(output.name);
        outputs.push_back({output.name, edge.view,
                           edge.type.kind == 'f' ? std::nullopt : std::optional(edge.type)});
        // An integer that is not a word is still a plain number in a quantised tensor.
        if (!edge.is_words && outputs.back().words && builder_.tensor(edge.view).quantisation)
          outputs.back().words.reset();
      }
      std::vector<Port>& ports = builder_.network.outputs;
      ports.insert(ports.begin(), outputs.begin(), outputs.end());
    } catch (const InputError& error) {
      if (error.is_located()) throw;
      throw InputError("{}: {}", builder_.file, error.what());
    }
    return builder_.finish();
  }

 private:
  void refuse_unknown_operators(const Graph& graph) const {
    std::map<std::string, Names> unknown;
    for (const GraphNode& node : graph.nodes) {
      if (!operators().contains(node.op)) unknown[node.op].emplace_back(node.name);
    }
    if (unknown.empty()) return;
    std::string list;
    for (const auto& [op, nodes] : unknown) list += fmt::format("\n  {}: {}", op, join(nodes));
    throw InputError(
        "{}: these operators are not supported, in these nodes:{}\n--skip-unsupported runs the "
        "rest, and `systolab list operators` shows what is known",
        builder_.file, list);
  }

  std::string tensor_name(const std::string& name) const {
    return fmt::format("{}: the tensor `{}`", builder_.file, name);
  }

  void add_inputs(const Graph& graph) {
    std::set<std::string> constants = absent_weights(graph);
    const std::set<std::string> weights = constants;
    for (const auto& initializer : graph.initializers) constants.insert(initializer.first);
    for (const Declaration& input : graph.inputs) {
      if (constants.contains(input.name) && !weights.contains(input.name)) continue;
      const Shape shape = shape_of(input, parameters_);
      Edge& edge = edges_[input.name] = {{}, input.type.value()};
      if (weights.contains(input.name)) {
        edge.view = builder_.make_constant(shape, {}, tensor_name(input.name));
        continue;
      }
      edge.view = builder_.input(input.name, shape);
      if (edge.type.kind != 'f') builder_.network.inputs.back().words = edge.type;
      edge.is_words = edge.type.bytes == 1 && edge.type.kind != 'b';
      const Word offset = edge.type.kind == 'u' ? 128 : 0;
      if (edge.is_words)
        builder_.tensor(edge.view).quantisation = Quantisation{{1}, {-offset}, 8, offset};
    }
  }

  const Edge& find(const std::string& name) const {
    const auto edge = edges_.find(name);
    if (edge == edges_.end())
      throw InputError("nothing that is supported makes the tensor `{}` before it is used", name);
    return edge->second;
  }

  void add_nodes(const Graph& graph) {
    for (const auto& [name, array] : graph.initializers)
      edges_[name] = {builder_.make_constant(array.shape, array.values, tensor_name(name)),
                      array.type};
    for (const GraphNode& node : graph.nodes) {
      const std::string origin = fmt::format("the {} node `{}`", node.op, node.name);
      builder_.begin_layer(node.name, boost::to_lower_copy(node.op), builder_.file + ": " + origin);
      try {
        add_node(node);
      } catch (const std::exception& error) {
        const bool is_input = dynamic_cast<const InputError*>(&error) != nullptr;
        if (!is_input && dynamic_cast<const std::out_of_range*>(&error) == nullptr) throw;
        if (!skips_)
          throw InputError(
              "{}: {}", origin,
              is_input ? error.what() : "an input or an attribute has too few elements");
        skip(node, graph);
      }
    }
  }

  void add_node(const GraphNode& node) {
    const auto known = operators().find(node.op);
    if (known == operators().end()) throw InputError("this operator is not supported");
    if (node.outputs.empty()) return;
    std::vector<std::optional<Edge>> inputs;
    for (const std::string& name : node.inputs)
      inputs.push_back(name.empty() ? std::nullopt : std::optional(find(name)));
    Context context(builder_, node, std::move(inputs));
    if (node.op == "If") {
      const Attribute* branch =
          context.attribute(context.constant(0).at(0) != 0 ? "then_branch" : "else_branch");
      if (branch == nullptr || !branch->graph) throw InputError("a branch is missing");
      add_nodes(*branch->graph);
      for (const Declaration& output : branch->graph->outputs)
        context.outputs.push_back(find(output.name));
    } else {
      known->second.read(context);
    }
    for (std::size_t i = 0; i < std::min(node.outputs.size(), context.outputs.size()); ++i)
      edges_[node.outputs[i]] = context.outputs[i];
  }

  // The node's inputs become outputs of the network, and its outputs inputs. They have the shapes
  // that the model states, or else that of its first input.
  void skip(const GraphNode& node, const Graph& graph) {
    Network& network = builder_.network;
    network.skipped.push_back(fmt::format("{} ({})", node.name, node.op));
    network.lacks_values = builder_.file + ": operators were skipped";
    std::optional<Shape> usual;
    for (const std::string& name : node.inputs) {
      const auto edge = edges_.find(name);
      if (edge == edges_.end() || builder_.is_constant(edge->second.view)) continue;
      network.outputs.push_back({name, edge->second.view, {}});
      if (!usual) usual = edge->second.view.shape;
    }
    for (const std::string& name : node.outputs) {
      Shape shape = usual.value_or(Shape{1});
      for (const auto* declarations : {&graph.others, &graph.outputs}) {
        const auto stated = std::ranges::find(*declarations, name, &Declaration::name);
        if (stated == declarations->end() || !stated->shape) continue;
        shape.resize(stated->shape->size(), 1);
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
          shape[axis] = (*stated->shape)[axis].size > 0 ? (*stated->shape)[axis].size : shape[axis];
      }
      for (Count& size : shape) size = std::max<Count>(size, 1);
      edges_[name] = {builder_.input(name, shape), {}};
    }
  }

  const Model model_;
  const Node* parameters_;
  const bool skips_;
  GraphBuilder builder_;
  std::map<std::string, Edge> edges_;
};

}  // namespace

const Operators& operators() {
  static const Operators all = [] {
    Operators known;
    for (const auto add : {add_matrix_operators, add_elementwise_operators, add_reduction_operators,
                           add_movement_operators, add_constant_operators, add_quantised_operators})
      add(known);
    return known;
  }();
  return all;
}

}  // namespace onnx_import

Network import_onnx(const std::filesystem::path& file, const Node* parameters,
                    bool skip_unsupported) {
  return onnx_import::Importer(file, parameters, skip_unsupported).read();
}

std::vector<std::pair<std::string_view, std::string_view>> onnx_operators() {
  std::vector<std::pair<std::string_view, std::string_view>> list;
  for (const auto& [name, known] : onnx_import::operators()) list.emplace_back(name, known.runs);
  return list;
}

}  // namespace systolab
