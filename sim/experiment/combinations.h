// Keys that do not go together.
#pragma once

#include "sim/experiment/experiment.h"

namespace systolab {

// Throws an InputError at the first.
void check_combinations(const Experiment& experiment);

}  // namespace systolab
