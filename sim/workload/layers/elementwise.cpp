#include "sim/workload/layers/elementwise.h"

#include <numbers>

#include "sim/workload/layers/vector_op.h"

namespace systolab {
namespace {

View add_elementwise(Builder& builder, const std::vector<View>& views, Elementwise function,
                     Clamp range, const std::optional<View>& into) {
  Shape shape = into ? into->shape : Shape{};
  for (const View& view : views) shape = broadcast_shape(shape, view.shape);
  int channel_axis = static_cast<int>(shape.size()) - 1;
  std::vector<VectorInput> inputs;
  inputs.reserve(views.size());
  for (const View& view : views) inputs.push_back(aligned_input(view, shape));
  const auto full = std::ranges::find(views, shape, &View::shape);
  if (full != views.end()) channel_axis = builder.channel_axis(*full);
  View result = into ? *into : builder.activation(shape, channel_axis);
  add_vector_op(builder, std::move(function), inputs, result, channel_axis, range);
  return result;
}

}  // namespace

View apply(Builder& builder, std::string_view function, const std::vector<Argument>& arguments,
           const std::optional<View>& into) {
  // Activations come first, so that a bias may be written on either side of a GEMM's result.
  std::vector<View> views;
  Elementwise::Instruction step{&scalar_function(function)};
  for (const bool constants : {false, true}) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const View* view = std::get_if<View>(&arguments[i]);
      if (view == nullptr || builder.is_constant(*view) != constants) continue;
      step.arguments[i] = static_cast<int>(views.size());
      views.push_back(*view);
    }
  }
  Elementwise program;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const double* number = std::get_if<double>(&arguments[i]);
    if (number == nullptr) continue;
    step.arguments[i] = static_cast<int>(views.size() + program.instructions.size());
    program.instructions.push_back({nullptr, {}, *number});
  }
  program.instructions.push_back(step);
  return add_elementwise(builder, views, std::move(program), {}, into);
}

View clamp(Builder& builder, const View& input, Clamp range) {
  return add_elementwise(builder, {input}, {}, range, std::nullopt);
}

View quantise(Builder& builder, const View& input, const Quantisation& quantisation) {
  if (builder.tensor(input).quantisation == quantisation) return input;
  View result = clamp(builder, input, {});
  builder.tensor(result).quantisation = quantisation;
  return result;
}

const Names& activation_names() {
  static const Names names{"none",    "relu",       "relu6",    "leaky_relu", "step",
                           "sigmoid", "tanh",       "gelu",     "gelu_tanh",  "silu",
                           "mish",    "hard_swish", "softplus", "softsign"};
  return names;
}

View activate(Builder& builder, std::string_view name, const View& input) {
  const auto call = [&](std::string_view function, const std::vector<Argument>& arguments) {
    return apply(builder, function, arguments);
  };
  if (name == "none") return input;
  if (name == "relu") return clamp(builder, input, {0});
  if (name == "relu6") return clamp(builder, input, {0, 6});
  if (name == "leaky_relu") return call(name, {input, 0.2});
  if (name == "gelu") return call("multiply", {input, call("normal_cdf", {input})});
  if (name == "silu") return call("multiply", {input, call("sigmoid", {input})});
  if (name == "mish") return call("multiply", {input, call("tanh", {call("softplus", {input})})});
  if (name == "gelu_tanh") {  // Hendrycks and Gimpel's approximation
    const View cubic = call("multiply_add", {call("power", {input, 3.0}), 0.044715, input});
    const View curve = call("tanh", {call("multiply", {cubic, std::sqrt(2 / std::numbers::pi)})});
    return call("multiply", {input, call("multiply_add", {curve, 0.5, 0.5})});
  }
  return call(name, {input});
}

}  // namespace systolab
