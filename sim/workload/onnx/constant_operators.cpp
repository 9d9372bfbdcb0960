// The operators with which exporters compute shapes, masks and positions.
#include <numeric>

#include "sim/workload/layers/movement.h"
#include "sim/workload/layers/vector_op.h"
#include "sim/workload/onnx/operators.h"

namespace systolab::onnx_import {
namespace {

void read_constant(Context& node) {
  if (const Attribute* value = node.attribute("value"); value != nullptr && value->array) {
    return node.outputs.push_back(
        {node.graph.make_constant(value->array->shape, value->array->values), value->array->type});
  }
  for (const std::string_view name : {"value_float", "value_floats", "value_int", "value_ints"}) {
    const Attribute* value = node.attribute(name);
    if (value == nullptr) continue;
    const Shape shape = name.ends_with('s') ? Shape{std::ssize(value->numbers)} : Shape{};
    return node.outputs.push_back({node.graph.number_list(shape, value->numbers),
                                   name.starts_with("value_int") ? index_type : DataType{}});
  }
  throw InputError("its value is not a dense tensor of numbers");
}

void read_constant_of_shape(Context& node) {
  const Attribute* given = node.attribute("value");
  const bool has_value = given != nullptr && given->array && given->array->values;
  if (given != nullptr && !has_value)
    throw InputError("its `value` is not a number that is supported");
  const double value = has_value ? given->array->values().at(0) : 0;
  const Shape shape = node.integers("", 0);
  const View view = node.graph.make_constant(
      shape, [count = elements_of(shape), value] { return std::vector<double>(count, value); });
  node.outputs.push_back({view, has_value ? given->array->type : DataType{}});
}

void read_shape(Context& node) {
  const Shape& shape = node.edge(0).view.shape;
  const Count rank = std::ssize(shape);
  const auto place = [&](Count at) { return std::clamp<Count>(at < 0 ? at + rank : at, 0, rank); };
  const Count first = place(node.integer("start", 0));
  const Count end = std::max(first, place(node.integer("end", rank)));
  node.outputs.push_back(
      {node.graph.number_list({end - first}, {shape.begin() + first, shape.begin() + end}),
       index_type});
}

void read_range(Context& node) {
  const double first = node.constant(0).at(0);
  const double step = node.constant(2).at(0);
  if (step == 0) throw InputError("its step is 0");
  const double span = node.constant(1).at(0) - first;
  const Count count = std::max<Count>(0, whole(std::ceil(span / step)));
  node.give(node.graph.make_constant({count}, [=] {
    std::vector<double> values(count);
    for (Count i = 0; i < count; ++i) values[i] = first + static_cast<double>(i) * step;
    return values;
  }));
}

void read_trilu(Context& node) {
  const View input = node.numbers(0);
  if (input.shape.size() < 2)
    throw InputError("its input has shape {}, which is not that of matrices",
                     shape_text(input.shape));
  const Count rows = input.shape.end()[-2];
  const Count cols = input.shape.back();
  const Count diagonal = node.has(1) ? whole(node.constant(1)[0]) : 0;
  const View mask =
      node.graph.make_constant({rows, cols}, [=, upper = node.integer("upper", 1) != 0] {
        std::vector<double> kept(rows * cols);
        for (Count i = 0; i < rows * cols; ++i)
          kept[i] =
              (upper ? i % cols - i / cols >= diagonal : i % cols - i / cols <= diagonal) ? 1 : 0;
        return kept;
      });
  node.give(node.graph.compute("where", {mask, input, 0.0}));
}

void read_cumulative_sum(Context& node) {
  const View input = node.numbers(0);
  const Count axis = axis_of(whole(node.constant(1).at(0)), input.shape.size());
  const Count size = input.shape[axis];
  const Count skipped = node.flag("exclusive") ? 1 : 0;
  const bool backwards = node.flag("reverse");
  const IndexMap map = tap_map(size, size, [&](Count output, std::vector<IndexMap::Tap>& taps) {
    for (Count at = backwards ? output + skipped : 0;
         at < (backwards ? size : output + 1 - skipped); ++at)
      taps.push_back({at});
  });
  if (node.graph.is_constant(input)) {
    return node.give(
        node.graph.fold(input.shape, {input},
                        [=, inner = row_major_strides(input.shape)[axis]](const auto& arrays) {
                          std::vector<double> sums(arrays[0].size());
                          for (Count i = 0; i < std::ssize(sums); ++i) {
                            for (const IndexMap::Tap& tap : (*map.taps)[i / inner % size])
                              sums[i] += arrays[0][i + (tap.index - i / inner % size) * inner];
                          }
                          return sums;
                        }));
  }
  std::vector<std::optional<IndexMap>> maps(input.shape.size());
  maps[axis] = map;
  const View result = resample(node.graph, input, maps);
  node.graph.tensor(result).quantisation.reset();
  node.give(result);
}

// The places, among `shape`'s elements in order, that each row of a constant's indices names.
std::vector<Count> places_of(Context& node, const Shape& shape, Count depth) {
  if (depth < 1 || depth > std::ssize(shape) || node.integer("batch_dims", 0) != 0)
    throw InputError("these indices are not supported");
  const std::vector<double> indices = node.constant(1);
  std::vector<Count> places(indices.size() / depth);
  for (Count i = 0; i < std::ssize(indices); ++i)
    places[i / depth] =
        places[i / depth] * shape[i % depth] + axis_of(whole(indices[i]), shape[i % depth]);
  return places;
}

View pick_rows(GraphBuilder& graph, const View& data, Count rows, const std::vector<Count>& places,
               const Shape& shape) {
  return graph.reshaped(
      graph.picked(graph.reshaped(data, {rows, elements_of(data.shape) / std::max<Count>(1, rows)}),
                   {places, std::nullopt}),
      shape);
}

void read_gather_nd(Context& node) {
  const View& data = node.edge(0).view;
  Shape shape = node.edge(1).view.shape;
  const Count depth = shape.empty() ? 0 : shape.back();
  const std::vector<Count> places = places_of(node, data.shape, depth);
  shape.insert(shape.erase(shape.end() - 1), data.shape.begin() + depth, data.shape.end());
  node.give_moved(pick_rows(node.graph, data,
                            elements_of({data.shape.begin(), data.shape.begin() + depth}), places,
                            shape));
}

void read_gather_elements(Context& node) {
  const View& data = node.edge(0).view;
  const Count axis = axis_of(node.integer("axis", 0), data.shape.size());
  View others{0, 0, node.edge(1).view.shape, row_major_strides(data.shape)};
  if (others.shape.size() != data.shape.size())
    throw InputError("its indices do not have the rank of its data");
  const Count stride = std::exchange(others.strides[axis], 0);
  const std::vector<double> indices = node.constant(1);
  std::vector<Count> places;
  for_each_element(others, [&](Count at) {
    places.push_back(at + stride * axis_of(whole(indices[places.size()]), data.shape[axis]));
  });
  if (!places.empty() && std::ranges::max(places) >= elements_of(data.shape))
    throw InputError("its indices reach past its data");
  node.give_moved(pick_rows(node.graph, data, elements_of(data.shape), places, others.shape));
}

// The rows of the data and then of the updates, of which each row of the result picks one.
void read_scatter_nd(Context& node) {
  node.choice("reduction", {"none"});
  GraphBuilder& graph = node.graph;
  const View data = node.numbers(0);
  const Shape& given = node.edge(1).view.shape;
  const Count depth = given.empty() ? 0 : given.back();
  const std::vector<Count> places = places_of(node, data.shape, depth);
  const Count rows = elements_of({data.shape.begin(), data.shape.begin() + depth});
  const Count length = elements_of({data.shape.begin() + depth, data.shape.end()});
  if (rows > Count{1} << 24) throw InputError("it has more than 2^24 rows");
  std::vector<Count> chosen(rows);
  std::iota(chosen.begin(), chosen.end(), 0);
  for (Count i = 0; i < std::ssize(places); ++i) chosen[places[i]] = rows + i;
  const View both = graph.joined({graph.reshaped(data, {rows, length}),
                                  graph.reshaped(node.numbers(2), {std::ssize(places), length})},
                                 0);
  node.give(pick_rows(graph, both, both.shape[0], chosen, data.shape));
}

}  // namespace

void add_constant_operators(Operators& operators) {
  operators["Constant"] = {at_import, read_constant};
  operators["ConstantOfShape"] = {at_import, read_constant_of_shape};
  operators["Shape"] = {at_import, read_shape};
  operators["Range"] = {at_import, read_range};
  operators["If"] = {
      at_import, {}, {{"then_branch", "else_branch"}}};  // import.cpp follows the branch
  operators["Size"] = {at_import, [](Context& node) {
                         node.outputs.push_back(
                             {node.graph.number_list(
                                  {}, {static_cast<double>(elements_of(node.edge(0).view.shape))}),
                              index_type});
                       }};
  operators["ReduceProd"] = {
      at_import, [](Context& node) {
        if (node.edge(0).view.shape.size() != 1) throw InputError("it is supported on shapes only");
        const Shape axes = node.integers("axes", 1);
        for (const Count axis : axes) axis_of(axis, 1);
        if (node.flag("noop_with_empty_axes") && axes.empty())
          return node.give_moved(node.edge(0).view);
        const std::vector<double> sizes = node.constant(0);
        node.give(node.graph.number_list(
            Shape(node.integer("keepdims", 1) != 0 ? 1 : 0, 1),
            {std::accumulate(sizes.begin(), sizes.end(), 1.0, std::multiplies{})}));
      }};
  operators["Trilu"] = {on_vector_unit, read_trilu};
  operators["CumSum"] = {on_vector_unit, read_cumulative_sum};
  operators["GatherND"] = {on_vector_unit, read_gather_nd};
  operators["GatherElements"] = {on_vector_unit, read_gather_elements};
  operators["ScatterND"] = {on_vector_unit, read_scatter_nd};
}

}  // namespace systolab::onnx_import
