// What the steps of one core's command stream share. The scoreboard orders commands by the slots
// that they use. The emitter adds the waits that go through DRAM, such as a Load's for the Store
// that wrote its tensor.
#pragma once

#include "models/spec/command.h"
#include "sim/compiler/plan/plan.h"

namespace systolab {

// A buffer's slots, and which tile each holds.
class TileSlots {
 public:
  TileSlots() = default;
  // Starts with the slot that is clear of `busy`, so that a step's first tile can load while the
  // step before still runs.
  TileSlots(const Buffer& buffer, const Slot& busy)
      : buffer_(buffer),
        tracker_(buffer.slots,
                 busy.bytes > 0 && busy.address < buffer.address + buffer.tile_bytes ? 1 : 0) {}

  struct Found {
    Slot slot;
    bool is_new;  // the tile is not there yet
  };
  Found find(Count tile) {
    const auto [index, is_new] = tracker_.find(tile);
    return {buffer_.slot(index), is_new};
  }

 private:
  Buffer buffer_;
  SlotTracker tracker_;
};

// A tile of a tensor: its first element, and its axes in the order in which its slot has them.
struct TensorPart {
  TensorId tensor;
  Count first;
  TileAxes axes;
};

class Emitter {
 public:
  Emitter(const Plan& plan, const PlanValues& values, Count core)
      : plan_(plan), values_(values), core_(core), ready_(plan.tensors.size()) {}

  const Plan& plan() const { return plan_; }
  bool has_values() const { return !values_.channels.empty(); }
  Count core() const { return core_; }
  // For every step in turn, also those that this core has no share of.
  void begin_step(std::size_t index);

  TileSlots slots(const StepBase& step, Operand operand) const {
    return {step.buffers[operand], latest_[operand]};
  }
  // They keep their tiles if the GEMM before had the same ones, as a recurrent layer's steps do.
  TileSlots& weight_slots(const MatrixStep& step);
  // All of a tensor that is on chip.
  Slot kept_slot(TensorId tensor) const;
  // The Stores that a Load of the tensor must wait for.
  Count ready(TensorId tensor) const { return ready_[tensor].stores; }
  // How many commands so far will reach a milestone.
  Count count(Milestone milestone) const { return counts_[milestone]; }

  void load(Operand operand, TensorPart&& part, const Slot& slot);
  // Results leave their slot: to DRAM, to their place on chip or to both, as the step has it.
  // `from` needs only its slot, and its output stage if it has one. `held` is the slot's format.
  void write_output(TensorPart part, Precision held, Readout from);

  // Gives the new command's waits, to add to.
  template <class Action>
  Milestones& emit(Action&& action);

  std::vector<Command> commands;

 private:
  // What must have happened before a tensor can be loaded.
  struct Ready {
    Count stores = 0, barriers = 0;
  };

  const Packing* packing_of(TensorId tensor) const;

  const Plan& plan_;
  const PlanValues& values_;
  const Count core_;
  std::size_t index_ = 0;  // of the step
  int layer_ = -1;
  Milestones counts_;
  Milestones fence_;          // the milestones that every later command waits for
  std::vector<Ready> ready_;  // by tensor, as of the steps before this one
  PerOperand<Slot> latest_;   // the slots of the latest Compute or Vector
  TileSlots weights_;
  const MatrixStep* weights_step_ = nullptr;
};

template <class Action>
Milestones& Emitter::emit(Action&& action) {
  using Kind = std::remove_cvref_t<Action>;
  Command& command = commands.emplace_back();
  command.layer = layer_;
  command.awaits = fence_;
  if constexpr (std::is_same_v<Kind, Compute>) latest_ = action.slots;
  if constexpr (std::is_same_v<Kind, Vector>) {
    latest_[Operand::input] = action.inputs[0].slot;
    latest_[Operand::output] = action.output;
  }
  if constexpr (!std::is_same_v<Kind, Barrier>) {
    ++counts_[end_of[Kind::queue]];
    // DRAM is used again, and another core may still be reading what was there.
    if (Kind::queue == Queue::store)
      command.awaits[Milestone::barrier_passed] = counts_[Milestone::barrier_passed];
  }
  command.action = std::forward<Action>(action);
  return command.awaits;
}

}  // namespace systolab
