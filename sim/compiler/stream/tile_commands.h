// The commands that move and compute one tile of a GEMM.
#pragma once

#include "sim/compiler/stream/emitter.h"

namespace systolab {

// A tile's inputs with their halo. Its slot holds them as (sample, positions..., group, channel).
struct InputTile {
  TensorPart part;  // to load
  Im2col reader;    // the address generator, set up to read them from a slot at `address`

  InputTile(const Tile& tile, const Access<Box>& access, const Slides& slides,
            const NumberFormat& format, Count address);
  Count elements() const { return reader.outer_m * reader.outer_m_pitch; }
};

// The address generator for inputs whose whole tensor is on chip.
Im2col read_in_place(const Tile& tile, const Access<Box>& access, const Slides& slides,
                     const PlannedTensor& tensor);

void load_weights(const Tile& tile, const MatrixStep& step, const Slot& slot, Emitter& emitter);
Compute compute_of(const Tile& tile, const MatrixStep& step, const Im2col& input,
                   PerOperand<Slot> slots);
void write_outputs(const Tile& tile, const MatrixStep& step, const Slot& slot, Emitter& emitter);

// Partial sums go to `address` in DRAM and come back just as they lie in their slot.
Store spill_of(const Tile& tile, const MatrixStep& step, const Slot& slot, Count address);
Load reload_of(const Store& spill);

}  // namespace systolab
