#include <numeric>

#include "sim/workload/layers/movement.h"
#include "sim/workload/layers/reduction.h"
#include "sim/workload/layers/resize.h"
#include "sim/workload/onnx/operators.h"

namespace systolab::onnx_import {
namespace {

using Indices = std::vector<std::optional<std::vector<Count>>>;

const Shape& shape_of(const Context& node) { return node.edge(0).view.shape; }
void give_reshaped(Context& node, const Shape& shape) {
  node.give_moved(node.graph.reshaped(node.edge(0).view, shape));
}

std::vector<Count> series(Count count, const std::function<Count(Count)>& term) {
  if (count > Count{1} << 24)
    throw InputError("an axis of {} is past the limit of 2^24 for this operator", count);
  std::vector<Count> terms;
  for (Count i = 0; i < count; ++i) terms.push_back(term(i));
  return terms;
}

void read_reshape(Context& node) {
  Shape shape = node.integers("shape", 1);
  const bool zero_copies = !node.flag("allowzero");
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 0 && zero_copies) shape[axis] = shape_of(node).at(axis);
  }
  if (const auto unknown = std::ranges::find(shape, -1); unknown != shape.end()) {
    *unknown = 1;
    *unknown = elements_of(shape_of(node)) / std::max<Count>(1, elements_of(shape));
  }
  give_reshaped(node, shape);
}

void read_flatten(Context& node) {
  const Shape& shape = shape_of(node);
  const Count axis = node.integer("axis", 1);
  const auto split =
      shape.begin() + (axis == std::ssize(shape) ? axis : axis_of(axis, shape.size()));
  give_reshaped(node, {elements_of({shape.begin(), split}), elements_of({split, shape.end()})});
}

void read_squeeze(Context& node) {
  Shape shape = shape_of(node);
  const Shape axes = node.integers("axes", 1);
  for (const Count axis : axes) shape[axis_of(axis, shape.size())] = -1;
  std::erase(shape, axes.empty() ? 1 : -1);
  give_reshaped(node, shape);
}

void read_unsqueeze(Context& node) {
  Shape shape = shape_of(node);
  Shape axes = node.integers("axes", 1);
  for (Count& axis : axes) axis = axis_of(axis, shape.size() + axes.size());
  std::ranges::sort(axes);
  for (const Count axis : axes) shape.insert(shape.begin() + std::min(axis, std::ssize(shape)), 1);
  give_reshaped(node, shape);
}

void read_transpose(Context& node) {
  Shape axes = node.integers("perm");
  if (axes.empty()) std::ranges::reverse(axes = axes_from(0, shape_of(node).size()));
  node.give_moved(transpose(node.graph, node.edge(0).view, axes));
}

void read_slice(Context& node) {
  View view = node.edge(0).view;
  const Shape starts = node.integers("starts", 1);
  const Shape ends = node.integers("ends", 2);
  Shape axes = node.integers("axes", 3);
  Shape steps = node.integers("steps", 4);
  if (axes.empty()) axes = axes_from(0, starts.size());
  steps.resize(starts.size(), 1);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const Count axis = axis_of(axes.at(i), view.shape.size());
    const Count size = view.shape[axis];
    const Count step = std::clamp(steps[i], -size - 1, size + 1);
    if (step == 0) throw InputError("a step is 0");
    const auto place = [&](Count at, Count least) {
      return std::clamp(at < 0 ? at + size : at, least,
                        std::max(least, step > 0 ? size : size - 1));
    };
    const Count first = place(starts[i], 0);
    const Count distance = step > 0 ? place(ends.at(i), 0) - first : first - place(ends.at(i), -1);
    const Count count = size == 0 ? 0 : ceil_div(std::max<Count>(0, distance), std::abs(step));
    if (step > 0 || count <= 1) {
      view = slice(view, axis, first, count, std::abs(step));
      continue;
    }
    Indices indices(view.shape.size());
    indices[axis] = series(count, [&](Count at) { return first + at * step; });
    view = node.graph.picked(view, indices);
  }
  node.give_moved(view);
}

void read_split(Context& node) {
  const View& input = node.edge(0).view;
  const Count axis = axis_of(node.integer("axis", 0), input.shape.size());
  Shape sizes = node.integers("split", 1);
  const Count parts = std::ssize(node.output_names);
  if (node.integer("num_outputs", parts) != parts || (!sizes.empty() && std::ssize(sizes) != parts))
    throw InputError("it has {} outputs, and asks for another number of parts", parts);
  if (sizes.empty()) {
    const Count each = ceil_div(input.shape[axis], parts);
    sizes = series(
        parts, [&](Count i) { return std::clamp<Count>(input.shape[axis] - i * each, 0, each); });
  }
  Count first = 0;
  for (const Count size : sizes) {
    if (size < 0 || size > input.shape[axis] - first)
      throw InputError("the parts {} do not fit an axis of {}", shape_text(sizes),
                       input.shape[axis]);
    node.give_moved(slice(input, axis, std::exchange(first, first + size), size));
  }
}

void read_concat(Context& node) {
  // Words may be joined as they are only if they all mean the same.
  std::vector<View> views;
  bool as_words = node.edge(0).is_words;
  for (std::size_t i = 0; i < node.input_count(); ++i) {
    as_words = as_words && node.graph.tensor(node.edge(i).view).quantisation ==
                               node.graph.tensor(node.edge(0).view).quantisation;
  }
  for (std::size_t i = 0; i < node.input_count(); ++i)
    views.push_back(as_words ? node.edge(i).view : node.numbers(i));
  node.outputs.push_back(
      {node.graph.joined(views, axis_of(node.integer("axis", 1), shape_of(node).size())),
       node.edge(0).type, as_words});
}

void read_tile(Context& node) {
  const Shape repeats = node.integers("repeats", 1);
  Indices indices(shape_of(node).size());
  for (std::size_t axis = 0; axis < indices.size(); ++axis) {
    const Count size = shape_of(node)[axis];
    if (repeats.at(axis) != 1)
      indices[axis] =
          series(elements_of({size, repeats[axis]}), [size](Count at) { return at % size; });
  }
  node.give_moved(node.graph.picked(node.edge(0).view, indices));
}

void read_pad(Context& node) {
  const Shape pads = node.integers("pads", 1);
  Shape axes = node.integers("axes", 3);
  if (axes.empty()) axes = axes_from(0, shape_of(node).size());
  const std::string mode = node.choice("mode", {"constant", "reflect", "edge", "wrap"});
  if (pads.size() != 2 * axes.size())
    throw InputError("it has {} pads, and needs {}", pads.size(), 2 * axes.size());
  Indices indices(shape_of(node).size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Count axis = axis_of(axes[i], indices.size());
    const Count size = shape_of(node)[axis];
    if (pads.at(i) == 0 && pads.at(i + axes.size()) == 0) continue;
    indices[axis] = series(pads[i] + size + pads.at(i + axes.size()), [&](Count output) {
      // A negative pad crops, and what is left is then repeated.
      const Count first = std::max<Count>(0, -pads[i]);
      const Count left = size - first - std::max<Count>(0, -pads[i + axes.size()]);
      const Count at = output - pads[i] - first;
      if (at >= 0 && at < left) return first + at;
      if (mode == "constant" || left <= 0) return IndexMap::padding;
      if (mode == "edge" || left == 1) return first + std::clamp<Count>(at, 0, left - 1);
      if (mode == "wrap") return first + (at % left + left) % left;
      const Count phase = std::abs(at) % (2 * left - 2);
      return first + std::min(phase, 2 * left - 2 - phase);
    });
  }
  double value = node.has(2) ? node.constant(2)[0] : node.number("value", 0);
  if (const auto& quantisation = node.graph.tensor(node.edge(0).view).quantisation;
      quantisation && node.edge(0).is_words) {
    node.graph.scaled_inputs.insert(node.edge(0).view.tensor);
    value = (value - quantisation->offset - quantisation->zeros[0]) * quantisation->scales[0];
  }
  const bool pads_any =
      std::ranges::any_of(indices, [](const auto& list) { return list.has_value(); });
  node.give_moved(pads_any ? node.graph.picked(node.edge(0).view, indices, value)
                           : node.edge(0).view);
}

void read_gather(Context& node) {
  GraphBuilder& graph = node.graph;
  const View& data = node.edge(0).view;
  const View& given = node.edge(1).view;
  const Count axis = axis_of(node.integer("axis", 0), data.shape.size());
  if (graph.is_constant(data) && !graph.is_constant(given) && axis == 0)
    return node.give(embedding(graph, graph.materialise(data), given));

  std::vector<Count> chosen;
  for (const double index : node.constant(1))
    chosen.push_back(axis_of(whole(index), data.shape[axis]));
  Shape shape = data.shape;
  shape.insert(shape.erase(shape.begin() + axis), given.shape.begin(), given.shape.end());
  const bool is_range = !chosen.empty() && std::ranges::adjacent_find(chosen, [](Count a, Count b) {
                                             return b != a + 1;
                                           }) == chosen.end();
  Indices indices(data.shape.size());
  indices[axis] = chosen;
  node.give_moved(graph.reshaped(
      is_range ? slice(data, axis, chosen[0], std::ssize(chosen)) : graph.picked(data, indices),
      shape));
}

void read_resize(Context& node) {
  const Shape& shape = shape_of(node);
  const bool old = node.op == "Upsample" || node.opset < 11;
  Resizing resizing{shape,
                    {},
                    node.choice("mode", {"nearest", "linear", "cubic", "bilinear"}),
                    "asymmetric",
                    std::nullopt};
  if (!old) {
    resizing.coordinates = node.choice("coordinate_transformation_mode",
                                       {"half_pixel", "pytorch_half_pixel", "align_corners",
                                        "asymmetric", "tf_half_pixel_for_nn"});
    resizing.nearest =
        node.choice("nearest_mode", {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"});
    resizing.cubic_a = node.number("cubic_coeff_a", -0.75);
    resizing.excludes_outside = node.flag("exclude_outside");
    node.choice("keep_aspect_ratio_policy", {"stretch"});
    if (node.flag("antialias")) throw InputError("`antialias` is not supported");
  }
  Shape axes = node.integers("axes");
  if (axes.empty()) axes = axes_from(0, shape.size());
  const bool has_sizes = node.has(3);
  const Attribute* listed = node.attribute("scales");
  const std::vector<double> given = listed ? listed->numbers
                                           : node.constant(old         ? 1
                                                           : has_sizes ? 3
                                                                       : 2);
  if (given.size() != axes.size())
    throw InputError("it has {} scales or sizes, and needs {}", given.size(), axes.size());
  if (!has_sizes) resizing.scales.assign(shape.size(), 1);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Count axis = axis_of(axes[i], shape.size());
    if (!has_sizes) resizing.scales[axis] = static_cast<float>(given[i]);
    // In float, 10 x 0.7 is 7. In double it falls just short.
    resizing.shape[axis] =
        whole(has_sizes ? given[i] : resizing.scales[axis] * static_cast<float>(shape[axis]));
    if (resizing.shape[axis] < 1) throw InputError("it leaves nothing of axis {}", axis);
  }
  // As in onnxruntime and PyTorch, a scale too small to change the size changes nothing.
  if (resizing.shape == shape) return node.give_moved(node.edge(0).view);
  if (resizing.mode == "nearest")
    return node.give_moved(resize(node.graph, node.edge(0).view, resizing));
  node.give_wrapped(resize(node.graph, node.numbers(0), resizing));
}

void read_block_move(Context& node) {
  if (shape_of(node).size() != 4)
    throw InputError("its input has shape {}, which is not that of images",
                     shape_text(shape_of(node)));
  const Count side = node.integer("blocksize", 0);
  if (side < 1 || side > 1 << 20) throw InputError("`blocksize` is out of range");
  const Count n = shape_of(node)[0], c = shape_of(node)[1], h = shape_of(node)[2],
              w = shape_of(node)[3];
  const auto move = [&](const Shape& split, const Shape& order, const Shape& result) {
    node.give_moved(node.graph.reshaped(
        transpose(node.graph, node.graph.reshaped(node.edge(0).view, split), order), result));
  };
  if (node.op == "SpaceToDepth")
    return move({n, c, h / side, side, w / side, side}, {0, 3, 5, 1, 2, 4},
                {n, c * side * side, h / side, w / side});
  const Shape result{n, c / side / side, h * side, w * side};
  if (node.choice("mode", {"DCR", "CRD"}) == "DCR")
    return move({n, side, side, result[1], h, w}, {0, 3, 4, 1, 5, 2}, result);
  move({n, result[1], side, side, h, w}, {0, 1, 4, 2, 5, 3}, result);
}

void read_dropout(Context& node) {
  if ((node.has(2) && node.constant(2)[0] != 0) || node.integer("is_test", 1) == 0)
    throw InputError("it is in training mode; export the model for inference");
  node.give_moved(node.edge(0).view);
  node.outputs.push_back({broadcast(node.graph.number_list({}, {1}), shape_of(node)), boolean});
}

}  // namespace

void add_movement_operators(Operators& operators) {
  operators["Identity"] = {for_free, [](Context& node) { node.give_moved(node.edge(0).view); }};
  operators["Expand"] = {
      for_free, [](Context& node) {
        node.give_moved(broadcast(node.edge(0).view,
                                  broadcast_shape(shape_of(node), node.integers("shape", 1))));
      }};
  operators["Dropout"] = {for_free, read_dropout, {{"ratio", "seed"}, {1}}};
  operators["Reshape"] = {for_free, read_reshape};
  operators["Flatten"] = {for_free, read_flatten};
  operators["Squeeze"] = {for_free, read_squeeze};
  operators["Unsqueeze"] = {for_free, read_unsqueeze};
  operators["Slice"] = {for_free, read_slice};
  operators["Split"] = {for_free, read_split};
  operators["Transpose"] = {on_vector_unit, read_transpose};
  operators["Concat"] = {on_vector_unit, read_concat};
  operators["Tile"] = {on_vector_unit, read_tile};
  operators["Pad"] = {on_vector_unit, read_pad};
  operators["Gather"] = {on_vector_unit, read_gather};
  // The region, and the value outside it, are for `tf_crop_and_resize` only.
  operators["Resize"] = {on_vector_unit, read_resize, {{"extrapolation_value"}, {1}}};
  operators["Upsample"] = {on_vector_unit, read_resize};
  for (const std::string_view name : {"DepthToSpace", "SpaceToDepth"})
    operators[name] = {on_vector_unit, read_block_move};
}

}  // namespace systolab::onnx_import
