// Which outputs stay on chip for the next step, and so need not go through DRAM.
#pragma once

#include "sim/compiler/mapper/mapper.h"

namespace systolab {

// Sets each step's Residence.
void choose_residence(Plan& plan, Mapper& mapper);

}  // namespace systolab
