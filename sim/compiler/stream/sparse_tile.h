// What is left of a tile's GEMMs when the array skips the weights that are not there.
#pragma once

#include "models/spec/command.h"
#include "models/spec/machine.h"
#include "sim/compiler/graph/graph.h"

namespace systolab {

// For an operation that has SparseWeights.
void skip_zeros(Compute& compute, const Tile& tile, const LoweredMatrixOp& op,
                const ArrayConfig& array, bool with_values);

}  // namespace systolab
