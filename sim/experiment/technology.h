// The cost of each action and part in one process node (docs/energy.md).
#pragma once

#include <optional>

#include "models/spec/gemm.h"
#include "models/spec/precision.h"
#include "sim/input/node.h"

namespace systolab {

struct Technology {
  PerPrecision<double> multiply_pj, add_pj, multiply_um2, add_um2;
  double register_pj_per_bit = 0, register_um2_per_bit = 0;
  double mux_um2_per_bit = 0;
  double wire_pj_per_bit_mm = 0;
  double idle_pe_pj = 0;
  double logic_leakage_mw_per_mm2 = 0;
  double dram_pj_per_bit = 0;  // for the ideal and fixed DRAM, which have no currents

  // SRAM costs come from a node of the CACTI table, times these.
  double sram_table_nm = 0;
  double sram_energy_scale = 0, sram_leakage_scale = 0, sram_area_scale = 0;
  // Figures for one scratchpad, which replace the table's.
  struct Sram {
    std::optional<double> read_pj, write_pj, leakage_mw, area_mm2;
  };
  PerOperand<Sram> sram;

  // Only an FPGA has these.
  std::optional<double> dsp_bits_a, dsp_bits_b, block_ram_bytes, block_ram_word_bytes;
};

// The built-in file for `node_nm`, or the one that `settings` names as `file`, with the other
// entries of `settings` in place of its own.
Technology read_technology(Count node_nm, const Node& settings);

}  // namespace systolab
