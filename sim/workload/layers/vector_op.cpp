#include "sim/workload/layers/vector_op.h"

namespace systolab {

VectorInput aligned_input(const View& view, const Shape& shape) {
  VectorInput input{broadcast(view, shape), {}};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const bool repeats = input.view.strides[axis] == 0;
    input.maps.push_back(repeats ? IndexMap{IndexMap::Kind::broadcast, 1}
                                 : IndexMap{IndexMap::Kind::same, shape[axis]});
  }
  return input;
}

IndexMap tap_map(Count size, Count outputs,
                 const std::function<void(Count, std::vector<IndexMap::Tap>&)>& fill) {
  constexpr Count most_taps = Count{1} << 24;
  auto taps = std::make_shared<IndexMap::Taps>();
  for (Count output = 0, total = 0; output < outputs; ++output) {
    fill(output, taps->emplace_back());
    total += std::max<Count>(1, std::ssize(taps->back()));
    if (std::max(total, outputs) > most_taps)
      throw InputError("its windows are past the limit of 2^24 positions along one axis");
  }
  return {IndexMap::Kind::taps, size, std::move(taps)};
}

VectorOp make_vector_op(VectorFunction function, const std::vector<VectorInput>& inputs,
                        const View& output, int innermost, Clamp clamp) {
  const auto is_plain = [&](int axis) {
    return output.shape[axis] == 1 && std::ranges::all_of(inputs, [&](const VectorInput& input) {
             return input.maps[axis].kind != IndexMap::Kind::taps &&
                    input.maps[axis].kind != IndexMap::Kind::lanes && input.maps[axis].size == 1;
           });
  };
  std::vector<int> axes;
  for (int axis = 0; axis < std::ssize(output.shape); ++axis) {
    if (axis != innermost && !is_plain(axis)) axes.push_back(axis);
  }
  if (innermost >= 0 && !is_plain(innermost)) axes.push_back(innermost);
  if (axes.size() >= most_vector_axes) {  // the batch needs one
    throw InputError("shape {} has more than {} axes that are longer than 1",
                     shape_text(output.shape), most_vector_axes - 1);
  }

  VectorOp op{{}, std::move(function), {}, {output.tensor, output.offset, {}}, clamp};
  for (const VectorInput& input : inputs)
    op.inputs.push_back({{input.view.tensor, input.view.offset, {}}, {}});
  for (const int axis : axes) {
    op.size.push_back(output.shape[axis]);
    op.output.strides.push_back(output.strides[axis]);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      op.inputs[i].access.strides.push_back(inputs[i].view.strides[axis]);
      op.inputs[i].maps.push_back(inputs[i].maps[axis]);
    }
  }
  if (axes.empty()) {  // a single element
    op.size = op.output.strides = {1};
    for (VectorOp::Input& input : op.inputs)
      input = {{input.access.tensor, input.access.offset, {1}}, {IndexMap{}}};
  }
  return op;
}

void add_vector_op(Builder& builder, VectorFunction function,
                   const std::vector<VectorInput>& inputs, const View& output, int innermost,
                   Clamp clamp) {
  builder.add(make_vector_op(std::move(function), inputs, output, innermost, clamp));
}

}  // namespace systolab
