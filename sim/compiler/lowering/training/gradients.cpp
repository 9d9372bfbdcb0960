#include "sim/compiler/lowering/training/gradients.h"

#include <algorithm>

namespace systolab {

int Formula::constant(double value) {
  function.instructions.push_back({nullptr, {}, value});
  return values++;
}

int Formula::call(std::string_view name, int a, int b, int c) {
  function.instructions.push_back({&scalar_function(name), {a, b, c}});
  return values++;
}

int Formula::sum(int first, int count) {
  return count == 1 ? first : call("add", sum(first, count - 1), first + count - 1);
}

std::vector<VectorInput> aligned_inputs(const std::vector<View>& views) {
  std::vector<VectorInput> inputs;
  inputs.reserve(views.size());
  for (const View& view : views) inputs.push_back(aligned_input(view, views[0].shape));
  return inputs;
}

void Gradients::set_row(std::string name, std::string type, std::string origin) {
  next_row_ = {std::move(name), std::move(type), std::move(origin)};
}

int Gradients::row() {
  const auto [found, is_new] =
      rows_.try_emplace(next_row_.name, static_cast<int>(graph_.layers.size()));
  if (is_new) graph_.add_layer(next_row_);
  return found->second;
}

void Gradients::emit(MatrixOp op) {
  const int index = row();
  Layer& layer = graph_.layers[index];
  const auto [m, k, n] = gemm_shape(op.size).items;
  if (layer.macs() == 0) {
    layer.groups = op.size[Loop::group];
    layer.shape = {{m, k, n}};
  } else if (layer.groups == op.size[Loop::group] && layer.shape[Dim::m] == m &&
             layer.shape[Dim::n] == n) {
    layer.shape[Dim::k] += k;
  } else {
    layer.other_macs += op.size[Loop::group] * m * k * n;
  }
  graph_.ops.push_back({index, LoweredMatrixOp{std::move(op)}});
}

void Gradients::emit(VectorFunction function, const std::vector<VectorInput>& inputs,
                     const View& output) {
  graph_.ops.push_back(
      {row(), LoweredVectorOp{make_vector_op(std::move(function), inputs, output, -1)}});
}

void Gradients::fill_with_zeros(const View& view) {
  if (!zero_)
    zero_ = graph_.add(
        {Tensor{.name = "zero", .role = Tensor::Role::constant, .shape = {1}, .values = [] {
                  return std::vector{0.0};
                }}});
  emit(Elementwise{}, {aligned_input(dense_view(*zero_, {}), view.shape)}, view);
}

View Gradients::dense(const Shape& shape, bool holds_accumulators) {
  const TensorId id = graph_.add_activation(next_row_.name, shape);
  graph_.tensors[id].holds_accumulators = holds_accumulators;
  return dense_view(id, shape);
}

TensorId Gradients::like(TensorId id) {
  return graph_.add({Tensor{next_row_.name, Tensor::Role::activation, graph_.tensors[id].shape,
                            graph_.tensors[id].channel_axis}});
}

// Whether the view shows each of its tensor's elements once.
bool Gradients::covers(const View& view) const {
  std::multimap<Count, Count> sizes;
  for (std::size_t axis = 0; axis < view.shape.size(); ++axis) {
    if (view.shape[axis] > 1) sizes.emplace(view.strides[axis], view.shape[axis]);
  }
  Count elements = 1;
  for (const auto& [stride, size] : sizes) {
    if (stride != elements) return false;
    elements *= size;
  }
  return elements == graph_.tensors[view.tensor].elements();
}

View Gradients::place_for(const View& of) {
  return covers(of) ? with_tensor(of, like(of.tensor)) : dense(of.shape);
}

// A window has to fit the scratchpad, so a long sum takes several passes.
View Gradients::sum_over_repeats(const View& of, View part) {
  constexpr Count widest_window = 64;
  VectorInput input = aligned_input(part, part.shape);
  Shape shape = part.shape;
  for (Count axis = 0, room = widest_window; axis < std::ssize(shape) && room > 1; ++axis) {
    if (of.strides[axis] != 0 || shape[axis] == 1) continue;
    const Count size = shape[axis];
    const Count window = std::min(size, room);
    room /= window;
    shape[axis] = ceil_div(size, window);
    input.maps[axis] =
        tap_map(size, shape[axis], [&](Count output, std::vector<IndexMap::Tap>& taps) {
          for (Count at = output * window; at < std::min(size, (output + 1) * window); ++at)
            taps.push_back({at});
        });
  }
  if (shape == part.shape) return part;
  View sums = dense(shape);
  emit(Stencil{}, {input}, sums);
  return sum_over_repeats(of, std::move(sums));
}

void Gradients::add(const View& of, View part) {
  part = sum_over_repeats(of, std::move(part));
  const View own{of.tensor, of.offset, part.shape, of.strides};
  if (!covers(own)) {
    const auto [found, is_new] = pieced_.try_emplace(of.tensor);
    if (is_new) {
      found->second = like(of.tensor);  // which adds a tensor, and so may move the others
      fill_with_zeros(dense_view(found->second, graph_.tensors[of.tensor].shape));
    }
    Formula formula{2};
    formula.sum(0, 2);
    const View slice = with_tensor(own, found->second);
    return emit(formula.function, aligned_inputs({part, slice}), slice);
  }

  std::vector<TensorId>& parts = whole_[of.tensor];
  bool is_in_place = covers(part);
  for (std::size_t axis = 0; axis < own.shape.size(); ++axis)
    is_in_place = is_in_place && (own.shape[axis] == 1 || own.strides[axis] == part.strides[axis]);
  constexpr std::size_t most_parts = 3;
  if (is_in_place && parts.size() < most_parts) return parts.push_back(part.tensor);
  std::vector<View> views{part};
  for (const TensorId earlier : parts) views.push_back(with_tensor(own, earlier));
  Formula formula{static_cast<int>(views.size())};
  formula.sum(0, formula.values);
  parts = {like(of.tensor)};
  emit(formula.function, aligned_inputs(views), with_tensor(own, parts[0]));
}

std::vector<View> Gradients::parts_of(const View& of) const {
  std::vector<View> views;
  if (const auto parts = whole_.find(of.tensor); parts != whole_.end()) {
    for (const TensorId part : parts->second) views.push_back(with_tensor(of, part));
  }
  if (const auto part = pieced_.find(of.tensor); part != pieced_.end())
    views.push_back(with_tensor(of, part->second));
  return views;
}

}  // namespace systolab
