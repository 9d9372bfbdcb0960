// The plain array's way to the scratchpads: one element at a time, in the cycle in which it is
// needed. `index` is a place in the fold's whole GEMM.
#pragma once

#include "models/array/plain/value.h"

namespace systolab::plain {

// An input or a weight enters the array.
Value read_element(Fold& fold, Operand operand, const GemmShape& index,
                   const MemoryContents& memories);

// A sum has left the array, and is added to its output.
void add_to_output(Fold& fold, const GemmShape& index, Word sum, const MemoryContents& memories);

}  // namespace systolab::plain
