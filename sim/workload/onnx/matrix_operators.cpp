#include "sim/workload/layers/recurrent.h"
#include "sim/workload/onnx/kernel.h"
#include "sim/workload/onnx/operators.h"

namespace systolab::onnx_import {
namespace {

Shape spatial(const View& weights) {
  return weights.shape.size() < 2 ? Shape{} : Shape(weights.shape.begin() + 2, weights.shape.end());
}

// A quantised GEMM takes its bias's words as they are stored.
Epilogue bias_of(GraphBuilder& graph, View bias, const View& weights, Count filters) {
  const auto source = graph.quantised_constants.find(bias.tensor);
  const bool is_words = graph.tensor(weights).quantisation &&
                        source != graph.quantised_constants.end() &&
                        source->second.quantisation.bits == 32;
  if (is_words) bias.tensor = source->second.words.tensor;
  return {true,
          graph.values_of(broadcast(graph.reshaped(bias, {elements_of(bias.shape)}), {filters})),
          is_words,
          {}};
}

void read_conv(Context& node) {
  GraphBuilder& graph = node.graph;
  const View input = node.numbers(0);
  const View weights = graph.as_words(node.numbers(1), input, 0);
  const Kernel kernel = read_kernel(node, input, spatial(weights));
  const std::optional<View> bias = node.has(2) ? std::optional(node.numbers(2)) : std::nullopt;
  const bool fused = bias && graph.is_constant(*bias) && graph.is_constant(weights);
  const View result =
      convolution(graph, input, weights, kernel, node.integer("group", 1),
                  fused ? bias_of(graph, *bias, weights, weights.shape.at(0)) : Epilogue{});
  Shape by_channel(kernel.size() + 1, 1);
  by_channel[0] = weights.shape[0];
  node.give(bias && !fused ? graph.compute("add", {result, graph.reshaped(*bias, by_channel)})
                           : result);
}

void read_conv_transpose(Context& node) {
  const View input = node.numbers(0);
  const View weights = node.numbers(1);
  Kernel kernel = read_kernel(node, input, spatial(weights));
  const std::string padding = node.text("auto_pad", "NOTSET");
  Shape extra = node.integers("output_padding");
  extra.resize(kernel.size());
  const Shape wanted = node.integers("output_shape");
  for (std::size_t axis = 0; axis < kernel.size(); ++axis) {
    KernelAxis& along = kernel[axis];
    const Count size = input.shape[axis + 2];
    if (wanted.size() >= kernel.size() || padding.starts_with("SAME")) {
      const Count outputs = wanted.size() >= kernel.size()
                                ? wanted[wanted.size() - kernel.size() + axis]
                                : size * along.stride;
      const Count total = (size - 1) * along.stride + along.span() + extra[axis] - outputs;
      along.pad_before =
          std::max<Count>(0, padding == "SAME_UPPER" ? total / 2 : total - total / 2);
      along.pad_after = total - along.pad_before;
    }
    along.pad_after -= extra[axis];
  }
  node.give(transposed_convolution(node.graph, input, weights, kernel, node.integer("group", 1),
                                   node.has(2) ? std::optional(node.numbers(2)) : std::nullopt));
}

View weights_of(GraphBuilder& graph, const View& right, const View& left) {
  return graph.as_words(right, left,
                        right.shape.size() == 2 ? std::optional<Count>(1) : std::nullopt);
}

void read_gemm(Context& node) {
  GraphBuilder& graph = node.graph;
  const auto operand = [&](std::size_t input, std::string_view flag) {
    View view = node.numbers(input);
    if (input == 0 && view.shape.size() > 2)
      view = graph.reshaped(
          view, {view.shape[0], elements_of(view.shape) / view.shape[0]});  // as Caffe2 did
    return permute(view, node.integer(flag, 0) != 0 ? Shape{1, 0} : Shape{0, 1});
  };
  const View left = operand(0, "transA");
  const View right = weights_of(graph, operand(1, "transB"), left);
  const double alpha = node.number("alpha", 1);
  const double beta = node.number("beta", 1);
  std::optional<View> addend;
  Epilogue epilogue;
  if (node.has(2) && beta != 0) addend = node.numbers(2);
  if (addend && alpha != 0 && graph.is_constant(*addend) && graph.is_constant(right) &&
      (addend->shape.size() < 2 || addend->shape[0] == 1)) {
    epilogue =
        bias_of(graph, alpha == beta ? *addend : graph.compute("multiply", {*addend, beta / alpha}),
                right, right.shape[1]);
    addend.reset();
  }
  if (alpha != 1) epilogue.multiplier = static_cast<float>(alpha);
  const View product = matmul(graph, left, right, epilogue);
  node.give(addend ? graph.compute("multiply_add", {*addend, beta, product}) : product);
}

void read_matmul(Context& node) {
  const View left = node.numbers(0);
  node.give(matmul(node.graph, left, weights_of(node.graph, node.numbers(1), left)));
}

void read_activations(const Context& node, Recurrent& layer) {
  const Attribute* given = node.attribute("activations");
  if (node.attribute("clip") != nullptr || node.integer("input_forget", 0) != 0)
    throw InputError("`clip` and `input_forget` are not supported");
  const std::vector<std::string> usual{"Sigmoid", "Tanh", "Tanh"};
  for (std::size_t i = 0; given != nullptr && i < given->texts.size(); ++i) {
    const std::string& name = given->texts[i];
    const bool plain = layer.cell == Recurrent::Cell::rnn;
    if (plain ? name != given->texts[0] || (name != "Tanh" && name != "Relu")
              : name != usual[i % (layer.gates() - 1)])
      throw InputError("the activation {} is not supported here", name);
    if (name == "Relu") layer.activation = "relu";
  }
}

void read_recurrent(Context& node) {
  GraphBuilder& graph = node.graph;
  Recurrent layer;
  layer.cell = node.op == "LSTM"  ? Recurrent::Cell::lstm
               : node.op == "GRU" ? Recurrent::Cell::gru
                                  : Recurrent::Cell::rnn;
  const std::string direction = node.text("direction", "forward");
  layer.direction = direction == "bidirectional" ? Recurrent::Direction::bidirectional
                    : direction == "reverse"     ? Recurrent::Direction::reverse
                                                 : Recurrent::Direction::forward;
  layer.linear_before_reset = node.integer("linear_before_reset", 0) != 0;
  read_activations(node, layer);
  const bool batch_first = node.integer("layout", 0) != 0;
  const auto swapped = [&](const View& view) {
    return permute(view, batch_first ? Shape{1, 0, 2} : Shape{0, 1, 2});
  };
  const View input = swapped(node.numbers(0));
  layer.weights = node.numbers(1);
  layer.recurrent_weights = node.numbers(2);
  layer.has_bias = node.has(3);
  if (layer.has_bias)
    layer.bias = graph.values_of(
        graph.reshaped(node.numbers(3), {2 * layer.directions() * layer.weights.shape.at(1)}));
  if (node.has(4)) {
    const Values lengths = graph.values_of(node.edge(4).view);
    if (!lengths || std::ranges::min(lengths()) != static_cast<double>(input.shape[0]))
      graph.network.lacks_values = graph.layer().origin + " has sequences of several lengths";
  }
  if (node.has(5)) layer.first_hidden = swapped(node.numbers(5));
  if (node.has(6)) layer.first_cell = swapped(node.numbers(6));
  if (node.has(7))
    layer.peepholes = graph.reshaped(node.numbers(7),
                                     {layer.directions(), 3 * layer.recurrent_weights.shape.at(2)});

  const RecurrentResults results = recurrent(graph, input, layer);
  node.give(batch_first ? permute(results.sequence, {2, 0, 1, 3}) : results.sequence);
  node.give(swapped(results.last_hidden));
  node.give(swapped(results.last_cell));
}

}  // namespace

void add_matrix_operators(Operators& operators) {
  operators["Conv"] = {on_array, read_conv};
  operators["ConvTranspose"] = {on_array, read_conv_transpose};
  operators["Gemm"] = {on_array, read_gemm};
  operators["MatMul"] = {on_array, read_matmul};
  for (const std::string_view name : {"RNN", "GRU", "LSTM"})
    operators[name] = {on_array, read_recurrent};
}

}  // namespace systolab::onnx_import
