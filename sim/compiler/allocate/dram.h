// The DRAM addresses of the tensors, and of the partial sums that steps spill.
#pragma once

#include "sim/compiler/plan/plan.h"

namespace systolab {

void place_in_dram(Plan& plan, const DramConfig& dram);

}  // namespace systolab
