// Dataflows by their names, wherever a user gives one.
#pragma once

#include "sim/experiment/experiment.h"

namespace systolab {

// Those of every registered array model.
Names dataflow_names();
Dataflow read_dataflow(const Node& name);

// The key `array.dataflow`: a name, or `best` for the three of the systolic array together.
std::vector<Dataflow> read_array_dataflows(const Node& name);

// Throws an InputError at `place` unless the machine's array has this dataflow.
void require_dataflow(const Machine& machine, Dataflow dataflow, const Node& place);

}  // namespace systolab
