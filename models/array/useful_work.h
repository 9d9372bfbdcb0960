// Which of the elements that go through an array are real. Padding, and the zeros between groups
// that share the array, look like any other value to a PE. Only the address generators know them.
#pragma once

#include "models/dataflow/laws.h"

namespace systolab {

// Adds a Compute's `macs`, `gated_macs`, `occupied_pes` and `edge_zeros`.
void count_useful_work(const Compute& compute, const FoldLaws& laws, const MemoryContents& memories,
                       ArrayCounters& counts);

}  // namespace systolab
