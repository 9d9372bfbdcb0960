// What the reader of one operator has to work with.
#pragma once

#include "sim/workload/layers/elementwise.h"
#include "sim/workload/onnx/model.h"

namespace systolab::onnx_import {

// One of the graph's edges.
struct Edge {
  View view;
  ElementType type;
  bool is_words = false;  // it stands for a quantised tensor's words, not for their real values
};

// The integers behind a constant that DequantizeLinear made.
struct QuantisedConstant {
  View words;
  Quantisation quantisation;
  Count axis = 0;  // of the scales, if there are several
};

// The network so far. Whatever depends on constants alone is computed here, and never simulated.
class GraphBuilder : public Builder {
 public:
  Count opset = 1;
  std::string file;
  std::map<TensorId, QuantisedConstant> quantised_constants;
  std::set<TensorId> scaled_inputs;

  View make_constant(const Shape& shape, Values values, const std::string& name = "");
  View number_list(const Shape& shape, std::vector<double> values);
  // Absent if the constant has none.
  Values values_of(const View& view);
  // A constant that is computed from others, if they all have values.
  View fold(
      const Shape& shape, const std::vector<View>& from,
      const std::function<std::vector<double>(const std::vector<std::vector<double>>&)>& compute);
  // A constant as a whole tensor of its own.
  View materialise(const View& view);

  // These fold constants, and add layers for the rest.
  View compute(std::string_view function, const std::vector<Argument>& arguments);
  View reshaped(const View& view, const Shape& shape);
  View joined(std::vector<View> views, Count axis);
  View picked(const View& view, const std::vector<std::optional<std::vector<Count>>>& indices,
              double padding = 0);

  // The numbers that an edge stands for.
  View numbers(const Edge& edge);
  // A dequantised constant as its words, if `beside` is quantised too and the scales are one, or
  // lie along the view's `filter_axis`. Otherwise the view itself.
  View as_words(View view, const View& beside, std::optional<Count> filter_axis);
};

class Context {
 public:
  Context(GraphBuilder& builder, const GraphNode& node, std::vector<std::optional<Edge>> inputs)
      : graph(builder),
        op(node.op),
        wanted_outputs(node.outputs.size()),
        node_(node),
        inputs_(std::move(inputs)) {}

  GraphBuilder& graph;
  const std::string op;
  const std::size_t wanted_outputs;
  std::vector<Edge> outputs;

  std::size_t input_count() const { return inputs_.size(); }
  bool has(std::size_t input) const {
    return input < inputs_.size() && inputs_[input] && elements_of(inputs_[input]->view.shape) > 0;
  }
  const Edge& edge(std::size_t input) const;
  View numbers(std::size_t input) { return graph.numbers(edge(input)); }
  // The values of an input that must be a constant.
  std::vector<double> constant(std::size_t input);

  const Attribute* attribute(std::string_view name) const;
  double number(std::string_view name, double otherwise) const;
  Count integer(std::string_view name, Count otherwise) const;
  std::string text(std::string_view name, const std::string& otherwise) const;
  // An attribute in old opsets, and an input in new ones. Empty if there is neither.
  Shape integers(std::string_view name, std::optional<std::size_t> input = std::nullopt);

  // An output of the first input's type: computed, or only moved.
  void give(const View& view) { outputs.push_back({view, edge(0).type}); }
  void give_moved(const View& view) { outputs.push_back({view, edge(0).type, edge(0).is_words}); }

  // The same node with other inputs, which is how a quantised operator runs its plain one.
  Context with_inputs(const std::string& plain_op, std::vector<std::optional<Edge>> inputs) const;

 private:
  Context(const Context& other, std::string plain_op)
      : graph(other.graph), op(std::move(plain_op)), wanted_outputs(1), node_(other.node_) {}

  const GraphNode& node_;
  std::vector<std::optional<Edge>> inputs_;
};

Count whole(double value);  // ONNX's "to the end" is 2^63, which a double rounds past Count

}  // namespace systolab::onnx_import
