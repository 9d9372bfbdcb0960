#include "sim/workload/onnx/operators.h"

namespace systolab::onnx_import {
namespace {

constexpr ElementType boolean{'b', 1};

// Before opset 7, `axis` said where the second operand's axes lie among the first's.
View second_operand(Context& node, std::size_t input) {
  View view = node.numbers(input);
  const bool by_channel = node.op == "PRelu" && node.graph.opset < 7 && view.shape.size() == 1;
  if (!by_channel && (node.attribute("axis") == nullptr || node.integer("broadcast", 0) == 0))
    return view;
  const std::size_t rank = node.edge(0).view.shape.size();
  Shape shape = view.shape;
  shape.resize(rank - axis_of(node.integer("axis", rank > 1 ? 1 : 0), rank), 1);
  return node.graph.reshaped(view, shape);
}

// The function of the first two inputs, and of that and each further one.
View combine(Context& node, std::string_view function) {
  View result = node.numbers(0);
  for (std::size_t input = 1; input < node.input_count(); ++input)
    result = node.graph.compute(function, {result, second_operand(node, input)});
  return result;
}

View clipped(GraphBuilder& graph, const View& input, Clamp range) {
  return graph.is_constant(input) ? graph.compute("clip", {input, range.low, range.high})
                                  : clamp(graph, input, range);
}

void read_clip(Context& node) {
  const Clamp none;
  View result = node.numbers(0);
  Clamp range{node.number("min", none.low), node.number("max", none.high)};
  for (const std::size_t input : {1, 2}) {
    if (!node.has(input)) continue;
    const Values limit = node.graph.values_of(node.edge(input).view);
    if (limit) (input == 1 ? range.low : range.high) = limit()[0];
    if (!limit)
      result = node.graph.compute(input == 1 ? "max" : "min", {result, node.numbers(input)});
  }
  node.give(clipped(node.graph, result, range));
}

void cast(Context& node, ElementType to) {
  const ElementType from = node.edge(0).type;
  if (to == from) return node.give_moved(node.edge(0).view);
  View view = node.numbers(0);
  // Masks arrive as integers that are 0 or 1 already, but nothing says so.
  if (to == boolean) view = node.graph.compute("not", {node.graph.compute("not", {view})});
  if (from.kind == 'f' && (to.kind == 'i' || to.kind == 'u'))
    view = node.graph.compute("truncate", {view});
  node.outputs.push_back({view, to});
}

void add_arithmetic(Operators& operators) {
  using Pair = std::pair<std::string_view, std::string_view>;
  for (const Pair& entry : {Pair{"Add", "add"},
                            {"Sum", "add"},
                            {"Sub", "subtract"},
                            {"Mul", "multiply"},
                            {"Pow", "power"},
                            {"Min", "min"},
                            {"Max", "max"},
                            {"PRelu", "leaky_relu"}}) {
    operators[entry.first] = {on_vector_unit,
                              [entry](Context& node) { node.give(combine(node, entry.second)); }};
  }
  for (const Pair& entry : {Pair{"Equal", "equal"},
                            {"Less", "less"},
                            {"LessOrEqual", "less_equal"},
                            {"Greater", "greater"},
                            {"GreaterOrEqual", "greater_equal"},
                            {"And", "and"},
                            {"Or", "or"}}) {
    operators[entry.first] = {on_vector_unit, [entry](Context& node) {
                                node.outputs.push_back({combine(node, entry.second), boolean});
                              }};
  }
  operators["Div"] = {on_vector_unit, [](Context& node) {
                        const View quotient = combine(node, "divide");
                        node.give(node.edge(0).type.kind == 'f'
                                      ? quotient
                                      : node.graph.compute("truncate", {quotient}));
                      }};
  operators["Mod"] = {
      on_vector_unit, [](Context& node) {
        node.give(combine(node, node.integer("fmod", 0) != 0 ? "remainder" : "modulo"));
      }};
  operators["Mean"] = {
      on_vector_unit, [](Context& node) {
        node.give(node.graph.compute(
            "divide", {combine(node, "add"), static_cast<double>(node.input_count())}));
      }};
  operators["Where"] = {
      on_vector_unit, [](Context& node) {
        node.outputs.push_back(
            {node.graph.compute("where", {node.numbers(0), node.numbers(1), node.numbers(2)}),
             node.edge(1).type});
      }};
}

void add_functions(Operators& operators) {
  using Pair = std::pair<std::string_view, std::string_view>;
  for (const Pair& entry : {Pair{"Neg", "negate"},
                            {"Abs", "abs"},
                            {"Sign", "sign"},
                            {"Floor", "floor"},
                            {"Ceil", "ceil"},
                            {"Round", "round"},
                            {"Reciprocal", "reciprocal"},
                            {"Sqrt", "sqrt"},
                            {"Exp", "exp"},
                            {"Log", "log"},
                            {"Sin", "sin"},
                            {"Cos", "cos"},
                            {"Erf", "erf"},
                            {"Sigmoid", "sigmoid"},
                            {"Tanh", "tanh"},
                            {"Softplus", "softplus"},
                            {"Softsign", "softsign"},
                            {"HardSwish", "hard_swish"},
                            {"Not", "not"}}) {
    operators[entry.first] = {on_vector_unit, [entry](Context& node) {
                                node.give(node.graph.compute(entry.second, {node.numbers(0)}));
                              }};
  }
  const auto add = [&](std::string_view name, auto make) {
    operators[name] = {on_vector_unit,
                       [make](Context& node) { node.give(make(node, node.numbers(0))); }};
  };
  add("LeakyRelu", [](Context& node, const View& x) {
    return node.graph.compute("leaky_relu", {x, node.number("alpha", 0.01)});
  });
  add("Elu", [](Context& node, const View& x) {
    return node.graph.compute("elu", {x, node.number("alpha", 1), 1.0});
  });
  add("Selu", [](Context& node, const View& x) {
    return node.graph.compute("elu", {x, node.number("alpha", 1.6732632423543772),
                                      node.number("gamma", 1.0507009873554805)});
  });
  add("HardSigmoid", [](Context& node, const View& x) {
    return node.graph.compute("hard_sigmoid",
                              {x, node.number("alpha", 0.2), node.number("beta", 0.5)});
  });
  add("Gelu", [](Context& node, const View& x) {
    return activate(node.graph, node.text("approximate", "none") == "tanh" ? "gelu_tanh" : "gelu",
                    x);
  });
  add("Mish", [](Context& node, const View& x) { return activate(node.graph, "mish", x); });
  operators["IsNaN"] = {
      on_vector_unit, [](Context& node) {
        node.outputs.push_back({node.graph.compute("is_nan", {node.numbers(0)}), boolean});
      }};
}

}  // namespace

void add_elementwise_operators(Operators& operators) {
  add_arithmetic(operators);
  add_functions(operators);
  operators["Relu"] = {folded,
                       [](Context& node) { node.give(clipped(node.graph, node.numbers(0), {0})); }};
  operators["Clip"] = {folded, read_clip};
  operators["CastLike"] = {for_free, [](Context& node) { cast(node, node.edge(1).type); }};
  operators["Cast"] = {for_free, [](Context& node) {
                         const std::optional<ElementType> to =
                             element_type(static_cast<int>(node.integer("to", 1)));
                         if (!to) throw InputError("it casts to a type that is not supported");
                         cast(node, *to);
                       }};
}

}  // namespace systolab::onnx_import
