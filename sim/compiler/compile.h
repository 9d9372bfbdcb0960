// From a network and an experiment to a plan.
#pragma once

#include "sim/compiler/formats.h"
#include "sim/compiler/mapper/mapper.h"

namespace systolab {

// Throws an InputError if the network does not fit the machine.
Plan compile(const Network& network, const Experiment& experiment, const Judge& judge,
             Storage storage = Storage::experiment);

}  // namespace systolab
