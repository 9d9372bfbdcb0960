// What an experiment's machine is made of, and its area (docs/energy.md).
#pragma once

#include "models/dataflow/array_model.h"
#include "sim/cost/sram.h"
#include "sim/experiment/experiment.h"

namespace systolab {

// A multiplier or an adder, in pJ for one use and in square micrometres.
struct UnitCost {
  double pj = 0, um2 = 0;
};
UnitCost multiplier_cost(const Technology& technology, const Format& a, const Format& b);
UnitCost adder_cost(const Technology& technology, const Format& format);

// The operands as a layer's PEs take them.
Formats with_winograd(Formats formats);
// An input's register holds its share of a block of inputs, and a weight's its index too.
PerOperand<double> register_bits(const Formats& formats, const Pattern& pattern);
// A tree of two-way multiplexers. One bit of that switches like a register bit of its area.
UnitCost selector_cost(const Technology& technology, const Format& input, const Pattern& pattern);

// Areas and leakage are of all cores, and a scratchpad is one core's.
struct Hardware {
  // An unbounded scratchpad is built as large as its `occupancy`.
  Hardware(const Experiment& experiment, const PerMemory<Count>& occupancy);

  struct Scratchpad {
    Count bytes = 0;
    double word_bytes = 0;
    SramCost cost;
  };
  PerMemory<Scratchpad> scratchpads;

  Formats formats;  // the widest that any layer uses
  Count pe_register_bits = 0;
  Count skew_register_bits = 0;  // of the whole array
  double pe_um2 = 0;

  double array_mm2 = 0, vector_mm2 = 0, sram_mm2 = 0;
  double transfer_mm2 = 0;  // the interconnect, the codecs, and what skips blocks
  double total_mm2() const { return array_mm2 + vector_mm2 + sram_mm2 + transfer_mm2; }
  double leakage_mw = 0;

  // On an FPGA.
  std::optional<Count> dsp_slices, block_rams;

 private:
  void add_array(const Experiment& experiment, const ArrayParts& parts);
  void add_scratchpad(const Experiment& experiment, MemoryId memory, Count bytes,
                      const PerOperand<double>& word_bytes);
  void count_fpga_blocks(const Experiment& experiment);
};

}  // namespace systolab
