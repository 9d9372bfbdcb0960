// How the steps go through each tensor, from which its layout follows.
#pragma once

#include "sim/compiler/plan.h"

namespace systolab {

// Gives each tensor a home, without an address yet, wherever a step uses it: in DRAM, on chip or
// both.
void choose_layouts(Plan& plan);

}  // namespace systolab
