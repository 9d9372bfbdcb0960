// The layer types that run on the vector unit, or cost nothing.
#include "sim/workload/layers/elementwise.h"
#include "sim/workload/layers/movement.h"
#include "sim/workload/layers/reduction.h"
#include "sim/workload/layers/resize.h"
#include "sim/workload/yaml/kernel.h"
#include "sim/workload/yaml/layer_types.h"

namespace systolab {
namespace {

using Combine = Stencil::Combine;

const std::string& type_of(const LayerEntry& entry) { return entry.builder.layer().type; }
Count last_axis(const View& view) { return std::ssize(view.shape) - 1; }

Count read_axis(const LayerEntry& entry, const View& input, Count otherwise) {
  const Node* axis = entry.node.find("axis");
  return axis ? axis_of(axis->as_integer(-std::ssize(input.shape), last_axis(input)),
                        input.shape.size())
              : otherwise;
}

Shape read_list(const Node& node, Count least) {
  Shape numbers;
  for (const Node& item : node.as_list())
    numbers.push_back(item.as_integer(least, LayerEntry::largest));
  return numbers;
}

View read_pool(LayerEntry& entry) {
  const View input = entry.input();
  const Combine combine =
      type_of(entry).find("max") != std::string::npos ? Combine::max : Combine::mean;
  if (type_of(entry).starts_with("global")) return global_pool(entry.builder, input, combine);
  return pool(entry.builder, input,
              {combine, read_kernel(entry.node, input, true), entry.flag("round_up", false),
               entry.flag("count_padding", false)});
}

View read_batch_norm(LayerEntry& entry) {
  const View input = entry.input();
  const int axis = entry.builder.channel_axis(input);
  Shape shape(input.shape.size() - axis, 1);
  shape[0] = input.shape[axis];
  const auto by_channel = [&](std::string_view key) {
    return reshape(entry.builder, entry.parameter(key, {shape[0]}, "(channels,)"), shape);
  };
  return apply(entry.builder, "multiply_add", {input, by_channel("weights"), by_channel("bias")});
}

View read_layer_norm(LayerEntry& entry) {
  const View input = entry.input();
  const Normalise function{entry.number("epsilon", 1e-5), type_of(entry) == "layer_norm"};
  std::vector<View> affine{entry.parameter("weights", {input.shape.back()}, "(features,)")};
  if (function.centres)
    affine.push_back(entry.parameter("bias", {input.shape.back()}, "(features,)"));
  return along_rows(entry.builder, input, function, {last_axis(input)}, affine);
}

View read_lrn(LayerEntry& entry) {
  return local_response_norm(
      entry.builder, entry.input(), entry.size("size", 5),
      {entry.number("alpha", 1e-4), entry.number("beta", 0.75), entry.number("bias", 1)});
}

View read_softmax(LayerEntry& entry) {
  const View input = entry.input();
  return along_rows(entry.builder, input, Softmax{},
                    {read_axis(entry, input, entry.builder.channel_axis(input))});
}

View read_arithmetic(LayerEntry& entry) {
  if (entry.inputs.size() < 2) entry.node.fail("name at least two layers, as in `from: [a, b]`");
  View result = entry.inputs[0];
  for (std::size_t i = 1; i < entry.inputs.size(); ++i)
    result = apply(entry.builder, type_of(entry), {result, entry.inputs[i]});
  return result;
}

View read_concat(LayerEntry& entry) {
  if (entry.inputs.size() < 2) entry.node.fail("name at least two layers, as in `from: [a, b]`");
  return concat(entry.builder, entry.inputs,
                read_axis(entry, entry.inputs[0], entry.builder.channel_axis(entry.inputs[0])));
}

View read_resize(LayerEntry& entry) {
  const View input = entry.input();
  if (input.shape.size() < 3)
    entry.node.fail("its input has shape {}, which is not an image", shape_text(input.shape));
  const bool by_size = entry.node.find("size") != nullptr;
  const Shape given =
      per_axis(entry.node.at(by_size ? "size" : "factor"), input.shape.size() - 2, 1);
  Resizing resizing;
  resizing.shape = input.shape;
  for (std::size_t axis = 0; axis < given.size(); ++axis)
    resizing.shape[axis + 2] = given[axis] * (by_size ? 1 : input.shape[axis + 2]);
  if (const Node* mode = entry.node.find("mode"))
    resizing.mode = mode->as_choice({"nearest", "linear"}) == 0 ? "nearest" : "linear";
  return resize(entry.builder, input, resizing);
}

View read_embedding(LayerEntry& entry) {
  const View indices =
      entry.node.find("tokens") ? entry.new_input({entry.size("tokens")}, -1) : entry.input();
  return embedding(entry.builder,
                   entry.parameter("weights", {entry.size("vocabulary"), entry.size("features")},
                                   "(vocabulary, features)"),
                   indices);
}

View read_reshape(LayerEntry& entry) {
  const View input = entry.input();
  const Node& given = entry.node.at("shape");
  if (given.is_list()) return reshape(entry.builder, input, read_list(given, 1));
  given.allow_only({"height", "width", "channels"});
  const LayerEntry sizes{entry.builder, given, {}};
  return reshape(entry.builder, input,
                 {1, sizes.size("channels"), sizes.size("height"), sizes.size("width")});
}

// An image that lies channels last is a list of tokens already.
View read_to_tokens(LayerEntry& entry) {
  const View input = entry.input();
  if (input.shape.size() < 3)
    entry.node.fail("its input has shape {}, which is not an image", shape_text(input.shape));
  return permute(
      reshape(entry.builder, input, {input.shape[1], elements_of(input.shape) / input.shape[1]}),
      {1, 0});
}

View read_slice(LayerEntry& entry) {
  const View input = entry.input();
  const Count axis = read_axis(entry, input, 0);
  const Count size = input.shape[axis];
  const Node* start = entry.node.find("first");
  const Count first = start ? axis_of(start->as_integer(-size, size - 1), size) : 0;
  return slice(input, axis, first, entry.node.at("count").as_integer(1, size - first));
}

}  // namespace

std::vector<LayerType> vector_layer_types() {
  std::vector<LayerType> types{
      {"max_pool",
       {"kernel", "stride", "padding", "dilation", "round_up"},
       "The largest of each window.",
       read_pool},
      {"avg_pool",
       {"kernel", "stride", "padding", "round_up", "count_padding"},
       "The mean of each window.",
       read_pool},
      {"global_max_pool", {}, "The largest of each channel.", read_pool},
      {"global_avg_pool", {}, "The mean of each channel.", read_pool},
      {"batch_norm",
       {"weights", "bias"},
       "A scale and a shift by channel, folded into the GEMM before it.",
       read_batch_norm},
      {"layer_norm", {"weights", "bias", "epsilon"}, "Normalises the last axis.", read_layer_norm},
      {"rms_norm",
       {"weights", "epsilon"},
       "Divides the last axis by its root mean square.",
       read_layer_norm},
      {"lrn",
       {"size", "alpha", "beta", "bias"},
       "Local response normalisation across channels.",
       read_lrn},
      {"softmax", {"axis"}, "Softmax along the channels or features.", read_softmax},
      {"add", {}, "The sum of the layers in `from`.", read_arithmetic},
      {"subtract", {}, "The first layer in `from` less the others.", read_arithmetic},
      {"multiply", {}, "The element-wise product of the layers in `from`.", read_arithmetic},
      {"concat",
       {"axis"},
       "Joins the layers in `from` along the channels or features.",
       read_concat},
      {"resize",
       {"factor", "size", "mode"},
       "Scales an image, `nearest` or `linear`.",
       read_resize},
      {"channel_shuffle",
       {"groups"},
       "Interleaves the channels of the groups.",
       [](LayerEntry& entry) {
         return shuffle_channels(entry.builder, entry.input(), entry.size("groups"));
       }},
      {"embedding",
       {"tokens", "vocabulary", "features", "weights"},
       "A row of a table for each token.",
       read_embedding},
      {"transpose",
       {"axes"},
       "Reorders the axes, which moves the data.",
       [](LayerEntry& entry) {
         return transpose(entry.builder, entry.input(), read_list(entry.node.at("axes"), 0));
       }},
      {"reshape", {"shape"}, "Another shape for the same elements. Free.", read_reshape},
      {"to_tokens", {}, "An image as (pixels, channels). Free.", read_to_tokens},
      {"slice", {"axis", "first", "count"}, "A range along one axis. Free.", read_slice},
      {"input",
       {},
       "An input of the network, for several layers to read. Free.",
       [](LayerEntry& entry) { return entry.input(); }},
      {"constant",
       {"shape", "weights"},
       "A learnt tensor, such as a position embedding.",
       [](LayerEntry& entry) {
         return entry.parameter("weights", read_list(entry.node.at("shape"), 1), "its `shape`");
       }},
  };
  for (const std::string_view name : activation_names()) {
    if (name == "none") continue;
    types.push_back(
        {name,
         {},
         "An activation; `activation:` on any layer does the same.",
         [](LayerEntry& entry) { return activate(entry.builder, type_of(entry), entry.input()); }});
  }
  return types;
}

}  // namespace systolab
