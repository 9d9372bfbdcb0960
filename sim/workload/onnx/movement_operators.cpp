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
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 0 && node.integer("allowzero", 0) == 0)
      shape[axis] = shape_of(node).at(axis);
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
  if (sizes.empty()) {
    const Count each = ceil_div(input.shape[axis], static_cast<Count>(node.wanted_outputs));
    sizes = series(static_cast<Count>(node.wanted_outputs), [&](Count i) {
      return std::clamp<Count>(input.shape[axis] - i * each, 0, each);
    });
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
  const std::string mode = node.text("mode", "constant");
  Indices indices(shape_of(node).size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Count axis = axis_of(axes[i], indices.size());
    const Count size = shape_of(node)[axis];
    if (pads.at(i) == 0 && pads.at(i + axes.size()) == 0) continue;
    indices[axis] = series(pads[i] + size + pads.at(i + axes.size()), [&](Count output) {
      const Count at = output - pads[i];
      if ((at >= 0 && at < size) || mode == "constant" || size == 0)
        return at >= 0 && at < size ? at : Reach::padding;
      if (mode == "edge" || size == 1) return std::clamp<Count>(at, 0, size - 1);
      if (mode == "wrap") return (at % size + size) % size;
      const Count phase = std::abs(at) % (2 * size - 2);
      return std::min(phase, 2 * size - 2 - phase);
    });
  }
  double value = node.has(2) ? node.constant(2)[0] : node.number("value", 0);
  if (const auto& quantisation = node.graph.tensor(node.edge(0).view).quantisation;
      quantisation && node.edge(0).is_words) {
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
  const bool old = node.op == "Upsample" || node.graph.opset < 11;
  Resizing resizing{shape,
                    {},
                    node.text("mode", "nearest"),
                    old ? "asymmetric" : node.text("coordinate_transformation_mode", "half_pixel"),
                    old ? "floor" : node.text("nearest_mode", "round_prefer_floor"),
                    node.number("cubic_coeff_a", -0.75),
                    node.integer("exclude_outside", 0) != 0};
  if (node.integer("antialias", 0) != 0 ||
      node.text("keep_aspect_ratio_policy", "stretch") != "stretch")
    throw InputError("`antialias` and `keep_aspect_ratio_policy` are not supported");
  Shape axes = node.integers("axes");
  if (axes.empty()) axes = axes_from(0, shape.size());
  const Attribute* listed = node.attribute("scales");
  const std::vector<double> given = listed ? listed->numbers
                                           : node.constant(old           ? 1
                                                           : node.has(3) ? 3
                                                                         : 2);
  if (!node.has(3)) resizing.scales.assign(shape.size(), 1);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Count axis = axis_of(axes[i], shape.size());
    if (!node.has(3)) resizing.scales[axis] = given.at(i);
    resizing.shape[axis] =
        whole(node.has(3) ? given.at(i) : given[i] * static_cast<double>(shape[axis]));
  }
  if (resizing.mode == "nearest")
    return node.give_moved(resize(node.graph, node.edge(0).view, resizing));
  node.give(resize(node.graph, node.numbers(0), resizing));
}

void read_block_move(Context& node) {
  if (shape_of(node).size() != 4)
    throw InputError("its input has shape {}, which is not that of images",
                     shape_text(shape_of(node)));
  const Count side = std::clamp<Count>(node.integer("blocksize", 1), 1, 1 << 20);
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
  if (node.text("mode", "DCR") == "DCR")
    return move({n, side, side, result[1], h, w}, {0, 3, 4, 1, 5, 2}, result);
  move({n, result[1], side, side, h, w}, {0, 1, 4, 2, 5, 3}, result);
}

void read_dropout(Context& node) {
  if (node.has(2) && node.constant(2)[0] != 0)
    throw InputError("it is in training mode; export the model for inference");
  node.give_moved(node.edge(0).view);
  node.outputs.push_back({broadcast(node.graph.number_list({}, {1}), shape_of(node)), {'b', 1}});
}

}  // namespace

void add_movement_operators(Operators& operators) {
  operators["Identity"] = {for_free, [](Context& node) { node.give_moved(node.edge(0).view); }};
  operators["Expand"] = {
      for_free, [](Context& node) {
        node.give_moved(broadcast(node.edge(0).view,
                                  broadcast_shape(shape_of(node), node.integers("shape", 1))));
      }};
  operators["Dropout"] = {for_free, read_dropout};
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
  for (const std::string_view name : {"Resize", "Upsample"})
    operators[name] = {on_vector_unit, read_resize};
  for (const std::string_view name : {"DepthToSpace", "SpaceToDepth"})
    operators[name] = {on_vector_unit, read_block_move};
}

}  // namespace systolab::onnx_import
