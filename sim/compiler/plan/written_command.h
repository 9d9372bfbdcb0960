// A command that a user wrote (docs/commands.md), once it has been checked.
#pragma once

#include "models/spec/command.h"
#include "sim/compiler/graph/tiles.h"

namespace systolab {

struct WrittenCommand {
  enum class Kind : std::uint8_t {
    load_inputs,
    load_weights,
    load_sums,
    compute,
    store_sums,
    store_outputs
  };

  Kind kind = Kind::compute;
  Tile tile;
  PerOperand<Slot> slots;   // a transfer has only its own operand's
  Count spill_address = 0;  // in DRAM, of partial sums
  Milestones awaits;
  std::string where;  // its file and line

  // Of a Compute.
  Dataflow dataflow = nullptr;
  bool adds = false;
  Count pack = 1;

  // The milestone that it reaches when it ends.
  Milestone end() const {
    if (kind == Kind::compute) return Milestone::compute_done;
    return kind < Kind::compute ? Milestone::load_done : Milestone::store_done;
  }
};

}  // namespace systolab
