// What the steps of a command stream share: the slots, and the order of Loads after Stores.
#pragma once

#include "models/spec/command.h"
#include "sim/compiler/plan.h"

namespace systolab {

// The one or two slots of a region, and which tile each holds.
class Buffers {
 public:
  Buffers() = default;
  // Starts with the slot that is clear of `busy`, so that a step's first tile can load while the
  // step before still runs.
  Buffers(Operand scratchpad, const Region& region, const Slot& busy);

  struct Found {
    Slot slot;
    bool is_new;  // the tile is not there yet
  };
  Found find(Count tile);

 private:
  Operand scratchpad_ = Operand::input;
  Region region_;
  std::array<Count, 2> tiles_{-1, -1};
  Count latest_ = 1;
};

class Emitter {
 public:
  Emitter(const Plan& plan, Count core) : plan_(plan), core_(core), ready_(plan.tensors.size()) {}

  const Plan& plan() const { return plan_; }
  Count core() const { return core_; }
  // For every step in turn, also those that this core has no share of.
  void begin_step(const Op& op);

  Buffers buffers(Operand scratchpad, const Region& region) const {
    return {scratchpad, region, latest_[scratchpad]};
  }
  // They keep their tiles if the GEMM before had the same ones, as a recurrent layer's steps do.
  Buffers& weight_buffers(const MatrixOp& op, const Step& step);
  // All of a tensor that is on chip.
  Slot kept_slot(TensorId tensor) const;
  // The Stores that a Load of the tensor must wait for.
  Count ready(TensorId tensor) const { return ready_[tensor].stores; }
  const Milestones& counts() const { return counts_; }
  Count stores() const { return counts_[Milestone::store_done]; }

  // `axes` give the slot's order, outermost first; their pitches are filled in.
  void load(TensorId tensor, Count first, TileAxes axes, const Slot& slot);
  // To DRAM, to the input scratchpad or to both, as the step says.
  void store(const Step& step, TensorId tensor, Count first, TileAxes axes, Precision held,
             Store command);

  void emit(Load load, Count awaited_stores, Count awaited_stages = 0);
  void emit(const Compute& compute);
  void emit(Vector vector);
  void emit(Store store);

  std::vector<Command> commands;

 private:
  struct Ready {
    Count stores = 0, stages = 0;
  };

  const Plan& plan_;
  const Count core_;
  const Op* op_ = nullptr;
  int layer_ = -1;
  Milestones counts_;
  Milestones barrier_;
  std::vector<Ready> ready_;  // by tensor, as of the steps before this one
  PerOperand<Slot> latest_;
  Buffers weights_;
  const MatrixOp* weights_op_ = nullptr;
  const Step* weights_step_ = nullptr;
};

struct Tile;

// Makes the commands of one step, a tile at a time.
class StepStream {
 public:
  virtual ~StepStream() = default;
  // The cores that have a tile of it. They are the first so many.
  virtual Count sharers() const = 0;
  // False after the last tile.
  virtual bool emit_tile() = 0;
  // The next one, if the step goes through a GEMM's loops.
  virtual const Tile* tile() const { return nullptr; }
};

}  // namespace systolab
