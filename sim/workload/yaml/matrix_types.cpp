// The layer types that run on the array.
#include "sim/workload/layers/attention.h"
#include "sim/workload/layers/movement.h"
#include "sim/workload/layers/recurrent.h"
#include "sim/workload/yaml/kernel.h"
#include "sim/workload/yaml/layer_types.h"

namespace systolab {
namespace {

// `bias` is numbers, or says whether there is one. A layer with `weights` has one only if it is
// given.
Epilogue read_bias(LayerEntry& entry, std::string_view key, Count filters, bool has_weights) {
  const Node* bias = entry.node.find(key);
  if (bias == nullptr) return {!has_weights && entry.flag("bias", true)};
  if (bias->is_scalar() && !bias->text.ends_with(".npy")) return {bias->as_bool()};
  return {true, entry.values(key, {filters}, "(filters,)")};
}

Epilogue read_epilogue(LayerEntry& entry, Count filters) {
  Epilogue epilogue = read_bias(entry, "bias", filters, entry.node.find("weights") != nullptr);
  if (const Node* scale = entry.node.find("scale"))
    epilogue.multiplier = static_cast<float>(scale->as_number(1e-30, 1e4));
  if (const Node* density = entry.node.find("density")) {
    density->allow_only({"input", "weight", "blocks"});
    const auto share = [&](const char* key) {
      return density->find(key) ? std::optional(density->at(key).as_number(0, 1)) : std::nullopt;
    };
    entry.builder.layer().density = {share("input"), share("weight"), share("blocks")};
  }
  return epilogue;
}

// A layer with weights and no requantisation stores its accumulators whole.
View stored(LayerEntry& entry, View result) {
  entry.builder.tensor(result).holds_accumulators =
      entry.node.find("weights") && !entry.node.find("scale");
  return result;
}

View read_conv(LayerEntry& entry) {
  const View input = entry.input();
  const Kernel kernel = read_kernel(entry.node, input, false);
  const Count channels = input.shape[1];
  const bool depthwise = entry.builder.layer().type == "depthwise";
  const Count groups = depthwise ? channels : entry.size("groups", 1);
  const Count filters = depthwise ? entry.size("filters", channels) : entry.size("filters");
  if (channels % groups != 0 || filters % groups != 0) {
    entry.node.at(depthwise ? "filters" : "groups")
        .fail("{} groups do not divide {} channels and {} filters; use a number that divides both",
              groups, channels, filters);
  }
  const bool transposed = entry.builder.layer().type == "conv_transpose";
  Shape shape = transposed ? Shape{channels, filters / groups} : Shape{filters, channels / groups};
  for (std::size_t axis = 0; axis < kernel.size(); ++axis) {
    shape.push_back(kernel[axis].size);
    try {
      if (!transposed) kernel[axis].outputs(input.shape[axis + 2]);
    } catch (const InputError& error) {
      entry.node.at("kernel").fail("{}", error.what());
    }
  }
  const View weights = entry.parameter("weights", shape,
                                       transposed ? "(channels, filters / groups, kernel...)"
                                                  : "(filters, channels / groups, kernel...)");
  const Epilogue epilogue = read_epilogue(entry, filters);
  if (!transposed)
    return stored(entry, convolution(entry.builder, input, weights, kernel, groups, epilogue));

  Kernel cropped = kernel;
  if (const Node* extra = entry.node.find("output_padding")) {
    const Shape sizes = per_axis(*extra, kernel.size(), 0);
    for (std::size_t axis = 0; axis < kernel.size(); ++axis) cropped[axis].pad_after -= sizes[axis];
  }
  std::optional<View> bias;
  if (epilogue.has_bias)
    bias = entry.builder.constant(entry.node.where() + ".bias", {filters}, epilogue.bias);
  return stored(entry,
                transposed_convolution(entry.builder, input, weights, cropped, groups, bias));
}

// An image is flattened, channels first. A `k` that fits the layer before is a check on it.
View gemm_input(LayerEntry& entry) {
  const Node& node = entry.node;
  if (node.find("m") || (node.find("k") && entry.inputs.empty() && !node.find("input"))) {
    if (const Node* own = node.find("input"))
      own->fail("`m` and `k` give the input's shape too; keep one or the other");
    Shape shape{entry.size("m", 1), entry.size("k")};
    if (node.find("groups")) shape.insert(shape.begin(), entry.size("groups"));
    return entry.new_input(shape, -1);
  }
  if (entry.inputs.empty() && !node.find("input"))
    node.fail("the first layer needs a shape of its own; give `m` and `k`");
  View input = entry.input();
  if (entry.builder.channel_axis(input) == 1 && input.shape.size() > 2) {
    input =
        reshape(entry.builder, input, {input.shape[0], elements_of(input.shape) / input.shape[0]});
  }
  if (entry.size("k", input.shape.back()) != input.shape.back()) {
    node.at("k").fail(
        "the layer before gives {} values a row; remove `k`, or add `m` for a layer with an input "
        "of its own",
        input.shape.back());
  }
  return input;
}

View read_gemm(LayerEntry& entry) {
  const View input = gemm_input(entry);
  const Count n = entry.size(entry.node.find("outputs") ? "outputs" : "n");
  Shape shape{input.shape.back(), n};
  if (entry.node.find("groups")) shape.insert(shape.begin(), entry.size("groups"));
  const View weights =
      entry.parameter("weights", shape, shape.size() == 2 ? "(k, n)" : "(groups, k, n)");
  return stored(entry, matmul(entry.builder, input, weights,
                              read_epilogue(entry, entry.size("groups", 1) * n)));
}

View read_matmul(LayerEntry& entry) {
  if (entry.inputs.size() != 2) entry.node.fail("name its two operands, as in `from: [a, b]`");
  View right = entry.inputs[1];
  if (entry.flag("transpose", false) && right.shape.size() >= 2) {
    std::swap(right.shape.back(), right.shape.end()[-2]);
    std::swap(right.strides.back(), right.strides.end()[-2]);
  }
  Epilogue epilogue;
  if (entry.node.find("scale")) epilogue.multiplier = static_cast<float>(entry.number("scale", 1));
  return matmul(entry.builder, entry.inputs[0], right, epilogue);
}

View tokens_of(const LayerEntry& entry, const View& input) {
  if (input.shape.size() != 2) {
    entry.node.fail(
        "its input has shape {}; it needs (tokens, features), as `input: {{tokens, features}}` or "
        "a `to_tokens` layer gives",
        shape_text(input.shape));
  }
  return input;
}

View read_recurrent(LayerEntry& entry) {
  const View input = tokens_of(entry, entry.input());
  const Count steps = input.shape[0];
  const Count hidden = entry.size("hidden");
  const std::string& type = entry.builder.layer().type;
  Recurrent layer;
  layer.cell = type == "lstm"  ? Recurrent::Cell::lstm
               : type == "gru" ? Recurrent::Cell::gru
                               : Recurrent::Cell::rnn;
  if (const Node* direction = entry.node.find("direction")) {
    layer.direction = static_cast<Recurrent::Direction>(
        direction->as_choice({"forward", "reverse", "bidirectional"}));
  }
  const Count directions = layer.directions();
  const Count rows = layer.gates() * hidden;
  layer.weights = entry.parameter("weights", {directions, rows, input.shape[1]},
                                  "(directions, gates x hidden, features)");
  layer.recurrent_weights = entry.parameter("recurrent_weights", {directions, rows, hidden},
                                            "(directions, gates x hidden, hidden)");
  const Epilogue bias =
      read_bias(entry, "bias", directions * 2 * rows, entry.node.find("weights") != nullptr);
  layer.has_bias = bias.has_bias;
  layer.bias = bias.bias;
  const RecurrentResults results =
      recurrent(entry.builder, reshape(entry.builder, input, {steps, 1, input.shape[1]}), layer);
  if (entry.flag("last", false))
    return reshape(entry.builder, results.last_hidden, {1, directions * hidden});
  return reshape(entry.builder, results.sequence, {steps, directions * hidden});
}

View read_attention(LayerEntry& entry) {
  const bool cross = entry.inputs.size() == 2 && !entry.node.find("input");
  const View queries = tokens_of(entry, cross ? entry.inputs[0] : entry.input());
  Attention layer;
  layer.heads = entry.size("heads");
  layer.kv_heads = entry.size("kv_heads", layer.heads);
  if (!entry.node.find("head_size") && queries.shape[1] % layer.heads != 0) {
    entry.node.at("heads").fail(
        "{} heads do not divide {} features; change one, or give `head_size`", layer.heads,
        queries.shape[1]);
  }
  layer.head_size = entry.size("head_size", queries.shape[1] / layer.heads);
  layer.causal = entry.flag("causal", false);
  if (const Node* cached = entry.node.find("cached")) {
    layer.cached = cached->as_integer(0, LayerEntry::largest);
    layer.keeps_cache = true;
  }
  if (const Node* precision = entry.node.find("kv_precision");
      precision && precision->text != "auto") {
    layer.kv_precision = precision->as_enum(precision_names);
  }
  layer.projection = [&](const std::string& part, Count inputs, Count outputs) {
    const std::string key = part + "_weights";
    return std::pair{entry.parameter(key, {inputs, outputs}, "(inputs, outputs)"),
                     read_bias(entry, part + "_bias", outputs, entry.node.find(key) != nullptr)};
  };
  return attention(entry.builder, queries, cross ? tokens_of(entry, entry.inputs[1]) : queries,
                   layer);
}

}  // namespace

std::vector<LayerType> matrix_layer_types() {
  const Names gemm{"m", "k", "n", "outputs", "groups", "weights", "bias", "scale", "density"};
  const Names recurrent{"hidden", "direction", "last", "weights", "recurrent_weights", "bias"};
  return {
      {"gemm", gemm, "Inputs (m, k) times weights (k, n); with `groups`, that many such products.",
       read_gemm},
      {"fc", gemm, "A fully connected layer: `gemm` under another name.", read_gemm},
      {"matmul",
       {"transpose", "scale"},
       "The product of two layers' outputs, stacked as in NumPy.",
       read_matmul},
      {"conv",
       {"filters", "kernel", "stride", "padding", "dilation", "groups", "weights", "bias", "scale",
        "density"},
       "Convolution in 1, 2 or 3 dimensions.",
       read_conv},
      {"depthwise",
       {"filters", "kernel", "stride", "padding", "dilation", "weights", "bias", "scale",
        "density"},
       "Convolution with a group for each channel.",
       read_conv},
      {"conv_transpose",
       {"filters", "kernel", "stride", "padding", "output_padding", "dilation", "groups", "weights",
        "bias", "density"},
       "Transposed convolution.",
       read_conv},
      {"rnn", recurrent, "A plain recurrent layer with tanh.", read_recurrent},
      {"gru", recurrent, "A gated recurrent unit.", read_recurrent},
      {"lstm", recurrent, "A long short-term memory.", read_recurrent},
      {"attention",
       {"heads", "kv_heads", "head_size", "causal", "cached", "kv_precision", "bias", "q_weights",
        "k_weights", "v_weights", "out_weights", "q_bias", "k_bias", "v_bias", "out_bias"},
       "Attention with its four projections; `from: [queries, memory]` makes it cross attention.",
       read_attention},
  };
}

}  // namespace systolab
