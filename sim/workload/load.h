// From the key `workload` to a network, whatever its format.
#pragma once

#include "sim/input/node.h"
#include "sim/workload/network.h"

namespace systolab {

Network load_workload(const Node& workload, bool skip_unsupported);

}  // namespace systolab
