// QuantizeLinear, DequantizeLinear, and the operators that are those two around a plain one. A
// tensor keeps its quantisation, so that the layers between them work on integers.
#include "sim/workload/layers/reduction.h"
#include "sim/workload/onnx/operators.h"

namespace systolab::onnx_import {
namespace {

// A scale and a zero point, shaped so that they broadcast along their axis.
struct Scaling {
  View scale, zero;
  ElementType type;
  Count axis = 0;
  std::optional<Quantisation> known;  // if both are constants
};

Scaling scaling_of(Context& node, const Edge& data, std::optional<std::size_t> scale,
                   std::size_t zero, Count axis, ElementType type) {
  GraphBuilder& graph = node.graph;
  Scaling scaling{scale ? node.numbers(*scale) : graph.number_list({}, {1}),
                  node.has(zero) ? node.numbers(zero) : graph.number_list({}, {0}),
                  node.has(zero) ? node.edge(zero).type : type};
  const Count count = std::max(elements_of(scaling.scale.shape), elements_of(scaling.zero.shape));
  if (node.integer("block_size", 0) != 0) throw InputError("`block_size` is not supported");
  const std::size_t rank = data.view.shape.size();
  if (count > 1) scaling.axis = axis_of(rank == 1 ? 0 : axis, rank);
  Shape shape(count > 1 ? rank - scaling.axis : 0, 1);
  if (count > 1) shape[0] = count;
  for (View* view : {&scaling.scale, &scaling.zero})
    *view = graph.reshaped(broadcast(graph.reshaped(*view, {elements_of(view->shape)}), {count}),
                           shape);

  const Values scales = graph.values_of(scaling.scale);
  const Values zeros = graph.values_of(scaling.zero);
  if (!scales || !zeros || scaling.type.bytes > 4) return scaling;
  const int bits = 8 * scaling.type.bytes;
  Quantisation quantisation{
      {}, {}, bits, scaling.type.kind == 'u' && bits < 32 ? 1 << (bits - 1) : 0};
  for (const double value : scales()) quantisation.scales.push_back(static_cast<float>(value));
  for (const double value : zeros())
    quantisation.zeros.push_back(static_cast<Word>(whole(value) - quantisation.offset));
  scaling.known = quantisation;
  return scaling;
}

bool is_per_tensor(const Scaling& scaling) {
  return scaling.known && scaling.known->scales.size() == 1;
}

Edge quantised(GraphBuilder& graph, const View& input, const Scaling& scaling) {
  if (is_per_tensor(scaling) && !graph.is_constant(input))
    return {quantise(graph, input, *scaling.known), scaling.type, true};
  const double half = std::ldexp(1, 8 * scaling.type.bytes - 1);
  const double low = scaling.type.kind == 'u' ? 0 : -half;
  const View steps =
      graph.compute("round", {graph.compute("divide_float", {input, scaling.scale})});
  return {
      graph.compute("clip", {graph.compute("add", {steps, scaling.zero}), low, low + 2 * half - 1}),
      scaling.type};
}

Edge dequantised(GraphBuilder& graph, const Edge& input, const Scaling& scaling) {
  if (input.is_words && is_per_tensor(scaling)) {
    // A network's input has no scale until its first reader gives it one.
    Tensor& tensor = graph.tensor(input.view);
    const bool unread = tensor.role == Tensor::Role::input &&
                        graph.scaled_inputs.insert(input.view.tensor).second &&
                        std::ranges::none_of(graph.network.ops, [&](const Op& op) {
                          return std::ranges::count(op.inputs(), input.view.tensor) > 0;
                        });
    if (unread) tensor.quantisation = scaling.known;
    if (tensor.quantisation == scaling.known) return {input.view, {}};
  }
  const View words =
      graph.is_constant(input.view) ? graph.materialise(input.view) : graph.numbers(input);
  const View real =
      graph.compute("multiply", {graph.compute("subtract", {words, scaling.zero}), scaling.scale});
  if (graph.is_constant(real) && scaling.known)
    graph.quantised_constants[real.tensor] = {words, *scaling.known, scaling.axis};
  return {real, {}};
}

// An operand that is followed by its scale and its zero point.
Edge operand(Context& node, std::size_t first, Count axis = 1) {
  return dequantised(
      node.graph, node.edge(first),
      scaling_of(node, node.edge(first), first + 1, first + 2, axis, node.edge(first).type));
}

Edge run_plain(Context& node, const std::string& op, std::vector<std::optional<Edge>> inputs) {
  Context plain = node.with_inputs(op, std::move(inputs));
  operators().at(op).read(plain);
  return plain.outputs.at(0);
}

void give_quantised(Context& node, const Edge& result, std::size_t scale, ElementType type) {
  node.outputs.push_back(
      node.has(scale)
          ? quantised(node.graph, result.view, scaling_of(node, result, scale, scale + 1, 1, type))
          : result);
}

// Its scale is the product of the operands'.
std::optional<Edge> bias_of(Context& node, std::size_t input) {
  if (!node.has(input)) return std::nullopt;
  GraphBuilder& graph = node.graph;
  const View words = graph.materialise(node.edge(input).view);
  const View real = graph.compute(
      "multiply", {graph.compute("multiply", {words, node.numbers(1)}), node.numbers(4)});
  if (graph.is_constant(real)) graph.quantised_constants[real.tensor] = {words, {.bits = 32}, 0};
  return Edge{real, {}};
}

void read_integer_product(Context& node) {
  const bool conv = node.op == "ConvInteger";
  const auto centred = [&](std::size_t input, Count axis) {
    return dequantised(
        node.graph, node.edge(input),
        scaling_of(node, node.edge(input), std::nullopt, input + 2, axis, node.edge(input).type));
  };
  const View result =
      run_plain(node, conv ? "Conv" : "MatMul", {centred(0, -2), centred(1, conv ? 0 : -1)}).view;
  node.graph.tensor(result).holds_accumulators = true;
  node.graph.tensor(result).quantisation = Quantisation{.bits = 32};
  node.outputs.push_back({result, {'i', 4}, true});
}

void read_dynamic_quantise(Context& node) {
  GraphBuilder& graph = node.graph;
  const View input = node.numbers(0);
  const auto extreme = [&](Stencil::Combine combine, std::string_view function) {
    // Row by row and then across, so that no reduction is larger than a scratchpad.
    View view = input;
    for (auto axis = std::ssize(input.shape) - 1; axis >= 0; --axis)
      view = input.shape[axis] > 1 ? reduce(graph, view, combine, {axis}) : view;
    return graph.reshaped(graph.compute(function, {view, 0.0}), {});
  };
  const View low = extreme(Stencil::Combine::min, "min");
  const View scale = graph.compute(
      "divide_float",
      {graph.compute("subtract", {extreme(Stencil::Combine::max, "max"), low}), 255.0});
  const View zero = graph.compute(
      "round", {graph.compute("negate", {graph.compute("divide_float", {low, scale})})});
  node.outputs = {quantised(graph, input, {scale, zero, {'u', 1}}), {scale, {}}, {zero, {'u', 1}}};
}

void read_concat(Context& node) {
  std::vector<std::optional<Edge>> inputs;
  for (std::size_t first = 2; first < node.input_count(); first += 3)
    inputs.emplace_back(operand(node, first));
  give_quantised(node, run_plain(node, "Concat", inputs), 0, node.edge(2).type);
}

}  // namespace

void add_quantised_operators(Operators& operators) {
  operators["QuantizeLinear"] = {
      folded, [](Context& node) {
        const ElementType type = element_type(static_cast<int>(node.integer("output_dtype", 0)))
                                     .value_or(ElementType{'u', 1});
        node.outputs.push_back(
            quantised(node.graph, node.numbers(0),
                      scaling_of(node, node.edge(0), 1, 2, node.integer("axis", 1), type)));
      }};
  operators["DequantizeLinear"] = {
      for_free,
      [](Context& node) { node.outputs.push_back(operand(node, 0, node.integer("axis", 1))); }};
  operators["DynamicQuantizeLinear"] = {on_vector_unit, read_dynamic_quantise};
  for (const std::string_view name : {"ConvInteger", "MatMulInteger"})
    operators[name] = {on_array, read_integer_product};
  operators["QLinearConv"] = {
      on_array, [](Context& node) {
        give_quantised(
            node,
            run_plain(node, "Conv", {operand(node, 0), operand(node, 3, 0), bias_of(node, 8)}), 6,
            node.edge(0).type);
      }};
  operators["QLinearMatMul"] = {
      on_array, [](Context& node) {
        give_quantised(node,
                       run_plain(node, "MatMul", {operand(node, 0, -2), operand(node, 3, -1)}), 6,
                       node.edge(0).type);
      }};
  operators["QGemm"] = {
      on_array, [](Context& node) {
        const Edge weights = operand(node, 3, node.integer("transB", 0) != 0 ? 0 : 1);
        give_quantised(node, run_plain(node, "Gemm", {operand(node, 0), weights, bias_of(node, 6)}),
                       7, node.edge(0).type);
      }};
  operators["QLinearConcat"] = {on_vector_unit, read_concat};
  constexpr std::size_t prefix = std::string_view("QLinear").size();
  for (const std::string_view name : {"QLinearAdd", "QLinearMul"}) {
    operators[name] = {
        on_vector_unit, [](Context& node) {
          give_quantised(
              node, run_plain(node, node.op.substr(prefix), {operand(node, 0), operand(node, 3)}),
              6, node.edge(0).type);
        }};
  }
  for (const std::string_view name : {"QLinearSigmoid", "QLinearLeakyRelu", "QLinearSoftmax",
                                      "QLinearAveragePool", "QLinearGlobalAveragePool"}) {
    operators[name] = {on_vector_unit, [](Context& node) {
                         if (node.integer("channels_last", 0) != 0)
                           throw InputError("`channels_last` is not supported");
                         give_quantised(node,
                                        run_plain(node, node.op.substr(prefix), {operand(node, 0)}),
                                        3, node.edge(0).type);
                       }};
  }
}

}  // namespace systolab::onnx_import
