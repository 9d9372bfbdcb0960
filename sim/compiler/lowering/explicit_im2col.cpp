#include "sim/compiler/lowering/lower.h"

namespace systolab {
namespace {

void expand(LoweredMatrixOp& op, int layer, Graph& graph) {
  Box& weights = op.operands[Operand::weight].strides;
  bool is_a_matrix_already = true;
  Count step = 0;  // of K in the weights, which must be even for a plain GEMM to read them
  Count taps = 1;
  for (int axis = 2; axis >= 0; --axis) {
    const Count kernel = op.size[kernel_loops[axis]];
    const Slide& slide = op.slides[axis];
    is_a_matrix_already = is_a_matrix_already && kernel == 1 && slide.padding == 0 &&
                          slide.size == op.size[position_loops[axis]];
    if (kernel > 1 && step == 0) step = weights[kernel_loops[axis]];
    if (kernel > 1 && weights[kernel_loops[axis]] != step * taps) return;
    taps *= kernel;
  }
  if (step == 0) step = weights[Loop::channel];
  if (is_a_matrix_already || (op.size[Loop::channel] > 1 && weights[Loop::channel] != step * taps))
    return;

  Access<Box>& input = op.operands[Operand::input];
  const GemmShape shape = gemm_shape(op.size);
  const Count width = op.size[Loop::group] * shape[Dim::k];
  const TensorId id =
      graph.add_activation(graph.tensors[input.tensor].name + " (im2col)", {shape[Dim::m], width});
  graph.tensors[id].im2col_of = input.tensor;
  graph.ops.push_back({layer, Im2colOp{op.size, op.slides, input, id}});

  input = {id, 0, {}};
  input.strides[Loop::channel] = 1;
  input.strides[Loop::group] = shape[Dim::k];
  Count stride = width;
  for (int axis = 2; axis >= 0; --axis) {
    op.size[kernel_loops[axis]] = 1;
    op.slides[axis] = {op.size[position_loops[axis]]};
    input.strides[position_loops[axis]] = stride;
    stride *= op.slides[axis].size;
  }
  input.strides[Loop::outer_m] = stride;
  op.size[Loop::channel] = shape[Dim::k];
  weights[Loop::channel] = step;
}

}  // namespace

void write_im2col_out(Graph& graph) {
  for (LoweredOp& op : std::exchange(graph.ops, {})) {
    if (auto* matrix = op.gemm()) expand(*matrix, op.layer, graph);
    graph.ops.push_back(std::move(op));
  }
}

}  // namespace systolab
