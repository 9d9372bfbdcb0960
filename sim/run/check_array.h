// A test for anyone who writes an ArrayModel.
#pragma once

#include <string>

#include "models/spec/gemm.h"

namespace systolab {

// Runs seeded GEMMs on seeded sizes of the array, in int8, fp32 and fixed point. The clocked array
// must give the outputs of plain loops, and the cycles and counters of the model's laws. Gives the
// first difference in words, with the experiment that shows it, or an empty string if there is
// none.
std::string check_against_plain_loops(Dataflow dataflow, int cases = 300);

}  // namespace systolab
