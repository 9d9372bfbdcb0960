#include "sim/workload/view.h"

#include <numeric>

#include "models/spec/strided.h"
#include "sim/input/error.h"

namespace systolab {

Shape row_major_strides(const Shape& shape) {
  Shape strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), Count{1}, std::multiplies{});
  return strides;
}

View dense_view(TensorId tensor, const Shape& shape, Count offset) {
  return {tensor, offset, shape, row_major_strides(shape)};
}

bool is_dense(const View& view) {
  const Shape strides = row_major_strides(view.shape);
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    if (view.shape[axis] > 1 && view.strides[axis] != strides[axis]) return false;
  }
  return true;
}

View slice(View view, Count axis, Count first, Count count, Count step) {
  view.offset += first * view.strides[axis];
  view.shape[axis] = count;
  view.strides[axis] *= step;
  return view;
}

View select(const View& view, Count axis, Count index) {
  View part = slice(view, axis, index, 1);
  part.shape.erase(part.shape.begin() + axis);
  part.strides.erase(part.strides.begin() + axis);
  return part;
}

View permute(const View& view, const Shape& axes) {
  Shape in_order(view.shape.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  if (!std::ranges::is_permutation(axes, in_order)) {
    throw InputError("{} is not an order of the axes of shape {}", shape_text(axes),
                     shape_text(view.shape));
  }
  View permuted{view.tensor, view.offset, {}, {}};
  for (const Count axis : axes) {
    permuted.shape.push_back(view.shape[axis]);
    permuted.strides.push_back(view.strides[axis]);
  }
  return permuted;
}

View broadcast(const View& view, const Shape& shape) {
  if (broadcast_shape(view.shape, shape) != shape) {
    throw InputError("shape {} does not broadcast to {}", shape_text(view.shape),
                     shape_text(shape));
  }
  View wide{view.tensor, view.offset, shape, Shape(shape.size())};
  for (std::size_t back = 0; back < view.shape.size(); ++back) {
    if (view.shape.rbegin()[Count(back)] > 1)
      wide.strides.rbegin()[Count(back)] = view.strides.rbegin()[Count(back)];
  }
  return wide;
}

std::optional<View> try_reshape(const View& view, const Shape& shape) {
  if (elements_of(shape) != elements_of(view.shape)) {
    throw InputError("shape {} cannot become {}: the numbers of elements differ",
                     shape_text(view.shape), shape_text(shape));
  }
  // From the innermost axis out, the new axes use up runs of old axes that follow each other
  // evenly.
  View reshaped{view.tensor, view.offset, shape, Shape(shape.size())};
  auto old = std::ssize(view.shape) - 1;
  Count left = 1;
  Count stride = 1;
  for (auto axis = std::ssize(shape) - 1; axis >= 0 && elements_of(shape) > 0; --axis) {
    for (; left % shape[axis] != 0; --old) {
      if (view.shape[old] == 1) continue;
      if (left == 1) stride = view.strides[old];
      if (view.strides[old] != stride * left) return std::nullopt;
      left *= view.shape[old];
    }
    reshaped.strides[axis] = stride;
    stride *= shape[axis];
    left /= shape[axis];
  }
  return reshaped;
}

Shape broadcast_shape(const Shape& a, const Shape& b) {
  if (a.size() < b.size()) return broadcast_shape(b, a);
  Shape shape = a;
  auto size = shape.rbegin();
  for (auto other = b.rbegin(); other != b.rend(); ++other, ++size) {
    if (*size == 1) *size = *other;
    if (*other != 1 && *other != *size) {
      throw InputError("shapes {} and {} do not go together; sizes must be equal or 1",
                       shape_text(a), shape_text(b));
    }
  }
  return shape;
}

Count axis_of(Count axis, std::size_t rank) {
  const auto axes = static_cast<Count>(rank);
  if (axis < -axes || axis >= axes) throw InputError("there is no axis {} among {}", axis, rank);
  return axis < 0 ? axis + axes : axis;
}

void for_each_element(const View& view, const std::function<void(Count)>& visit) {
  std::vector<Stride> dims;
  for (std::size_t axis = 0; axis < view.shape.size(); ++axis)
    dims.push_back({view.shape[axis], view.strides[axis]});
  for_each_offset(dims, view.offset, visit);
}

std::vector<double> values_in(const View& view, const std::vector<double>& values) {
  std::vector<double> shown;
  shown.reserve(elements_of(view.shape));
  for_each_element(view, [&](Count at) { shown.push_back(values.at(at)); });
  return shown;
}

}  // namespace systolab
