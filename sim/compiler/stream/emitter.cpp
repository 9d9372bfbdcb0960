#include "sim/compiler/stream/emitter.h"

namespace systolab {
namespace {

// False if the tile is empty, as one that lies wholly in the padding is.
bool set_dense_pitches(TileAxes& axes) {
  Count pitch = 1;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis)
    axis->pitch = std::exchange(pitch, pitch * axis->count);
  return pitch > 0;
}

Traffic traffic_of(const PlannedTensor& tensor, Operand operand) {
  if (operand == Operand::weight || tensor.is_constant() || tensor.is_table_rows)
    return Traffic::weight;
  if (tensor.im2col_of) return Traffic::im2col;
  return tensor.holds_partial_sums ? Traffic::partial_sums : Traffic::input;
}

bool has_same_weight_tiles(const MatrixStep& a, const MatrixStep& b) {
  const auto tiles = [](const MatrixStep& step) {
    const Access<Box>& weights = step.op.operands[Operand::weight];
    return std::tie(weights.tensor, weights.offset, weights.strides, step.op.size, step.op.share(),
                    step.mapping.tile);
  };
  return tiles(a) == tiles(b);
}

}  // namespace

void Emitter::begin_step(std::size_t index) {
  index_ = index;
  const Step& step = plan_.steps[index];
  bool needs_fence = std::exchange(layer_, step->layer) != step->layer && !plan_.overlap_layers;
  if (index > 0) {
    const Step& before = plan_.steps[index - 1];
    if (plan_.cores > 1) ++counts_[Milestone::barrier_passed];
    ready_[before->output] = {counts_[Milestone::store_done], counts_[Milestone::barrier_passed]};
    // Messages name no slots, so nothing else keeps them in order with the steps around them.
    needs_fence = needs_fence || step.as<CollectiveStep>() || before.as<CollectiveStep>();
  }
  if (needs_fence) fence_ = counts_;
}

TileSlots& Emitter::weight_slots(const MatrixStep& step) {
  const MatrixStep* before = std::exchange(weights_step_, &step);
  // In a memory that they share, the steps in between may have overwritten them.
  const bool have_own_memory =
      plan_.scratchpads.operands_in(plan_.scratchpads.holder[Operand::weight]) == 1;
  if (before == nullptr || !have_own_memory ||
      !plan_.tensors[step.op.operands[Operand::weight].tensor].is_constant() ||
      !has_same_weight_tiles(*before, step))
    weights_ = slots(step, Operand::weight);
  return weights_;
}

Slot Emitter::kept_slot(TensorId tensor) const {
  return {plan_.kept_memory(), plan_.tensors[tensor].chip->address, plan_.tensors[tensor].bytes};
}

const Packing* Emitter::packing_of(TensorId tensor) const {
  const Packing& packing =
      values_.packings.empty() ? plan_.tensors[tensor].packing : values_.packings[tensor];
  return packing.is_plain() ? nullptr : &packing;
}

void Emitter::load(Operand operand, TensorPart&& part, const Slot& slot) {
  if (!set_dense_pitches(part.axes)) return;
  const PlannedTensor& tensor = plan_.tensors[part.tensor];
  TransferEnds ends =
      locate(*tensor.dram, part.first, part.axes, slot.address, tensor.dram->precision);
  Milestones& awaits = emit(Load{operand, traffic_of(tensor, operand), std::move(ends.tensor),
                                 std::move(ends.slot), slot, packing_of(part.tensor)});
  const Ready& ready = ready_[part.tensor];
  awaits[Milestone::store_done] = std::max(awaits[Milestone::store_done], ready.stores);
  awaits[Milestone::barrier_passed] = std::max(awaits[Milestone::barrier_passed], ready.barriers);
}

void Emitter::write_output(TensorPart part, Precision held, Readout from) {
  set_dense_pitches(part.axes);
  if (has_values()) from.values = &values_.channels[index_];
  const PlannedTensor& tensor = plan_.tensors[part.tensor];
  const auto destination = [&](const Placement& placement) {
    TransferEnds ends = locate(placement, part.first, part.axes, from.slot.address, held);
    from.elements = std::move(ends.slot);
    return std::move(ends.tensor);
  };
  const Residence& residence = plan_.steps[index_]->residence;
  if (residence.keeps_output) {
    Strided to = destination(*tensor.chip);
    emit(Move{from, std::move(to), kept_slot(part.tensor), part.tensor});
  }
  if (residence.stores_output) {
    Strided to = destination(*tensor.dram);
    emit(Store{tensor.holds_partial_sums ? Traffic::partial_sums : Traffic::output, from,
               std::move(to), part.tensor, packing_of(part.tensor)});
  }
}

}  // namespace systolab
