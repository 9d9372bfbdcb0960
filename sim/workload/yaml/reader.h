// Reads a workload that is written in YAML (docs/workloads.md).
#pragma once

#include "sim/input/node.h"
#include "sim/workload/network.h"

namespace systolab {

Network read_yaml_workload(const Node& document);

}  // namespace systolab
