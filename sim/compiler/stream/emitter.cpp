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

const Packing* packing_of(const Tensor& tensor) {
  return tensor.packing.is_plain() ? nullptr : &tensor.packing;
}

}  // namespace

Buffers::Buffers(Operand scratchpad, const Region& region, const Slot& busy)
    : scratchpad_(scratchpad), region_(region) {
  if (busy.bytes > 0 && busy.address < region.address + region.tile_bytes) latest_ = 0;
}

Buffers::Found Buffers::find(Count tile) {
  const bool is_new = tiles_[0] != tile && tiles_[1] != tile;
  latest_ = is_new ? (latest_ + 1) % region_.slots : (tiles_[0] == tile ? 0 : 1);
  tiles_[latest_] = tile;
  return {{scratchpad_, region_.slot_address(latest_), region_.tile_bytes}, is_new};
}

void Emitter::begin_step(const Op& op) {
  const Op* before = std::exchange(op_, &op);
  if (before != nullptr) {
    if (plan_.cores > 1) ++counts_[Milestone::stage_done];
    ready_[before->output()] = {stores(), counts_[Milestone::stage_done]};
  }
  const auto exchanges = [](const Op* each) {
    return each != nullptr && std::holds_alternative<ExchangeOp>(each->work);
  };
  if ((std::exchange(layer_, op.layer) != op.layer && !plan_.overlap_layers) || exchanges(op_) ||
      exchanges(before))
    barrier_ = counts_;
}

Buffers& Emitter::weight_buffers(const MatrixOp& op, const Step& step) {
  const Access<Box>& weights = op.operands[Operand::weight];
  const auto same_as = [&](const MatrixOp& before, const Box& tile) {
    const Access<Box>& old = before.operands[Operand::weight];
    return old.tensor == weights.tensor && old.offset == weights.offset &&
           old.strides == weights.strides && before.size == op.size &&
           before.share() == op.share() && tile == step.mapping.tile;
  };
  if (weights_op_ == nullptr || !plan_.network.tensors[weights.tensor].is_constant() ||
      !same_as(*weights_op_, weights_step_->mapping.tile)) {
    weights_ = buffers(Operand::weight, step.regions[Operand::weight]);
  }
  weights_op_ = &op;
  weights_step_ = &step;
  return weights_;
}

Slot Emitter::kept_slot(TensorId tensor) const {
  return {Operand::input, plan_.tensors[tensor].chip->address, plan_.tensors[tensor].bytes};
}

void Emitter::load(TensorId id, Count first, TileAxes axes, const Slot& slot) {
  if (!set_dense_pitches(axes)) return;
  const Home& home = *plan_.tensors[id].dram;
  const Tensor& tensor = plan_.network.tensors[id];
  const bool weights =
      slot.scratchpad == Operand::weight || tensor.is_constant() || plan_.tensors[id].is_table_rows;
  Placed placed = locate(home, first, axes, slot.address, home.precision);
  const Traffic traffic = weights                     ? Traffic::weight
                          : tensor.im2col_of          ? Traffic::im2col
                          : tensor.holds_partial_sums ? Traffic::partial_sums
                                                      : Traffic::input;
  emit(Load{traffic, std::move(placed.tensor), std::move(placed.slot), slot, packing_of(tensor)},
       ready_[id].stores, ready_[id].stages);
}

void Emitter::store(const Step& step, TensorId tensor, Count first, TileAxes axes, Precision held,
                    Store command) {
  set_dense_pitches(axes);
  command.tensor = tensor;
  command.packing = packing_of(plan_.network.tensors[tensor]);
  if (plan_.network.tensors[tensor].holds_partial_sums) {
    command.traffic = Traffic::partial_sums;
    command.stage = nullptr;
  }
  for (const bool on_chip : {true, false}) {
    if (!(on_chip ? step.keeps_output : step.stores_output)) continue;
    const PlannedTensor& planned = plan_.tensors[tensor];
    Placed placed =
        locate(on_chip ? *planned.chip : *planned.dram, first, axes, command.slot.address, held);
    command.from = std::move(placed.slot);
    command.to = std::move(placed.tensor);
    command.to_slot = on_chip ? std::optional(kept_slot(tensor)) : std::nullopt;
    emit(command);
  }
}

void Emitter::emit(Load load, Count awaited_stores, Count awaited_stages) {
  ++counts_[Milestone::load_done];
  commands.push_back({layer_, barrier_, std::move(load)});
  Milestones& awaits = commands.back().awaits;
  awaits[Milestone::store_done] = std::max(awaits[Milestone::store_done], awaited_stores);
  awaits[Milestone::stage_done] = std::max(awaits[Milestone::stage_done], awaited_stages);
}

void Emitter::emit(const Compute& compute) {
  ++counts_[Milestone::compute_done];
  latest_ = compute.slots;
  commands.push_back({layer_, barrier_, compute});
}

void Emitter::emit(Vector vector) {
  ++counts_[Milestone::vector_done];
  latest_[Operand::input] = vector.inputs[0].slot;
  latest_[Operand::output] = vector.output;
  commands.push_back({layer_, barrier_, std::move(vector)});
}

void Emitter::emit(Store store) {
  ++counts_[Milestone::store_done];

  commands.push_back({layer_, barrier_, std::move(store)});
  // DRAM is used again, and another core may still be reading what was there.
  commands.back().awaits[Milestone::stage_done] = counts_[Milestone::stage_done];
}

}  // namespace systolab
