// Everything that the hardware counts. Each count belongs to the layer of the command behind it.
#pragma once

#include <vector>

#include "models/spec/gemm.h"

namespace systolab {

// Why a cycle passed. The first that applies is its cause.
enum class Cause : std::uint8_t { array, vector, load_wait, store_wait };
template <class T>
using PerCause = EnumArray<Cause, T, 4>;

// What a transfer carries.
enum class Traffic : std::uint8_t { input, weight, output, partial_sums, im2col };
template <class T>
using PerTraffic = EnumArray<Traffic, T, 5>;

struct ArrayCounters {
  Count macs = 0;
  Count gated_macs = 0;  // those with a zero operand, under zero gating
  Count folds = 0;
  Count occupied_pes = 0;         // summed over the folds
  PerOperand<Count> edge;         // elements in at the edges, and out at the bottom
  PerOperand<Count> edge_zeros;   // of those, zeros that no scratchpad holds
  Count output_reads = 0;         // partial sums read back to be added to
  PerOperand<Count> pe_writes;    // to registers in PEs
  PerOperand<Count> skew_writes;  // to the skew registers at the edges
  PerOperand<Count> hops;         // from a PE to its neighbour

  void add(const ArrayCounters& other, Count times = 1);
  bool operator==(const ArrayCounters&) const = default;
};

// The cycles that the folds would take by the laws, if none had to wait for its operands. They
// only say what bounds a layer, and are no part of its time.
struct FoldCycles {
  Count streaming = 0;
  Count preloading = 0;  // that the streaming does not hide
  Count all = 0;         // with any filling and draining between folds

  bool operator==(const FoldCycles&) const = default;
};

struct VectorCounters {
  Count operations = 0;
  Count read_bytes = 0;     // of the input scratchpad
  Count written_bytes = 0;  // to the output scratchpad

  bool operator==(const VectorCounters&) const = default;
};

struct DramCounters {
  Count read_bursts = 0;
  Count write_bursts = 0;
  Count row_hits = 0;
  Count activates = 0;

  DramCounters& operator+=(const DramCounters& other);
  bool operator==(const DramCounters&) const = default;
};

// What a DRAM does whether or not it is used, summed over its channels.
struct DramStandby {
  Count clocks = 0;
  Count open_clocks = 0;  // with a row open
  Count refreshes = 0;
};

struct Counters {
  PerCause<Count> cycles;
  Count tiles = 0;
  ArrayCounters array;
  FoldCycles unhindered;
  VectorCounters vector;
  Count overflows = 0;           // values that saturated or wrapped around
  PerOperand<Count> dma_reads;   // bytes out of each operand's slots
  PerOperand<Count> dma_writes;  // bytes into them
  PerTraffic<Count> dram_reads;  // bytes
  PerTraffic<Count> dram_writes;
  DramCounters dram;
  Count metadata_bytes = 0;  // of the DRAM's
  Count coded_bytes = 0;     // into an encoder, or out of a decoder
  Count link_bytes = 0;
  Count idle_cycles = 0;  // of the store waits: for other cores

  Counters& operator+=(const Counters& other);
  bool operator==(const Counters&) const = default;
};

using Ledger = std::vector<Counters>;  // by layer

}  // namespace systolab
