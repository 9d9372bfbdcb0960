// Views of a tensor that need no data to move.
#pragma once

#include "sim/workload/network.h"

namespace systolab {

Shape row_major_strides(const Shape& shape);
View dense_view(TensorId tensor, const Shape& shape, Count offset = 0);
bool is_dense(const View& view);

View slice(View view, Count axis, Count first, Count count, Count step = 1);
View select(const View& view, Count axis, Count index);  // and drops the axis
View permute(const View& view, const Shape& axes);
View broadcast(const View& view, const Shape& shape);
// None if the elements would have to move.
std::optional<View> try_reshape(const View& view, const Shape& shape);

// NumPy's rule. Throws an InputError for shapes that do not go together.
Shape broadcast_shape(const Shape& a, const Shape& b);

// An axis that may be counted from the end.
Count axis_of(Count axis, std::size_t rank);

// The elements of `values` that the view shows, in its order.
std::vector<double> values_in(const View& view, const std::vector<double>& values);

// Calls `visit` with the place in the tensor of each of the view's elements, in order.
void for_each_element(const View& view, const std::function<void(Count)>& visit);

}  // namespace systolab
