#include "sim/workload/onnx/graph_builder.h"

#include "sim/workload/layers/movement.h"

namespace systolab::onnx_import {
namespace {

// Shape arithmetic is done at once. Anything larger is a weight, and waits for a run with values.
constexpr Count most_eager = 1024;
constexpr Count most_folded = Count{1} << 29;

}  // namespace

Count whole(double value) {
  return std::isnan(value) ? 0 : static_cast<Count>(std::clamp(value, -0x1p53, 0x1p53));
}

View GraphBuilder::make_constant(const Shape& shape, Values values, const std::string& name) {
  if (values && elements_of(shape) > most_folded) {
    values = [shape]() -> std::vector<double> {
      throw InputError("a constant of shape {} is past the limit of 2^29 values",
                       shape_text(shape));
    };
  }
  return constant(name.empty() ? layer().origin : name, shape, std::move(values));
}

View GraphBuilder::number_list(const Shape& shape, std::vector<double> values) {
  return make_constant(
      shape,
      [list = std::make_shared<const std::vector<double>>(std::move(values))] { return *list; });
}

Values GraphBuilder::values_of(const View& view) {
  const Tensor& whole = tensor(view);
  if (!whole.is_constant() || !whole.values) return {};
  if (view.offset == 0 && is_dense(view) && elements_of(view.shape) == whole.elements())
    return whole.values;
  if (elements_of(view.shape) > most_folded)
    throw InputError("a constant of shape {} is past the limit of 2^29 values",
                     shape_text(view.shape));
  return [view, all = whole.values] { return values_in(view, all()); };
}

View GraphBuilder::fold(
    const Shape& shape, const std::vector<View>& from,
    const std::function<std::vector<double>(const std::vector<std::vector<double>>&)>& compute) {
  auto sources = std::make_shared<std::vector<Values>>();
  bool is_small = elements_of(shape) <= most_eager;
  for (const View& view : from) {
    if (!is_constant(view)) throw InputError("this operator is supported on constants only");
    if (!sources->emplace_back(values_of(view))) return make_constant(shape, {}, tensor(view).name);
    is_small = is_small && tensor(view).elements() <= most_eager;
  }
  const Values values = [sources, compute] {
    std::vector<std::vector<double>> arrays;
    for (const Values& source : *sources) arrays.push_back(source());
    return compute(arrays);
  };
  return is_small ? number_list(shape, values()) : make_constant(shape, values);
}

View GraphBuilder::materialise(const View& view) {
  if (view.offset == 0 && view.shape == tensor(view).shape && is_dense(view)) return view;
  return fold(view.shape, {view}, [](const auto& arrays) { return arrays[0]; });
}

View GraphBuilder::compute(std::string_view function, const std::vector<Argument>& arguments) {
  std::vector<View> views;
  Shape shape;
  for (const Argument& argument : arguments) {
    const View* view = std::get_if<View>(&argument);
    views.push_back(view ? *view : number_list({}, {std::get<double>(argument)}));
    shape = broadcast_shape(shape, views.back().shape);
  }
  const auto activation =
      std::ranges::find_if(views, [&](const View& view) { return !is_constant(view); });
  if (activation == views.end()) {
    for (View& view : views) view = broadcast(view, shape);
    return fold(shape, views, [evaluate = scalar_function(function).evaluate](const auto& arrays) {
      std::vector<double> results(arrays[0].size());
      const auto argument = [&](std::size_t which, std::size_t i) {
        return which < arrays.size() ? arrays[which][i] : 0;
      };
      for (std::size_t i = 0; i < results.size(); ++i)
        results[i] = evaluate(argument(0, i), argument(1, i), argument(2, i));
      return results;
    });
  }

  // A single number is a part of the instruction.
  std::vector<Argument> operands;
  for (const View& given : views) {
    const View view = as_words(given, *activation, std::nullopt);
    const Values values =
        elements_of(view.shape) == 1 && !tensor(view).quantisation ? values_of(view) : Values{};
    operands.push_back(values ? Argument{values()[0]} : Argument{view});
  }
  return reshaped(apply(*this, function, operands), shape);
}

std::optional<View> GraphBuilder::constant_product(const View& left, const View& right) {
  if (!is_constant(left) || !is_constant(right) || network.inputs.empty() ||
      std::min(left.shape.size(), right.shape.size()) < 2 ||
      left.shape.back() != right.shape.end()[-2])
    return std::nullopt;
  const Shape stack = broadcast_shape({left.shape.begin(), left.shape.end() - 2},
                                      {right.shape.begin(), right.shape.end() - 2});
  const auto stacked = [&](Count rows, Count cols) {
    Shape shape = stack;
    shape.insert(shape.end(), {rows, cols});
    return shape;
  };
  const Count m = left.shape.end()[-2], k = left.shape.back(), n = right.shape.back();
  return fold(stacked(m, n), {broadcast(left, stacked(m, k)), broadcast(right, stacked(k, n))},
              [=, rows = elements_of(stack) * m](const auto& arrays) {
                std::vector<double> sums(rows * n);
                for (Count i = 0; i < rows * k; ++i) {
                  const Count row = i / k;
                  for (Count col = 0; col < n; ++col)
                    sums[row * n + col] +=
                        arrays[0][i] * arrays[1][(row / m * k + i % k) * n + col];
                }
                return sums;
              });
}

View GraphBuilder::reshaped(const View& view, const Shape& shape) {
  const bool must_fold = is_constant(view) && !try_reshape(view, shape);
  return reshape(*this, must_fold ? materialise(view) : view, shape);
}

View GraphBuilder::joined(std::vector<View> views, Count axis) {
  View first = views.at(0);
  std::erase_if(views, [](const View& view) { return elements_of(view.shape) == 0; });
  if (views.empty()) return first;
  if (!std::ranges::all_of(views, [&](const View& view) { return is_constant(view); }))
    return concat(*this, views, axis);
  const Shape shape = joined_shape(views, axis);
  const Count outer = elements_of({shape.begin(), shape.begin() + axis});
  return fold(shape, views, [outer](const auto& arrays) {
    std::vector<double> values;
    for (Count part = 0; part < outer; ++part) {
      for (const auto& array : arrays)
        values.insert(values.end(), array.begin() + part * std::ssize(array) / outer,
                      array.begin() + (part + 1) * std::ssize(array) / outer);
    }
    return values;
  });
}

View GraphBuilder::picked(const View& view,
                          const std::vector<std::optional<std::vector<Count>>>& indices,
                          double padding) {
  if (!is_constant(view)) {
    std::vector<std::optional<IndexMap>> maps;
    for (std::size_t axis = 0; axis < indices.size(); ++axis) {
      maps.push_back(indices[axis] ? std::optional(pick(view.shape[axis], *indices[axis]))
                                   : std::nullopt);
    }
    return resample(*this, view, maps, padding);
  }
  View result = view;
  for (Count axis = 0; axis < std::ssize(indices); ++axis) {
    if (!indices[axis]) continue;
    Shape shape = result.shape;
    const Count size = std::exchange(shape[axis], std::ssize(*indices[axis]));
    const Count outer = elements_of({shape.begin(), shape.begin() + axis});
    const Count inner = row_major_strides(shape)[axis];
    result = fold(shape, {result}, [=, chosen = *indices[axis]](const auto& arrays) {
      std::vector<double> values;
      for (Count part = 0; part < outer; ++part) {
        for (const Count index : chosen) {
          for (Count i = 0; i < inner; ++i)
            values.push_back(index == IndexMap::padding
                                 ? padding
                                 : arrays[0][(part * size + index) * inner + i]);
        }
      }
      return values;
    });
  }
  return result;
}

View GraphBuilder::rounded(const View& view, DataType type) {
  if (!is_constant(view) || type.kind != 'f' || type.bits > 32) return view;
  return fold(view.shape, {view}, [to = type.value_type()](const auto& arrays) {
    std::vector<double> values = arrays[0];
    for (double& value : values) value = round_to(to, value);
    return values;
  });
}

View GraphBuilder::wrapped(const View& view, DataType type) {
  if (!type.is_integer()) return view;
  return type.bits < 64 ? compute("wrap", {view, type.low(), type.count()})
                        : compute("truncate", {view});
}

View GraphBuilder::numbers(const Edge& edge) {
  const std::optional<Quantisation> quantisation = tensor(edge.view).quantisation;
  if (!edge.is_words || !quantisation) return edge.view;
  scaled_inputs.insert(edge.view.tensor);
  const double zero = quantisation->zeros[0] + quantisation->offset;
  if (quantisation->scales[0] == 1 && zero == 0) return edge.view;
  return compute("round",
                 {compute("multiply_add", {edge.view, 1 / double{quantisation->scales[0]}, zero})});
}

View GraphBuilder::as_words(View view, const View& beside, std::optional<Count> filter_axis) {
  const auto found = quantised_constants.find(view.tensor);
  if (found == quantised_constants.end() || !tensor(beside).quantisation ||
      std::max(found->second.quantisation.bits, tensor(beside).quantisation->bits) > 8)
    return view;
  const auto& [words, quantisation, axis] = found->second;
  if (quantisation.scales.size() > 1 &&
      (!filter_axis || view.shape[*filter_axis] != words.shape[axis] ||
       view.strides[*filter_axis] != row_major_strides(words.shape)[axis])) {
    return view;
  }
  const Values values = values_of(words);
  const View held = make_constant(words.shape, !values || quantisation.offset == 0 ? values : [values, offset = quantisation.offset] {
    std::vector<double> shifted = values();
    for (double& value : shifted) value -= offset;
    return shifted;
  }, tensor(words).name);
  tensor(held).quantisation = quantisation;
  view.tensor = held.tensor;
  return view;
}

}  // namespace systolab::onnx_import
