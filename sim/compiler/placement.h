// Gives every tensor its layout and address, and every step its parts of the scratchpads.
#pragma once

#include "sim/compiler/plan.h"

namespace systolab {

// The steps must have their tiles, and know what stays on chip.
void place(Plan& plan, const Experiment& experiment);

// A step's problem, as the mapper sees it.
TilingProblem problem_of(const Plan& plan, const MatrixOp& op, const Step& step,
                         const Experiment& experiment);

// The bytes of a scratchpad that tensors on chip leave for a step's tiles.
Count room_of(const Plan& plan, const Op& op, const Step& step, const Experiment& experiment,
              Operand scratchpad);

}  // namespace systolab
