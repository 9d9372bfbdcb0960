// The scratchpad addresses of the tensors that stay on chip, and of each step's buffers.
#pragma once

#include "sim/compiler/plan/plan.h"

namespace systolab {

void place_in_scratchpads(Plan& plan);

}  // namespace systolab
