#include "sim/workload/layers/matrix.h"

#include "sim/workload/layers/movement.h"
#include "sim/workload/layers/vector_op.h"

namespace systolab {
namespace {

template <class Steps>
Access<Steps> access_to(const View& view) {
  return {view.tensor, view.offset, {}};
}

void finish(Builder& builder, MatrixOp op, const Epilogue& epilogue) {
  op.has_bias = epilogue.has_bias;
  op.bias = epilogue.bias;
  op.bias_is_words = epilogue.bias_is_words;
  op.multiplier = epilogue.multiplier;
  builder.add(std::move(op));
}

void check_image(const View& input, const View& weights, const Kernel& kernel, Count groups) {
  if (input.shape.size() != kernel.size() + 2 || weights.shape.size() != input.shape.size() ||
      kernel.empty() || kernel.size() > 3) {
    throw InputError(
        "an input of shape {} and weights of shape {} are not those of a convolution in 1, 2 or 3 "
        "dimensions",
        shape_text(input.shape), shape_text(weights.shape));
  }
  if (groups < 1 || input.shape[1] % groups != 0 || weights.shape[0] % groups != 0) {
    throw InputError(
        "{} groups do not divide {} channels and {} filters; use a number that divides both",
        groups, input.shape[1], weights.shape[0]);
  }
}

// A network's input, or a constant, has no layout until its first use.
void note_channels(Builder& builder, const View& view, Count axis) {
  Tensor& tensor = builder.tensor(view);
  if (tensor.role == Tensor::Role::activation || tensor.channel_axis >= 0) return;
  const Shape strides = row_major_strides(tensor.shape);
  for (std::size_t own = 0; own < strides.size(); ++own) {
    if (strides[own] == view.strides[axis] && tensor.shape[own] >= view.shape[axis]) {
      tensor.channel_axis = static_cast<int>(own);
      if (tensor.shape[own] > 1) return;
    }
  }
}

// Its rows run along at most four axes, which become the loops of M.
void set_rows(MatrixOp& op, const View& left, const View& result) {
  constexpr std::array loops{Loop::outer_m, Loop::depth, Loop::height, Loop::width};
  for (std::size_t axis = 0; axis + 1 < left.shape.size(); ++axis) {
    op.size[loops[axis]] = left.shape[axis];
    if (axis > 0) op.slides[axis - 1].size = left.shape[axis];
    op.operands[Operand::input].strides[loops[axis]] = left.strides[axis];
    op.operands[Operand::output].strides[loops[axis]] = result.strides[axis];
  }
}

View transposed(View matrices) {
  std::swap(matrices.shape.back(), matrices.shape.end()[-2]);
  std::swap(matrices.strides.back(), matrices.strides.end()[-2]);
  return matrices;
}

// The GEMM of three stacks of matrices. Those that share their weights are rows of one product.
MatrixOp stacked_product(Builder& builder, View left, View right, const View& result) {
  const Count m = left.shape.end()[-2];
  const Count k = left.shape.back();
  const Count n = right.shape.back();
  const auto stacked = [&](Count rows, Count cols) {
    Shape shape(result.shape.begin(), result.shape.end() - 2);
    shape.insert(shape.end(), {rows, cols});
    return shape;
  };
  const Count matrices = elements_of(stacked(1, 1));
  const bool shares_weights = elements_of(right.shape) == k * n;
  const Count groups = shares_weights ? 1 : matrices;
  right =
      reshape(builder, shares_weights ? right : broadcast(right, stacked(k, n)), {groups, k, n});

  // Transposed results do not follow each other evenly, so their rows take two loops.
  Shape shape{groups, matrices * m / groups, n};
  if (!try_reshape(result, shape)) shape = {groups, matrices / groups, 1, 1, m, n};
  const View target = try_reshape(result, shape).value();
  shape.back() = k;
  left = reshape(builder, broadcast(left, stacked(m, k)), shape);
  note_channels(builder, left, std::ssize(shape) - 1);
  note_channels(builder, right, 2);

  MatrixOp op;
  op.operands = {{access_to<Box>(left), access_to<Box>(right), access_to<Box>(target)}};
  set_rows(op, select(left, 0, 0), select(target, 0, 0));
  auto& [in, weight, out] = op.operands.items;
  op.size[Loop::group] = groups;
  op.size[Loop::channel] = k;
  op.size[Loop::filter] = n;
  in.strides[Loop::group] = left.strides[0];
  in.strides[Loop::channel] = left.strides.back();
  weight.strides[Loop::group] = right.strides[0];
  weight.strides[Loop::channel] = right.strides[1];
  weight.strides[Loop::filter] = right.strides[2];
  out.strides[Loop::group] = target.strides[0];
  out.strides[Loop::filter] = target.strides.back();
  return op;
}

}  // namespace

Count KernelAxis::outputs(Count input, bool round_up) const {
  if (std::min({size, stride, dilation}) < 1 || std::min(pad_before, pad_after) < 0 ||
      std::max({size, stride, dilation, pad_before, pad_after}) > Count{1} << 30) {
    throw InputError(
        "a kernel's size, stride and dilation must be from 1 to 2^30, and its padding from 0");
  }
  const Count room = input + pad_before + pad_after - span();
  if (room <= (round_up ? -stride : -1)) {  // rounding up lets a window pass the edge
    throw InputError(
        "the kernel spans {}, which is larger than its input of {} with padding; use a smaller "
        "kernel, or more padding",
        span(), input + pad_before + pad_after);
  }
  const Count steps = round_up ? ceil_div(room, stride) : room / stride;
  return round_up && steps * stride >= input + pad_before ? steps : steps + 1;
}

void KernelAxis::pad_same(Count input, bool extra_after) {
  const Count total = std::max<Count>(
      0, (ceil_div(input, std::max<Count>(1, stride)) - 1) * stride + span() - input);
  pad_before = extra_after ? total / 2 : total - total / 2;
  pad_after = total - pad_before;
}

View convolution(Builder& builder, const View& input, const View& weights, const Kernel& kernel,
                 Count groups, const Epilogue& epilogue) {
  check_image(input, weights, kernel, groups);
  if (weights.shape[1] * groups != input.shape[1]) {
    throw InputError("weights of shape {} in {} groups do not fit {} input channels",
                     shape_text(weights.shape), groups, input.shape[1]);
  }
  Shape shape{input.shape[0], weights.shape[0]};
  for (std::size_t axis = 0; axis < kernel.size(); ++axis) {
    if (kernel[axis].size != weights.shape[axis + 2])
      throw InputError("the kernel's size is not that of weights of shape {}",
                       shape_text(weights.shape));
    shape.push_back(kernel[axis].outputs(input.shape[axis + 2]));
  }
  View result = builder.activation(shape, 1);
  note_channels(builder, input, 1);
  note_channels(builder, weights, 0);

  MatrixOp op;
  op.operands = {{access_to<Box>(input), access_to<Box>(weights), access_to<Box>(result)}};
  auto& [in, weight, out] = op.operands.items;
  op.size[Loop::group] = groups;
  op.size[Loop::outer_m] = shape[0];
  op.size[Loop::channel] = weights.shape[1];
  op.size[Loop::filter] = weights.shape[0] / groups;
  in.strides[Loop::outer_m] = input.strides[0];
  in.strides[Loop::channel] = input.strides[1];
  in.strides[Loop::group] = input.strides[1] * op.size[Loop::channel];
  weight.strides[Loop::filter] = weights.strides[0];
  weight.strides[Loop::channel] = weights.strides[1];
  weight.strides[Loop::group] = weights.strides[0] * op.size[Loop::filter];
  out.strides[Loop::outer_m] = result.strides[0];
  out.strides[Loop::filter] = result.strides[1];
  out.strides[Loop::group] = result.strides[1] * op.size[Loop::filter];
  for (std::size_t axis = 0; axis < kernel.size(); ++axis) {
    const std::size_t own = axis + 3 - kernel.size();
    const KernelAxis& along = kernel[axis];
    op.size[position_loops[own]] = shape[axis + 2];
    op.size[kernel_loops[own]] = along.size;
    op.slides[own] = {input.shape[axis + 2], along.stride, along.dilation, along.pad_before};
    in.strides[position_loops[own]] = input.strides[axis + 2];
    out.strides[position_loops[own]] = result.strides[axis + 2];
    weight.strides[kernel_loops[own]] = weights.strides[axis + 2];
  }
  finish(builder, std::move(op), epilogue);
  return result;
}

IndexMap col2im_map(const KernelAxis& kernel, Count pixels, Count outputs, Count lane_step) {
  return tap_map(pixels, outputs, [&](Count output, std::vector<IndexMap::Tap>& sources) {
    for (Count tap = 0; tap < kernel.size; ++tap) {
      const Count at = output + kernel.pad_before - tap * kernel.dilation;
      if (at >= 0 && at % kernel.stride == 0 && at / kernel.stride < pixels)
        sources.push_back({at / kernel.stride, 1, tap * lane_step});
    }
  });
}

View transposed_convolution(Builder& builder, const View& input, const View& weights,
                            const Kernel& kernel, Count groups, const std::optional<View>& bias) {
  check_image(input, weights, kernel, groups);
  if (weights.shape[0] != input.shape[1]) {
    throw InputError("weights of shape {} do not fit {} input channels", shape_text(weights.shape),
                     input.shape[1]);
  }
  const Count channels = input.shape[1] / groups;
  const Count filters = weights.shape[1] * groups;
  const Count taps = elements_of({weights.shape.begin() + 2, weights.shape.end()});
  const Count n = weights.shape[1] * taps;

  // The products of each input pixel with each tap of each filter: (batch, pixels..., filter, tap).
  Shape order{0};
  for (std::size_t axis = 0; axis < kernel.size(); ++axis) order.push_back(Count(axis) + 2);
  order.push_back(1);
  const View pixels = permute(input, order);
  Shape columns_shape = pixels.shape;
  columns_shape.back() = filters * taps;
  const View columns = builder.activation(columns_shape);
  builder.tensor(columns).holds_accumulators = true;
  const View matrix = reshape(builder, weights, {groups, channels, n});
  note_channels(builder, input, 1);

  MatrixOp op;
  op.operands = {{access_to<Box>(input), access_to<Box>(matrix), access_to<Box>(columns)}};
  set_rows(op, pixels, columns);
  auto& [in, weight, out] = op.operands.items;
  op.size[Loop::group] = groups;
  op.size[Loop::channel] = channels;
  op.size[Loop::filter] = n;
  in.strides[Loop::channel] = input.strides[1];
  in.strides[Loop::group] = input.strides[1] * channels;
  weight.strides[Loop::group] = matrix.strides[0];
  weight.strides[Loop::channel] = matrix.strides[1];
  weight.strides[Loop::filter] = matrix.strides[2];
  out.strides[Loop::filter] = 1;
  out.strides[Loop::group] = n;
  builder.add(std::move(op));

  Shape shape{input.shape[0], filters};
  std::vector<IndexMap> maps{{IndexMap::Kind::same, shape[0]}};
  Count lane_step = taps;
  for (std::size_t axis = 0; axis < kernel.size(); ++axis) {
    const KernelAxis& along = kernel[axis];
    const Count size = input.shape[axis + 2];
    const Count outputs =
        (size - 1) * along.stride + along.span() - along.pad_before - along.pad_after;
    if (outputs < 1 || std::min(along.stride, along.dilation) < 1)
      throw InputError("the padding leaves no output; use less");
    shape.push_back(outputs);
    lane_step /= along.size;
    maps.push_back(col2im_map(along, size, outputs, lane_step));
  }
  maps.push_back({IndexMap::Kind::same, filters});
  maps.push_back({IndexMap::Kind::lanes, taps});

  View result = builder.activation(shape, 1);
  View target = permute(result, order);
  target.shape.push_back(1);
  target.strides.push_back(0);
  columns_shape.back() = filters;
  columns_shape.push_back(taps);
  std::vector<VectorInput> inputs{{dense_view(columns.tensor, columns_shape), maps}};
  if (bias) {
    builder.count_biases(*bias);
    inputs.push_back(aligned_input(reshape(builder, *bias, {filters, 1}), target.shape));
  }
  add_vector_op(builder, Stencil{}, inputs, target, -1);
  return result;
}

View matmul(Builder& builder, View left, View right, const Epilogue& epilogue,
            const std::optional<View>& into) {
  if (left.shape.empty() || right.shape.empty()) throw InputError("a scalar has no matrix product");
  const bool left_is_vector = left.shape.size() == 1;
  const bool right_is_vector = right.shape.size() == 1;
  if (left_is_vector) left = reshape(builder, left, {1, left.shape[0]});
  if (right_is_vector) right = reshape(builder, right, {right.shape[0], 1});
  const Count m = left.shape.end()[-2];
  const Count k = left.shape.back();
  const Count n = right.shape.back();
  if (right.shape.end()[-2] != k) {
    throw InputError("shapes {} and {} have no matrix product: their inner sizes differ",
                     shape_text(left.shape), shape_text(right.shape));
  }
  Shape stacked = broadcast_shape({left.shape.begin(), left.shape.end() - 2},
                                  {right.shape.begin(), right.shape.end() - 2});
  stacked.insert(stacked.end(), {m, n});
  if (elements_of(stacked) == 0 || k == 0) throw InputError("its operands are empty");
  Shape shape = stacked;
  if (left_is_vector) shape.erase(shape.end() - 2);
  if (right_is_vector) shape.pop_back();

  const bool turns = builder.is_constant(left) && !builder.is_constant(right);
  const bool rows_are_channels = turns && !left_is_vector && !right_is_vector;
  View result =
      into ? *into
           : builder.activation(shape, rows_are_channels ? static_cast<int>(shape.size()) - 2 : -1);
  const View target = try_reshape(result, stacked).value();
  finish(builder,
         turns ? stacked_product(builder, transposed(right), transposed(left), transposed(target))
               : stacked_product(builder, left, right, target),
         epilogue);
  return result;
}

}  // namespace systolab
