// The energy, leakage and area of an SRAM, from CACTI 7's table (docs/energy.md).
#pragma once

#include "models/spec/count.h"

namespace systolab {

struct SramCost {
  double read_pj = 0, write_pj = 0;  // of one word
  double leakage_mw = 0;
  double area_mm2 = 0;
};

// `node_nm` is one of the table's. Each figure rises with the size.
SramCost sram_cost(int node_nm, double bytes, double word_bytes);

}  // namespace systolab
