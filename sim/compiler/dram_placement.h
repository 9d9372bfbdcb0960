// The DRAM addresses of the tensors, and of the partial sums that each step spills.
#pragma once

#include "sim/compiler/plan.h"

namespace systolab {

void place_in_dram(Plan& plan, const std::vector<Count>& spill_bytes, const DramConfig& dram);

}  // namespace systolab
