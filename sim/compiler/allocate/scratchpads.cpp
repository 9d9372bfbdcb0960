#include "sim/compiler/allocate/scratchpads.h"

#include "sim/compiler/allocate/allocator.h"

namespace systolab {
namespace {

// Enough for two slots in every buffer.
Count bytes_needed(const Plan& plan, MemoryId memory) {
  Count most = 1;
  for (const Step& step : plan.steps) {
    for (const Operand operand : all_operands) {
      if (plan.scratchpads.holder[operand] != memory) continue;
      const Count buffers =
          plan.scratchpads.operands_in(memory) * 2 * step->buffers[operand].tile_bytes;
      most = std::max(most, buffers + plan.kept_bytes(*step, memory));
    }
  }
  return most;
}

// Whole tensors go to the memory's ends, and a step's buffers share what is left between them.
void place_in(Plan& plan, MemoryId memory) {
  Allocator allocator(plan.scratchpad_bytes[memory], 1);
  // A plan of one step, as the mapper tries them, may start with its input on chip already.
  if (const auto& input = plan.steps[0]->residence.kept_input;
      input && memory == plan.kept_memory())
    plan.tensors[*input].chip->address = allocator.place_low(plan.tensors[*input].bytes, 0);
  const Count sharers = plan.scratchpads.operands_in(memory);
  for (std::size_t index = 0; index < plan.steps.size(); ++index) {
    StepBase& step = *plan.steps[index];
    allocator.begin_step(index);
    if (step.residence.keeps_output && memory == plan.kept_memory()) {
      PlannedTensor& output = plan.tensors[step.output];
      output.chip->address = allocator.place_near_an_end(output.bytes, index + 1);
    }
    auto [address, bytes] = allocator.largest_gap();
    for (const Operand operand : all_operands) {
      if (plan.scratchpads.holder[operand] != memory) continue;
      Buffer& buffer = step.buffers[operand];
      buffer.memory = memory;
      buffer.bytes = bytes / sharers;
      buffer.address = std::exchange(address, address + buffer.bytes);
    }
  }
}

}  // namespace

void place_in_scratchpads(Plan& plan) {
  for (const MemoryId memory : plan.scratchpads.ids()) {
    const std::optional<Count>& size = plan.scratchpads[memory].bytes;
    plan.scratchpad_bytes[memory] = size ? *size : bytes_needed(plan, memory);
    place_in(plan, memory);
  }
}

}  // namespace systolab
