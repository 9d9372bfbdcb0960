// The systolic array, in which each PE passes its operands to its neighbours. It has three
// dataflows: weight, output and input stationary (docs/timing.md).
#pragma once

#include "models/dataflow/array_model.h"

namespace systolab {

// How a dataflow lays a GEMM on the array.
struct SystolicFlow {
  std::string_view name;
  Dim rows, cols, time;
  Operand left, top;  // what enters at each edge; outputs always leave at the bottom
  Operand stationary;

  // Otherwise the top operand is loaded ahead of each fold and stays in the PEs.
  constexpr bool outputs_stay() const { return stationary == Operand::output; }
};

// ws, os and is, in that order.
const std::vector<Dataflow>& systolic_dataflows();

// For what draws, clocks or tests this very array. Null for another kind of array.
const SystolicFlow* systolic_flow(Dataflow dataflow);

}  // namespace systolab
