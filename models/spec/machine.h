// The parameters of the hardware. Their defaults and ranges are in sim/experiment/keys.cpp.
#pragma once

#include <vector>

#include "models/spec/dram_config.h"
#include "models/spec/memory.h"

namespace systolab {

// How closely the array is simulated: see models/array/array_unit.h.
enum class Detail : std::uint8_t { event, registers, pes };
inline constexpr EnumArray<Detail, std::string_view, 3> detail_names{{"event", "register", "pe"}};

// How output-stationary results leave the array.
enum class Drain : std::uint8_t { shift, direct };

struct ArrayConfig {
  Count rows = 1;
  Count cols = 1;
  bool overlap_folds = false;
  Drain drain = Drain::shift;
  bool zero_gating = false;

  Count pes() const { return rows * cols; }
};

// From each chip to the next, in a ring.
struct LinkConfig {
  double bytes_per_cycle = 1;
  Count latency_cycles = 0;
};

struct Machine {
  double clock_mhz = 1;
  Detail detail = Detail::event;
  ArrayConfig array;
  std::vector<Dataflow> dataflows;  // that the array has; the mapper picks one for each GEMM
  MemoryTable scratchpads;          // of each core
  Count vector_lanes = 1;
  Count command_window = 48;  // unfinished commands that a controller can hold
  DramConfig dram;
  Count cores = 1;
  double interconnect_bytes_per_cycle = 1;
  LinkConfig link;

  bool has_one_dataflow() const { return dataflows.size() == 1; }
  Count pes() const { return cores * array.pes(); }
  // Between the DRAM and the cores together. One core needs no interconnect.
  double memory_bytes_per_cycle() const {
    return cores > 1 ? std::min(interconnect_bytes_per_cycle, dram_peak_bytes_per_cycle())
                     : dram_peak_bytes_per_cycle();
  }

  double dram_peak_bytes_per_cycle() const { return dram.peak_bytes_per_cycle(clock_mhz); }

  // A Move takes a word of the output scratchpad a cycle, or goes as fast as
  // the DRAM if that is faster: the DMA's bus is wide enough for both.
  double on_chip_cycles(Count elements, Count bytes) const {
    return std::min(static_cast<double>(elements) / static_cast<double>(array.cols),
                    static_cast<double>(bytes) / dram_peak_bytes_per_cycle());
  }
};

}  // namespace systolab
