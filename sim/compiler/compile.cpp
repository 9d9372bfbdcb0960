#include "sim/compiler/compile.h"

#include "sim/compiler/allocate/allocate.h"
#include "sim/compiler/lowering/lower.h"
#include "sim/compiler/mapper/residence.h"
#include "sim/compiler/plan/unmapped_plan.h"
#include "sim/compiler/written/check.h"

namespace systolab {
namespace {

void check_layer_names(const Outline& network, const Experiment& experiment) {
  for (const auto& [name, pin] : experiment.mapping.layers) {
    if (network.layers[layer_named(network, name, pin.origin.where())].macs() == 0)
      pin.origin.fail("this layer has no GEMM, so it has no mapping to pin");
  }
  for (const auto& [name, formats] : experiment.precision.layers)
    layer_named(network, name, formats.second.where());
}

void check_capacity(const Plan& plan, const Experiment& experiment) {
  const DramConfig& dram = experiment.machine.dram;
  const Count each = dram.device.capacity_bytes();
  if (dram.kind != DramKind::banked || plan.dram_bytes <= each * dram.channels) return;
  const auto mib = [](Count bytes) { return ceil_div(bytes, Count{1} << 20); };
  experiment.value_of("dram.channels")
      .fail(
          "the workload needs {} MiB of DRAM, and a channel of {} has {} MiB; {} channels would "
          "hold it, where there {}",
          mib(plan.dram_bytes), experiment.dram_device, mib(each), ceil_div(plan.dram_bytes, each),
          dram.channels == 1 ? "is 1" : fmt::format("are {}", dram.channels));
}

// No word grows by more than from int4 to fp32. With all their addresses and sizes stretched by
// that much, written commands overlap just where they did.
void stretch_written_commands(const Plan& plan, Plan& wide) {
  constexpr Count stretch = 8;
  const Count first_spill = wide.dram_bytes;
  wide.written = plan.written;
  for (WrittenCommand& command : wide.written) {
    for (Slot& slot : command.slots.items) {
      slot = {slot.memory, slot.address * stretch, slot.bytes * stretch};
      Count& size = wide.scratchpad_bytes[slot.memory];
      size = std::max(size, slot.address + slot.bytes);
    }
    if (command.spill_address == 0) continue;
    command.spill_address = first_spill + command.spill_address * stretch;
    wide.dram_bytes =
        std::max(wide.dram_bytes, command.spill_address + command.slots[Operand::output].bytes);
  }
}

}  // namespace

Plan compile(const Network& network, const Experiment& experiment, const Evaluator& evaluator,
             Storage storage) {
  Graph graph = lower(network, experiment);
  check_layer_names(graph, experiment);
  Plan plan = unmapped_plan(std::move(graph), experiment, storage);
  if (experiment.mapping.has_commands) {
    use_written_commands(plan, experiment);
  } else {
    Mapper mapper(experiment, evaluator);
    // With several cores, the next step needs what the others made too.
    if (experiment.mapping.keep_on_chip && plan.cores == 1) choose_residence(plan, mapper);
    for (Step& step : plan.steps) mapper.choose_tiles(plan, step);
    size_buffers(plan, experiment.mapping.double_buffering);
    allocate(plan, experiment.machine.dram);
  }
  check_capacity(plan, experiment);
  return plan;
}

Plan in_model_formats(const Plan& plan, const Network& network, const Experiment& experiment) {
  Plan wide = unmapped_plan(lower(network, experiment), experiment, Storage::model);
  for (MemoryConfig& memory : wide.scratchpads.memories) memory.bytes.reset();
  for (std::size_t index = 0; index < plan.steps.size(); ++index) {
    wide.steps[index].visit([&]<class Kind>(Kind& step) {
      const Kind& own = *plan.steps[index].as<Kind>();
      step.residence = own.residence;
      step.take_tiles_of(own);
    });
  }
  size_buffers(wide, true);
  for (std::size_t index = 0; index < plan.steps.size(); ++index) {
    for (const Operand operand : all_operands)
      wide.steps[index]->buffers[operand].slots = plan.steps[index]->buffers[operand].slots;
  }
  allocate(wide, experiment.machine.dram);
  stretch_written_commands(plan, wide);
  return wide;
}

}  // namespace systolab
