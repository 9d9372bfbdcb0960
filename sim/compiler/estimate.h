// A quick estimate of a mapping's cycles. It only ranks candidates: no reported figure is one of
// its.
#pragma once

#include "sim/compiler/mapping.h"

namespace systolab {

// The DRAM as a pipe, in accelerator cycles.
struct Pipe {
  explicit Pipe(const Machine& machine);

  double cycles_per_byte = 0;
  double latency = 0;
  double per_transfer = 0;  // for part-used bursts and row misses
  double per_store = 0;     // for turning the bus around, and back

  double time(double bytes, double transfers) const {
    return bytes * cycles_per_byte + transfers * per_transfer;
  }
};

// One tiling, before its loop order is chosen. A step is one Compute.
struct TiledWork {
  PerDim<Count> tiles;  // of each tile of groups
  double group_tiles = 1;
  double steps = 1;
  double array_cycles = 0;  // if no fold ever waited, less the last one's drain
  double last_step = 0;     // its part of array_cycles
  double drain = 0;         // from when the array could start another fold to the end of its last
  PerOperand<double> read_lag;  // from then until it has read the last of an operand
  PerOperand<Count> slots;
  PerOperand<double> tile_bytes;
  PerOperand<double> pass_bytes;  // of all an operand's tiles, once; for outputs, as accumulators
  double stored_bytes = 0;        // of all outputs, to DRAM
  double move_cycles = 0;         // of all outputs, on chip
  double last_share = 1;          // the last output tile's, of all
};

struct Estimate {
  double cycles = 0;
  PerOperand<double> loaded_bytes;  // for outputs, the partial sums, which are also stored
  double dram_bytes = 0;
};

// No loop order takes less.
double least_cycles(const TiledWork& work, const Pipe& pipe);
Estimate estimate(const TiledWork& work, const LoopOrder& order, const Pipe& pipe);

}  // namespace systolab
