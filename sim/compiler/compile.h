// From a network and an experiment to a plan. The folders beside this file are the passes, and each
// uses only those that come before it here:
//   graph     the compiler's own form of a network
//   lowering  rewrites the graph into the operations that the machine runs
//   plan      the steps, the number formats and the layouts
//   allocate  gives out addresses
//   mapper    chooses tiles, and what stays on chip
//   stream    makes a plan's commands
//   written   reads, checks and writes commands as text
#pragma once

#include "sim/compiler/mapper/mapper.h"
#include "sim/compiler/plan/formats.h"

namespace systolab {

// Throws an InputError if the network does not fit the machine.
Plan compile(const Network& network, const Experiment& experiment, const Evaluator& evaluator,
             Storage storage = Storage::experiment);

// The same tiles in the same order and slots, but of the model's own formats. Its scratchpads are
// as large as those need, so it is only for computing values, and its cycles mean nothing.
Plan in_model_formats(const Plan& plan, const Network& network, const Experiment& experiment);

}  // namespace systolab
