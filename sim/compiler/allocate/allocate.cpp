#include "sim/compiler/allocate/allocate.h"

#include "sim/compiler/allocate/dram.h"
#include "sim/compiler/allocate/scratchpads.h"

namespace systolab {
namespace {

// Gives each tensor a placement, still without an address, wherever some step uses it.
void choose_layouts(Plan& plan) {
  struct Uses {
    std::vector<TensorUse> in_dram, on_chip;
  };
  std::vector<Uses> uses(plan.tensors.size());
  const UseVisitor record = [&](TensorId id, const TensorUse& use, bool is_on_chip) {
    (is_on_chip ? uses[id].on_chip : uses[id].in_dram).push_back(use);
  };
  for (const Step& each : plan.steps)
    each.visit([&](const auto& step) { step.visit_uses(record); });

  for (std::size_t id = 0; id < plan.tensors.size(); ++id) {
    PlannedTensor& tensor = plan.tensors[id];
    const Precision storage = tensor.format.storage;
    const auto placement = [&](const std::vector<TensorUse>& list,
                               bool one_block) -> std::optional<Placement> {
      if (list.empty()) return std::nullopt;
      return Placement{0, storage,
                       tensor.im2col_of
                           ? Layout(tensor)
                           : choose_layout(tensor, precision_bits[storage], list, one_block)};
    };
    tensor.dram = placement(uses[id].in_dram, false);
    tensor.chip = placement(uses[id].on_chip, true);
  }
}

}  // namespace

void size_buffers(Plan& plan, bool double_buffering) {
  for (Step& each : plan.steps) {
    const TileSizes tiles = each.visit([&](const auto& step) { return step.tile_sizes(plan); });
    StepBase& step = *each;
    step.occupancy = {};
    step.occupancy[plan.kept_memory()] = plan.kept_bytes(step, plan.kept_memory());
    for (const Operand operand : all_operands) {
      const Count bytes = tiles.bytes[operand];
      const Count slots = slots_for(bytes, plan.room_for(step, operand), double_buffering);
      step.buffers[operand] = {bytes, slots};
      step.occupancy[plan.scratchpads.holder[operand]] +=
          bytes * std::min(slots, tiles.counts[operand]);
    }
  }
}

void allocate(Plan& plan, const DramConfig& dram) {
  choose_layouts(plan);
  place_in_scratchpads(plan);
  place_in_dram(plan, dram);
}

}  // namespace systolab
