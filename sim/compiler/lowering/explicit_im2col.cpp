#include "sim/compiler/lowering/lower.h"

namespace systolab {
namespace {

void expand(MatrixOp& op, int layer, Network& network) {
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
  Tensor matrix{network.tensors[input.tensor].name + " (im2col)",
                Tensor::Role::activation,
                {shape[Dim::m], op.size[Loop::group] * shape[Dim::k]}};
  matrix.im2col_of = input.tensor;
  const auto id = static_cast<TensorId>(network.tensors.size());
  network.ops.push_back({layer, Im2colOp{op.size, op.slides, input, id}});

  input = {id, 0, {}};
  input.strides[Loop::channel] = 1;
  input.strides[Loop::group] = shape[Dim::k];
  Count stride = matrix.shape[1];
  for (int axis = 2; axis >= 0; --axis) {
    op.size[kernel_loops[axis]] = 1;
    op.slides[axis] = {op.size[position_loops[axis]]};
    input.strides[position_loops[axis]] = stride;
    stride *= op.slides[axis].size;
  }
  input.strides[Loop::batch] = stride;
  op.size[Loop::channel] = shape[Dim::k];
  weights[Loop::channel] = step;
  network.tensors.push_back(std::move(matrix));
}

}  // namespace

void write_im2col_out(Network& network) {
  for (Op& op : std::exchange(network.ops, {})) {
    if (auto* matrix = std::get_if<MatrixOp>(&op.work)) expand(*matrix, op.layer, network);
    network.ops.push_back(std::move(op));
  }
}

}  // namespace systolab
