#include "sim/compiler/placement.h"

#include "sim/compiler/dram_placement.h"
#include "sim/compiler/sparse_weights.h"
#include "sim/compiler/tensor_uses.h"

namespace systolab {
namespace {

constexpr Count unbounded = Count{1} << 60;

Count kept_bytes(const Plan& plan, TensorId output, const Step& step) {
  return (step.kept_input ? plan.tensors[*step.kept_input].bytes : 0) +
         (step.keeps_output ? plan.tensors[output].bytes : 0);
}

// Sizes the slots of each step, and gives the bytes of partial sums that it spills.
Count size_slots(const Plan& plan, const Op& op, Step& step, const Experiment& experiment) {
  PerOperand<Count> bytes;
  PerOperand<Count> tiles{{2, 2, 2}};
  const auto* matrix = std::get_if<MatrixOp>(&op.work);
  const Box& tile = step.mapping.tile;
  PerDim<Count> counts;
  if (matrix != nullptr) {
    bytes = tile_bytes(problem_of(plan, *matrix, step, experiment), tile);
    counts = tile_counts(matrix->share(), tile);
    const Count steps = shares_of(matrix->share(), tile);
    for (const Operand operand : all_operands) tiles[operand] = steps / counts[reuse_dim[operand]];
  } else if (const auto* im2col = std::get_if<Im2colOp>(&op.work)) {
    bytes[Operand::input] = bytes_of(input_tile_elements(im2col->size, im2col->slides, tile),
                                     precision_bits[plan.tensors[im2col->matrix].format.storage]);
  } else if (const auto* vector = std::get_if<VectorOp>(&op.work)) {
    bytes = {{step.tiling.all_input_bytes(), 0, step.tiling.output_bytes}};
    if (step.tiling.tile == vector->size) tiles = {{1, 1, 1}};
  }
  for (const Operand operand : all_operands) {
    Region& region = step.regions[operand];
    region.tile_bytes = bytes[operand];
    region.slots = slots_for(bytes[operand], room_of(plan, op, step, experiment, operand),
                             experiment.mapping.double_buffering);
    step.occupancy[operand] = bytes[operand] * std::min(region.slots, tiles[operand]);
  }
  step.occupancy[Operand::input] += kept_bytes(plan, op.output(), step);
  const bool spills = matrix != nullptr && passes(Operand::output, step.mapping.order, counts,
                                                  step.regions[Operand::output].slots) > 1;
  step.spill_bytes = spills ? counts[Dim::m] * counts[Dim::n] * bytes[Operand::output] : 0;
  return spills ? step.spill_bytes * shares_of(matrix->size, matrix->share()) : 0;
}

// Tensors that stay on chip go to the two ends of the input scratchpad in turn, and tiles go
// between.
void place_on_chip(Plan& plan, const Experiment& experiment) {
  for (const Operand operand : all_operands) {
    Count& capacity = plan.scratchpad_bytes[operand] = experiment.scratchpad[operand].value_or(1);
    for (std::size_t i = 0; i < plan.steps.size() && !experiment.scratchpad[operand]; ++i) {
      const Step& step = plan.steps[i];
      const Count kept =
          operand == Operand::input ? kept_bytes(plan, plan.network.ops[i].output(), step) : 0;
      capacity = std::max(capacity, 2 * step.regions[operand].tile_bytes + kept);
    }
    for (Step& step : plan.steps) {
      step.regions[operand].address = 0;
      step.regions[operand].bytes = capacity;
    }
  }
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    Step& step = plan.steps[i];
    Region& region = step.regions[Operand::input];
    const auto take = [&](const PlannedTensor& tensor) {
      region.bytes -= tensor.bytes;
      if (tensor.chip->address == 0) region.address = tensor.bytes;
    };
    const PlannedTensor* input = step.kept_input ? &plan.tensors[*step.kept_input] : nullptr;
    if (input != nullptr) take(*input);
    if (!step.keeps_output) continue;
    PlannedTensor& output = plan.tensors[plan.network.ops[i].output()];
    output.chip->address = input != nullptr && input->chip->address > 0
                               ? 0
                               : plan.scratchpad_bytes[Operand::input] - output.bytes;
    take(output);
  }
}

}  // namespace

Count room_of(const Plan& plan, const Op& op, const Step& step, const Experiment& experiment,
              Operand scratchpad) {
  if (!experiment.scratchpad[scratchpad]) return unbounded;
  return *experiment.scratchpad[scratchpad] -
         (scratchpad == Operand::input ? kept_bytes(plan, op.output(), step) : 0);
}

TilingProblem problem_of(const Plan& plan, const MatrixOp& op, const Step& step,
                         const Experiment& experiment) {
  const Arithmetic& formats = step.arithmetic;
  const TensorId output = op.operands[Operand::output].tensor;
  TilingProblem problem{
      op.share(),
      op.slides,
      {{precision_bits[formats.input.storage], precision_bits[formats.weight.storage],
        precision_bits[formats.accumulator.storage]}},
      precision_bits[plan.tensors[output].format.storage],
      {},
      step.kept_input.has_value(),
      step.keeps_output,
      step.stores_output};
  problem.may_pack = experiment.mapping.pack_groups && !op.sparse;
  problem.cores = shares_of(op.size, op.share());
  for (std::size_t axis = 0; axis < op.slides.size(); ++axis) {  // some share may miss the padding
    if (op.share()[position_loops[axis]] < op.size[position_loops[axis]])
      problem.slides[axis].padding = 0;
  }
  for (const Operand operand : all_operands) {
    const Packing& packing = plan.network.tensors[op.operands[operand].tensor].packing;
    const int bits = operand == Operand::output ? problem.stored_bits : problem.bits[operand];
    problem.packed[operand] = packing.bits_each(bits) / (bits + packing.index_bits);
    problem.bits[operand] += packing.index_bits;
  }
  if (op.sparse) {
    problem.pattern = op.sparse->pattern;
    problem.live_share = std::max(op.sparse->live_share, 0.01);
    problem.packed[Operand::input] *=
        static_cast<double>(op.sparse->channels) / static_cast<double>(op.size[Loop::channel]);
  }
  for (const Operand operand : all_operands)
    problem.room[operand] = experiment.scratchpad[operand].value_or(unbounded);
  if (experiment.scratchpad[Operand::input])
    problem.room[Operand::input] -= kept_bytes(plan, output, step);
  if (problem.input_on_chip)
    problem.room[Operand::input] =
        std::min<Count>(0, problem.room[Operand::input]);  // it needs none
  return problem;
}

void place(Plan& plan, const Experiment& experiment) {
  plan.overlap_layers = experiment.mapping.overlap_layers;
  plan.array = experiment.machine.array;
  plan.cores = experiment.machine.cores;
  choose_layouts(plan);
  std::vector<Count> spill_bytes;
  for (std::size_t i = 0; i < plan.steps.size(); ++i)
    spill_bytes.push_back(size_slots(plan, plan.network.ops[i], plan.steps[i], experiment));
  place_on_chip(plan, experiment);
  place_in_dram(plan, spill_bytes, experiment.machine.dram);
}

}  // namespace systolab
