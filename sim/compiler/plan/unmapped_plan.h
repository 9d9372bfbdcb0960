// The start of a plan: a step for each operation, and a number format for each tensor.
#pragma once

#include "sim/compiler/plan/formats.h"
#include "sim/compiler/plan/plan.h"

namespace systolab {

// Its steps have no tiles yet, and its tensors no addresses.
Plan unmapped_plan(Graph graph, const Experiment& experiment, Storage storage);

}  // namespace systolab
