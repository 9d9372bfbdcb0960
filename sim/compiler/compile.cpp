#include "sim/compiler/compile.h"

#include "sim/compiler/lowering/lower.h"
#include "sim/compiler/placement.h"
#include "sim/compiler/schedule/follow.h"

namespace systolab {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

class Compiler {
 public:
  Compiler(const Network& network, const Experiment& experiment, const Judge& judge)
      : experiment_(experiment), judge_(judge), mapper_(experiment, judge) {
    plan_.network = lower(network, experiment);
  }

  Plan run(Storage storage) {
    check_layer_names();
    choose_formats(storage);
    if (experiment_.mapping.has_commands) {
      follow_schedule(plan_, experiment_);
    } else {
      choose_what_stays_on_chip();
      for (std::size_t index = 0; index < plan_.steps.size(); ++index) choose_tiles(index);
      place(plan_, experiment_);
    }
    check_capacity();
    return std::move(plan_);
  }

 private:
  const Op& op(std::size_t index) const { return plan_.network.ops[index]; }

  void check_layer_names() const {
    const Network& network = plan_.network;
    for (const auto& [name, pin] : experiment_.mapping.layers) {
      if (network.layers[layer_named(network, name, pin.origin.where())].macs() == 0)
        pin.origin.fail("this layer has no GEMM, so it has no mapping to pin");
    }
    for (const auto& [name, formats] : experiment_.precision.layers)
      layer_named(network, name, formats.second.where());
  }

  void choose_formats(Storage storage) {
    const Network& network = plan_.network;
    const TensorFormats formats(network, experiment_.precision, storage);
    for (TensorId id = 0; id < std::ssize(network.tensors); ++id) {
      plan_.tensors.push_back({formats.of(id), bytes_of(network.tensors[id].elements(),
                                                        precision_bits[formats.of(id).storage])});
    }
    for (const Lookup& lookup : network.lookups) plan_.tensors[lookup.rows].is_table_rows = true;

    plan_.steps.resize(network.ops.size());
    std::optional<std::pair<NumberFormat, int>> mode;
    int number_format = 0;
    for (std::size_t index = 0; index < plan_.steps.size(); ++index) {
      Step& step = plan_.steps[index];
      if (const auto* vector = std::get_if<VectorOp>(&op(index).work))
        step.program = formats.program(*vector);
      const auto* matrix = std::get_if<MatrixOp>(&op(index).work);
      if (matrix == nullptr) continue;
      step.arithmetic = formats.arithmetic(*matrix, op(index).layer);
      const std::pair next{step.arithmetic.accumulator,
                           step.arithmetic.input.frac + step.arithmetic.weight.frac};
      if (std::exchange(mode, next) != next) ++number_format;
      step.number_format = number_format;
    }
  }

  // An output may stay if only one step makes it, and the next reads it from the input scratchpad.
  void find_what_may_stay() {
    std::vector<int> readers(plan_.tensors.size());
    std::vector<int> writers(plan_.tensors.size());
    for (const Op& each : plan_.network.ops) {
      for (const TensorId input : each.inputs()) ++readers[input];
      ++writers[each.output()];
    }
    for (const Port& port : plan_.network.outputs) ++readers[port.view.tensor];
    // With several cores, the next step needs what the others made too.
    const bool may_keep = experiment_.mapping.keep_on_chip && experiment_.machine.cores == 1;
    may_stay_.assign(plan_.steps.size(), false);
    needed_in_dram_.assign(plan_.steps.size(), true);
    for (std::size_t index = 0; index + 1 < plan_.steps.size() && may_keep; ++index) {
      const TensorId output = op(index).output();
      std::vector<TensorId> inputs = op(index + 1).inputs();
      if (std::holds_alternative<MatrixOp>(op(index + 1).work)) inputs.pop_back();
      const auto reads = std::ranges::count(inputs, output);
      const Tensor& tensor = plan_.network.tensors[output];
      may_stay_[index] =
          reads > 0 && writers[output] == 1 && tensor.role == Tensor::Role::activation &&
          !tensor.im2col_of && !std::holds_alternative<Im2colOp>(op(index + 1).work) &&
          plan_.tensors[output].bytes <=
              experiment_.scratchpad[Operand::input].value_or(plan_.tensors[output].bytes);
      needed_in_dram_[index] = readers[output] > reads;
    }
  }

  void set_residence(std::size_t index, bool input_stays, bool output_stays) {
    Step& step = plan_.steps[index];
    step.kept_input = input_stays ? std::optional(op(index - 1).output()) : std::nullopt;
    step.keeps_output = output_stays;
    step.stores_output = !output_stays || needed_in_dram_[index];
  }

  // A tensor on chip saves two transfers, but leaves less room for tiles. This finds the cheapest
  // path through the two choices after each step.
  void choose_what_stays_on_chip() {
    find_what_may_stay();
    const std::size_t steps = plan_.steps.size();
    std::array<double, 2> cost{0, infinity};  // so far, by whether the latest output stays
    std::vector<std::array<bool, 2>> input_stays(steps);
    for (std::size_t index = 0; index < steps; ++index) {
      std::array<double, 2> next{infinity, infinity};
      const bool has_choice = may_stay_[index] || cost[1] < infinity;
      for (const bool output : {false, true}) {
        for (const bool input : {true, false}) {  // so that a tie stays on chip
          if (cost[input] == infinity || (output && !may_stay_[index])) continue;
          set_residence(index, input, output);
          const double total = cost[input] + (has_choice ? estimate(index) : 0);
          if (total < next[output]) {
            next[output] = total;
            input_stays[index][output] = input;
          }
        }
      }
      if (next[0] == infinity && next[1] == infinity) next[0] = 0;  // choose_tiles() will say why
      cost = next;
    }
    bool output = false;
    for (std::size_t index = steps; index-- > 0; output = input_stays[index][output])
      set_residence(index, input_stays[index][output], output);
  }

  double estimate(std::size_t index) {
    if (std::holds_alternative<MatrixOp>(op(index).work)) return mapper_.estimate(plan_, index);
    if (!std::holds_alternative<VectorOp>(op(index).work)) return 0;
    const VectorTiling tiling = vector_tiling(index);
    if (experiment_.mapping.objective == Objective::latency || std::isinf(tiling.cycles))
      return tiling.cycles;
    Counters counters;
    const DramDevice& device = experiment_.machine.dram.device;
    counters.cycles[Cause::vector] = static_cast<Count>(tiling.cycles);
    counters.dram_reads[Traffic::input] = static_cast<Count>(tiling.dram_bytes);
    counters.dram.read_bursts = counters.dram_reads.sum() / device.burst_bytes;
    return objective_of(experiment_.mapping.objective, counters, judge_.energy);
  }

  VectorTiling vector_tiling(std::size_t index) const {
    const Step& step = plan_.steps[index];
    const auto room = [&](Operand scratchpad) {
      return room_of(plan_, op(index), step, experiment_, scratchpad);
    };
    return tile_vector_op(
        {std::get<VectorOp>(op(index).work), step.program, room(Operand::input),
         room(Operand::output), step.kept_input, step.keeps_output, step.stores_output},
        experiment_);
  }

  void choose_tiles(std::size_t index) {
    Step& step = plan_.steps[index];
    const Layer& layer = plan_.network.layers[op(index).layer];
    if (std::holds_alternative<MatrixOp>(op(index).work)) {
      step.mapping = mapper_.choose(plan_, index);
    } else if (const auto* im2col = std::get_if<Im2colOp>(&op(index).work)) {
      const int bits = precision_bits[plan_.tensors[im2col->matrix].format.storage];
      const Count room = room_of(plan_, op(index), step, experiment_, Operand::input);
      step.mapping.tile = tile_im2col_op(*im2col, bits, room);
    } else if (std::holds_alternative<VectorOp>(op(index).work)) {
      step.tiling = vector_tiling(index);
      if (std::isinf(step.tiling.cycles)) {
        refuse_scratchpads(layer, {{step.tiling.all_input_bytes(), 0, step.tiling.output_bytes}},
                           experiment_, "one window or row");
      }
    }
  }

  void check_capacity() const {
    const DramConfig& dram = experiment_.machine.dram;
    const Count each = dram.device.capacity_bytes();
    if (dram.kind != DramKind::banked || plan_.dram_bytes <= each * dram.channels) return;
    const auto mib = [](Count bytes) { return ceil_div(bytes, Count{1} << 20); };
    experiment_.value_of("dram.channels")
        .fail(
            "the workload needs {} MiB of DRAM, and a channel of {} has {} MiB; {} channels would "
            "hold it, where there {}",
            mib(plan_.dram_bytes), experiment_.dram_device, mib(each),
            ceil_div(plan_.dram_bytes, each),
            dram.channels == 1 ? "is 1" : fmt::format("are {}", dram.channels));
  }

  const Experiment& experiment_;
  const Judge& judge_;
  Mapper mapper_;
  Plan plan_;
  std::vector<bool> may_stay_, needed_in_dram_;  // of each step's output
};

}  // namespace

Plan compile(const Network& network, const Experiment& experiment, const Judge& judge,
             Storage storage) {
  return Compiler(network, experiment, judge).run(storage);
}

}  // namespace systolab
