// Gives every tensor its layout and address, and every step its parts of the scratchpads.
#pragma once

#include "sim/compiler/plan/plan.h"

namespace systolab {

// Gives each step's buffers their tiles' sizes, and as many slots as fit. The steps must have their
// tiles, and know what stays on chip.
void size_buffers(Plan& plan, bool double_buffering);

// The buffers must have their sizes.
void allocate(Plan& plan, const DramConfig& dram);

}  // namespace systolab
