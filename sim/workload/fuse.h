// Removes the operations that the hardware would not run by themselves.
#pragma once

#include "sim/workload/network.h"

namespace systolab {

// Drops operations that no output needs. Folds a ReLU, a clip or a quantisation into the operation
// before it, a batch norm or a bias into a GEMM, and a chain of element-wise operations into one.
// Layers that are left without operations go too, and names are made unique.
void simplify(Network& network);

}  // namespace systolab
