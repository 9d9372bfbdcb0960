#include "sim/workload/layers/movement.h"

#include "sim/workload/layers/vector_op.h"

namespace systolab {
namespace {

View result_like(Builder& builder, const View& input, const Shape& shape, int channel_axis) {
  View result = builder.activation(shape, channel_axis);
  builder.tensor(result).quantisation = builder.tensor(input).quantisation;
  builder.tensor(result).value_type = builder.tensor(input).value_type;
  return result;
}

}  // namespace

View copy(Builder& builder, const View& input, const std::optional<View>& into) {
  const int channel_axis = builder.channel_axis(into ? *into : input);
  View result = into ? *into : result_like(builder, input, input.shape, channel_axis);
  add_vector_op(builder, Elementwise{}, {aligned_input(input, result.shape)}, result, channel_axis);
  return result;
}

View reshape(Builder& builder, const View& input, const Shape& shape) {
  if (const std::optional<View> view = try_reshape(input, shape)) return *view;
  return dense_view(copy(builder, input).tensor, shape);
}

View transpose(Builder& builder, const View& input, const Shape& axes) {
  View permuted = permute(input, axes);
  if (is_dense(permuted) || builder.is_constant(input)) return permuted;
  const View result = result_like(builder, input, permuted.shape, -1);
  return copy(builder, permuted, result);
}

Shape joined_shape(const std::vector<View>& inputs, Count axis) {
  Shape shape = inputs.at(0).shape;
  shape.at(axis) = 0;
  for (const View& input : inputs) {
    Shape others = input.shape;
    if (others.size() == shape.size()) others[axis] = shape[axis];
    if (others != shape) {
      throw InputError("shapes {} and {} cannot be joined along axis {}: they differ along another",
                       shape_text(inputs[0].shape), shape_text(input.shape), axis);
    }
    shape[axis] += input.shape[axis];
  }
  return shape;
}

View concat(Builder& builder, const std::vector<View>& inputs, Count axis) {
  if (inputs.size() == 1) return inputs[0];
  const Shape shape = joined_shape(inputs, axis);
  View result = result_like(builder, inputs[0], shape, builder.channel_axis(inputs[0]));
  Count first = 0;
  for (const View& input : inputs) {
    std::optional<Quantisation>& quantisation = builder.tensor(result).quantisation;
    if (builder.tensor(input).quantisation != quantisation) quantisation.reset();
    copy(builder, input, slice(result, axis, first, input.shape[axis]));
    first += input.shape[axis];
  }
  return result;
}

View shuffle_channels(Builder& builder, const View& input, Count groups) {
  if (input.shape.size() < 2 || input.shape[1] % groups != 0) {
    throw InputError("{} groups do not divide the channels of shape {}", groups,
                     shape_text(input.shape));
  }
  const Count each = input.shape[1] / groups;
  const Count pixels = elements_of(input.shape) / input.shape[0] / input.shape[1];
  const View grouped = reshape(builder, input, {input.shape[0], groups, each, pixels});
  View result = result_like(builder, input, input.shape, 1);
  copy(builder, permute(grouped, {0, 3, 2, 1}),
       permute(dense_view(result.tensor, {input.shape[0], each, groups, pixels}), {0, 3, 1, 2}));
  return result;
}

View resample(Builder& builder, const View& input, const std::vector<std::optional<IndexMap>>& maps,
              double padding) {
  VectorInput source{input, {}};
  Shape shape = input.shape;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    source.maps.push_back(maps[axis].value_or(IndexMap{IndexMap::Kind::same, shape[axis]}));
    if (const auto& taps = source.maps.back().taps) shape[axis] = std::ssize(*taps);
  }
  const int channel_axis = builder.channel_axis(input);
  View result = result_like(builder, input, shape, channel_axis);
  add_vector_op(builder, Stencil{Stencil::Combine::sum, padding}, {source}, result, channel_axis);
  return result;
}

IndexMap pick(Count size, const std::vector<Count>& indices) {
  return tap_map(size, std::ssize(indices), [&](Count output, std::vector<IndexMap::Tap>& taps) {
    taps.push_back({indices[output]});
  });
}

View embedding(Builder& builder, const View& table, const View& indices) {
  Shape shape = indices.shape;
  shape.insert(shape.end(), table.shape.begin() + 1, table.shape.end());
  const View rows = result_like(builder, table, shape, -1);
  builder.tensor(rows).role = Tensor::Role::input;
  builder.network.lookups.push_back({rows.tensor, table.tensor, indices});
  builder.layer().weights += builder.tensor(table).elements();
  return copy(builder, rows);
}

}  // namespace systolab
