#include "sim/compiler/tensor_uses.h"

#include <numeric>

#include "sim/compiler/sparse_weights.h"

namespace systolab {
namespace {

Use matrix_use(Operand operand, const Access<Box>& access, const Box& size, const Slides& slides,
               const Box& tile) {
  Use use{access.offset, {}};
  const auto add = [&](Loop loop) {
    use.axes.push_back({size[loop], access.strides[loop], tile[loop], true});
  };
  add(Loop::group);
  if (operand != Operand::weight) add(Loop::batch);
  if (operand != Operand::output) add(Loop::channel);
  if (operand != Operand::input) add(Loop::filter);
  for (std::size_t axis = 0; axis < slides.size(); ++axis) {
    const Loop position = position_loops[axis];
    if (operand != Operand::input) {
      add(operand == Operand::weight ? kernel_loops[axis] : position);
      continue;
    }
    const Count read =
        Footprint(slides[axis], 0, tile[position], 0, tile[kernel_loops[axis]]).count;
    use.axes.push_back(
        {slides[axis].size, access.strides[position], std::max<Count>(1, read), false});
  }
  return use;
}

// Each core's tiles start at its share, and a sparse GEMM's inputs have more channels than its
// loop.
Use matrix_use(Operand operand, const MatrixOp& op, Box tile) {
  Box size = op.size;
  // Tiles that start at multiples of `step` only may reach into the last block of a layout.
  const auto start_at = [&](Loop loop, Count step) {
    if (step % tile[loop] != 0) tile[loop] = std::gcd(std::gcd(tile[loop], step), size[loop]);
  };
  for (const Loop loop : {Loop::group, Loop::batch, Loop::depth, Loop::height, Loop::width,
                          Loop::channel, Loop::filter}) {
    if (op.share()[loop] < size[loop]) start_at(loop, op.share()[loop]);
  }
  if (op.sparse && operand == Operand::input) {
    const auto [kept, block] = op.sparse->pattern;
    const Count channels = std::exchange(size[Loop::channel], op.sparse->channels);
    Count& own = tile[Loop::channel];
    own = own == channels   ? op.sparse->channels
          : own % kept == 0 ? own / kept * block
                            : std::gcd(block, op.sparse->channels);
  }
  return matrix_use(operand, op.operands[operand], size, op.slides, tile);
}

// Calls `visit` with each tensor that a step goes through, how, and whether it does so on chip.
template <class Visit>
void for_each_use(const Op& op, const Step& step, const Visit& visit) {
  const auto output = [&](const Use& use) {
    if (step.keeps_output) visit(op.output(), use, true);
    if (step.stores_output) visit(op.output(), use, false);
  };
  if (const auto* matrix = std::get_if<MatrixOp>(&op.work)) {
    const auto use = [&](Operand operand) {
      return matrix_use(operand, *matrix, step.mapping.tile);
    };
    visit(matrix->operands[Operand::input].tensor, use(Operand::input),
          step.kept_input.has_value());
    visit(matrix->operands[Operand::weight].tensor, use(Operand::weight), false);
    output(use(Operand::output));
  } else if (const auto* im2col = std::get_if<Im2colOp>(&op.work)) {
    visit(
        im2col->input.tensor,
        matrix_use(Operand::input, im2col->input, im2col->size, im2col->slides, step.mapping.tile),
        false);
    visit(im2col->matrix, Use{}, false);
  } else if (const auto* vector_op = std::get_if<VectorOp>(&op.work)) {
    const VectorOp& vector = *vector_op;
    const Coordinates& tile = step.tiling.tile;
    for (const auto& [access, reaches] : vector.inputs) {
      Use use{access.offset, {}};
      for (std::size_t axis = 0; axis < tile.size(); ++axis) {
        const Reach& reach = reaches[axis];
        use.axes.push_back({reach.size, access.strides[axis],
                            std::max<Count>(1, reach.span(0, tile[axis]).count),
                            reach.kind != Reach::Kind::taps});
      }
      visit(access.tensor, use, step.kept_input == access.tensor);
    }
    Use use{vector.output.offset, {}};
    for (std::size_t axis = 0; axis < tile.size(); ++axis)
      use.axes.push_back({vector.size[axis], vector.output.strides[axis], tile[axis], true});
    output(use);
  }
}

}  // namespace

void choose_layouts(Plan& plan) {
  std::vector<std::array<std::vector<Use>, 2>> uses(plan.tensors.size());
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    for_each_use(plan.network.ops[i], plan.steps[i],
                 [&](TensorId id, const Use& use, bool on_chip) {
                   uses[id][on_chip ? 1 : 0].push_back(use);
                 });
  }
  for (std::size_t id = 0; id < plan.tensors.size(); ++id) {
    PlannedTensor& planned = plan.tensors[id];
    const Tensor& tensor = plan.network.tensors[id];
    const Precision storage = planned.format.storage;
    const auto home = [&](const std::vector<Use>& list, bool one_block) -> std::optional<Home> {
      if (list.empty()) return std::nullopt;
      return Home{0, storage,
                  tensor.im2col_of
                      ? Layout(tensor)
                      : choose_layout(tensor, precision_bits[storage], list, one_block)};
    };
    planned.dram = home(uses[id][0], false);
    planned.chip = home(uses[id][1], true);
  }
}

}  // namespace systolab
