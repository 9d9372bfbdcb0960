#include "sim/workload/layers/reduction.h"

#include "sim/workload/layers/vector_op.h"

namespace systolab {
namespace {

VectorInput in_place(const View& input) {
  VectorInput source{input, {}};
  for (const Count size : input.shape) source.maps.push_back({IndexMap::Kind::same, size});
  return source;
}

void require_image(const View& input) {
  if (input.shape.size() < 3) {
    throw InputError(
        "its input has shape {}, which is not an image: (batch, channels, spatial axes)",
        shape_text(input.shape));
  }
}

View add_stencil(Builder& builder, const VectorInput& source, Stencil::Combine combine,
                 const Shape& shape, int channel_axis) {
  View result = builder.activation(shape, channel_axis);
  if (combine == Stencil::Combine::max || combine == Stencil::Combine::min) {
    builder.tensor(result).quantisation = builder.tensor(source.view).quantisation;
  }
  add_vector_op(builder, Stencil{combine}, {source}, result, channel_axis);
  return result;
}

}  // namespace

Shape axes_from(Count first, std::size_t rank) {
  Shape axes;
  for (Count axis = first; axis < static_cast<Count>(rank); ++axis) axes.push_back(axis);
  return axes;
}

View pool(Builder& builder, const View& input, const Pooling& pooling) {
  require_image(input);
  if (input.shape.size() != pooling.kernel.size() + 2) {
    throw InputError("a window of {} dimensions does not fit an input of shape {}",
                     pooling.kernel.size(), shape_text(input.shape));
  }
  VectorInput source = in_place(input);
  Shape shape = input.shape;
  bool global = true;
  for (std::size_t axis = 2; axis < shape.size(); ++axis) {
    const KernelAxis& window = pooling.kernel[axis - 2];
    const Count size = input.shape[axis];
    shape[axis] = window.outputs(size, pooling.rounds_up);
    global = global && window.size == size && window.span() == size &&
             window.pad_before + window.pad_after == 0;
    source.maps[axis] =
        tap_map(size, shape[axis], [&](Count output, std::vector<IndexMap::Tap>& taps) {
          for (Count tap = 0; tap < window.size; ++tap) {
            const Count at = output * window.stride + tap * window.dilation - window.pad_before;
            if (at >= 0 && at < size) {
              taps.push_back({at});
            } else if (pooling.counts_padding &&
                       (pooling.counts_overhang || at < size + window.pad_after)) {
              taps.push_back({IndexMap::padding});
            }
          }
          if (taps.empty())
            throw InputError("a window lies wholly in the padding; use less padding");
        });
  }
  if (global) return global_pool(builder, input, pooling.combine);
  return add_stencil(builder, source, pooling.combine, shape, 1);
}

View reduce(Builder& builder, const View& input, Stencil::Combine combine, const Shape& axes) {
  VectorInput source = in_place(input);
  Shape shape = input.shape;
  for (const Count axis : axes) {
    source.maps[axis].kind = IndexMap::Kind::whole;
    shape[axis] = 1;
  }
  return add_stencil(builder, source, combine, shape, builder.channel_axis(input));
}

View global_pool(Builder& builder, const View& input, Stencil::Combine combine) {
  require_image(input);
  return reduce(builder, input, combine, axes_from(2, input.shape.size()));
}

View along_rows(Builder& builder, const View& input, const VectorFunction& function,
                const Shape& axes, const std::vector<View>& affine) {
  Shape order;
  for (const Count axis : axes_from(0, input.shape.size())) {
    if (std::ranges::count(axes, axis) == 0) order.push_back(axis);
  }
  order.insert(order.end(), axes.begin(), axes.end());
  std::vector<VectorInput> inputs{in_place(permute(input, order))};
  for (auto map = inputs[0].maps.end() - std::ssize(axes); map != inputs[0].maps.end(); ++map)
    map->kind = IndexMap::Kind::whole;
  for (const View& view : affine)
    inputs.push_back(
        aligned_input(permute(broadcast(view, input.shape), order), inputs[0].view.shape));
  View result = builder.activation(input.shape, builder.channel_axis(input));
  add_vector_op(builder, function, inputs, permute(result, order), -1);
  return result;
}

View local_response_norm(Builder& builder, const View& input, Count size, LocalResponse function) {
  require_image(input);
  if (size < 1) throw InputError("its size must be at least 1");
  VectorInput source = in_place(input);
  const Count channels = input.shape[1];
  source.maps[1] =
      tap_map(channels, channels, [&](Count channel, std::vector<IndexMap::Tap>& taps) {
        for (Count at = std::max<Count>(0, channel - (size - 1) / 2);
             at <= std::min(channels - 1, channel + size / 2); ++at)
          taps.push_back({at});
      });
  function.alpha /= static_cast<double>(size);
  View result = builder.activation(input.shape, 1);
  add_vector_op(builder, function, {source}, result, 1);
  return result;
}

}  // namespace systolab
