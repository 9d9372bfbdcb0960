// From a network for one sample to the operations that the machine runs.
#pragma once

#include "sim/experiment/experiment.h"
#include "sim/workload/network.h"

namespace systolab {

// Adds the batch as the outermost axis of every tensor but the constants, runs attention a few
// heads at a time so that its scores can stay on chip, and writes im2col out if it is explicit.
// Ports and lookups still describe one sample.
Network lower(const Network& network, const Experiment& experiment);

}  // namespace systolab
