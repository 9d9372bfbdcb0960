// Training with values: a step on the machine for each batch, epoch after epoch.
#pragma once

#include "sim/run/inference.h"

namespace systolab {

// The figures are those of the first step.
Outcome train(const Plan& plan, const Experiment& experiment, const RunOptions& options);

}  // namespace systolab
