#include "sim/compiler/placement.h"

#include <map>
#include <numeric>

#include "sim/compiler/sparse_weights.h"

namespace systolab {
namespace {

constexpr Count unbounded = Count{1} << 60;
constexpr Count alignment = 64;

Count kept_bytes(const Plan& plan, TensorId output, const Step& step) {
  return (step.kept_input ? plan.tensors[*step.kept_input].bytes : 0) +
         (step.keeps_output ? plan.tensors[output].bytes : 0);
}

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

// First fit. Memory is used again once its last reader has gone by: the Stores that would overwrite
// it are behind that reader's in their queue.
class Allocator {
 public:
  Count allocate(Count bytes) {
    bytes = round_up(bytes, alignment);
    Count address = floor_;
    for (auto used = used_.begin(); used != used_.end() && used->first - address < bytes; ++used)
      address = used->second;
    used_[address] = address + bytes;
    peak_ = std::max(peak_, address + bytes);
    return address;
  }
  Count allocate_for_good(Count bytes) {
    peak_ += round_up(bytes, alignment);
    return std::exchange(floor_, peak_);
  }
  void release(Count address) { used_.erase(address); }
  Count peak() const { return peak_; }

 private:
  std::map<Count, Count> used_;  // begin to end
  Count floor_ = 0, peak_ = 0;
};

void place_in_dram(Plan& plan, const std::vector<Count>& spill_bytes) {
  const Network& network = plan.network;
  std::vector<bool> lasts(plan.tensors.size());
  for (const Port& port : network.outputs) lasts[port.view.tensor] = true;
  Allocator allocator;
  for (const Lookup& lookup : network.lookups) {
    if (!plan.tensors[lookup.table].dram)
      allocator.allocate_for_good(plan.tensors[lookup.table].bytes);
  }
  for (std::size_t id = 0; id < plan.tensors.size(); ++id) {
    lasts[id] = lasts[id] || network.tensors[id].role != Tensor::Role::activation;
    if (lasts[id] && plan.tensors[id].dram)
      plan.tensors[id].dram->address = allocator.allocate_for_good(plan.tensors[id].bytes);
  }

  std::vector<std::size_t> last_use(plan.tensors.size());
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    for (const TensorId input : network.ops[i].inputs()) last_use[input] = i;
    last_use[network.ops[i].output()] = i;
  }
  std::vector<bool> live(plan.tensors.size());
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    const TensorId output = network.ops[i].output();
    if (plan.tensors[output].dram && !lasts[output] && !live[output]) {
      live[output] = true;
      plan.tensors[output].dram->address = allocator.allocate(plan.tensors[output].bytes);
    }
    if (spill_bytes[i] > 0)
      allocator.release(plan.steps[i].spill_address = allocator.allocate(spill_bytes[i]));
    for (const TensorId input : network.ops[i].inputs()) {
      if (last_use[input] != i || !live[input]) continue;
      live[input] = false;
      allocator.release(plan.tensors[input].dram->address);
    }
  }
  plan.dram_bytes = allocator.peak();
}

// Each layer has the DRAM to itself.
void place_layer_by_layer(Plan& plan, const std::vector<Count>& spill_bytes) {
  const std::vector<Op>& ops = plan.network.ops;
  std::vector<bool> placed(plan.tensors.size());
  Allocator allocator;
  plan.dram_bytes = 0;
  for (std::size_t i = 0; i < ops.size(); ++i) {
    if (i > 0 && ops[i].layer != ops[i - 1].layer) allocator = {};
    const auto put = [&](TensorId id) {
      if (plan.tensors[id].dram && !placed[id])
        plan.tensors[id].dram->address = allocator.allocate(plan.tensors[id].bytes);
      placed[id] = true;
    };
    std::ranges::for_each(ops[i].inputs(), put);
    put(ops[i].output());
    if (spill_bytes[i] > 0) plan.steps[i].spill_address = allocator.allocate(spill_bytes[i]);
    plan.dram_bytes = std::max(plan.dram_bytes, allocator.peak());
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
  place_in_dram(plan, spill_bytes);
  const DramConfig& dram = experiment.machine.dram;
  if (plan.network.separate_layers &&
      plan.dram_bytes > dram.device.capacity_bytes() * dram.channels)
    place_layer_by_layer(plan, spill_bytes);
}

}  // namespace systolab
