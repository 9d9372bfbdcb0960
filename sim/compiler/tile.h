// One tile of a GEMM's loops, and the commands that move and compute it.
#pragma once

#include "sim/compiler/stream/emitter.h"

namespace systolab {

struct Tile {
  Box first, extent;

  // The tile's first element, and its axes along `loops`.
  std::pair<Count, TileAxes> part_of(const Access<Box>& access, std::span<const Loop> loops) const;
  Count elements(Operand operand) const;  // of its matrix in all groups
};

// Whether an operand's tiles differ along the loop.
bool indexes(Loop loop, Operand operand);

// Loads the tile's inputs with their halo, as (batch, positions..., group, channel), unless they
// are there already, and sets the address generator up to read them.
Im2col load_inputs(const Tile& tile, const Access<Box>& access, const Slides& slides,
                   const Buffers::Found& found, Emitter& emitter);
// The address generator for inputs whose whole tensor is on chip.
Im2col read_in_place(const Tile& tile, const Access<Box>& access, const Slides& slides,
                     const PlannedTensor& tensor);

void load_weights(const Tile& tile, const MatrixOp& op, const Slot& slot, Emitter& emitter);
Compute compute_of(const Tile& tile, const MatrixOp& op, const Step& step, const Im2col& input,
                   PerOperand<Slot> slots);
void store_outputs(const Tile& tile, const MatrixOp& op, const Step& step, const Slot& slot,
                   Emitter& emitter);
// Partial sums go to `address` in DRAM and come back just as they lie in their slot.
Store spill_of(const Tile& tile, const Step& step, const Slot& slot, Count address);
Load reload_of(const Store& spill);

}  // namespace systolab
