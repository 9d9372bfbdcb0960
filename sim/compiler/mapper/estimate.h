// Estimates of a mapping's cycles, each slower and closer than the one before: two lower bounds in
// closed form, and a dry run of its tiles. They only rank candidates; no reported figure is one of
// theirs.
#pragma once

#include "sim/compiler/plan/buffer.h"
#include "sim/compiler/plan/mapping.h"

namespace systolab {

// The DRAM as a pipe, in accelerator cycles.
struct DramPipe {
  // As one core sees it, while `cores` of them share its bandwidth equally.
  DramPipe(const Machine& machine, Count cores);

  double cycles_per_byte = 0;
  double latency = 0;
  double first_row = 0;  // to open one
  Count burst_bytes = 1;
  double turn_around = 0;  // from reading to writing, or back

  double refresh_interval = std::numeric_limits<double>::infinity();
  double refresh_stall = 0;

  // How long work that takes `busy` lasts with the refreshes in its way.
  double with_refresh(double busy) const {
    return busy + refresh_stall * static_cast<double>(static_cast<Count>(
                                      busy / (refresh_interval - refresh_stall)));
  }
  // The cycles of a transfer. One that is not a whole number of bursts wastes about a burst.
  double time(double bytes) const {
    const auto whole = static_cast<Count>(2 * bytes + 1) / 2;
    return static_cast<double>(whole % burst_bytes == 0 ? whole : whole + burst_bytes - 1) *
           cycles_per_byte;
  }
};

// One tiling, before its loop order is chosen.
struct TiledWork {
  // A loop's tiles are all alike but the last. `share` is of the loop's elements, and `cycles` is a
  // factor of a Compute's cycles on the array.
  struct Tile {
    double share = 1, cycles = 1;
  };
  struct Loop {
    Count tiles = 1;
    Tile usual, last;
  };
  PerDim<Loop> loops;
  Loop groups;

  double computes = 1;
  double array_cycles = 0;  // if no fold ever waited, less the last one's drain
  double drain = 0;         // from when the array could start another fold to the end of its last
  PerOperand<double> read_lag;  // from then until it has read the last of an operand
  PerOperand<Count> slots;
  PerOperand<double> pass_bytes;  // of all an operand's tiles, once; for outputs, as accumulators
  double stored_bytes = 0;        // of all outputs, to DRAM
  double move_cycles = 0;         // of all outputs, on chip

  PerDim<Count> tiles() const {
    return {{loops[Dim::m].tiles, loops[Dim::k].tiles, loops[Dim::n].tiles}};
  }
  // The share of an operand's elements that its usual tile has, or its last one.
  double share(Operand operand, Tile Loop::*part) const;
};

struct Estimate {
  double cycles = 0;
  PerOperand<double> loaded_bytes;  // for outputs, the partial sums, which are also stored
  double dram_bytes = 0;
};

// The first Loads, the array without a stall, and the last Store. No loop order takes less.
double least_cycles(const TiledWork& work, const DramPipe& pipe);

// A lower bound for one loop order. The array, each operand's slots and the DRAM could each be the
// bottleneck, and this is the time of the slowest, as if it never had to wait for the others.
Estimate bound(const TiledWork& work, const LoopOrder& order, const DramPipe& pipe);

// Follows the slots and the DRAM's queue through the Computes, and extrapolates from the first
// `most_dry_computes` of them.
inline constexpr Count most_dry_computes = 384;
double dry_run(const TiledWork& work, const LoopOrder& order, const DramPipe& pipe);

}  // namespace systolab
