// The event level's arithmetic.
#pragma once

#include "models/dataflow/matrix.h"
#include "models/spec/arithmetic.h"

namespace systolab {

// outputs += inputs x weights, in the array's order: `depth` products are summed from zero, and
// then added to the output. Gives the number of overflows.
Count multiply_add(const Arithmetic& arithmetic, Count depth, const Matrix& inputs,
                   const Matrix& weights, Matrix& outputs);

}  // namespace systolab
