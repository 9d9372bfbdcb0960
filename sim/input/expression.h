// Named parameters in workload files, and arithmetic on them.
#pragma once

#include <map>

#include "sim/input/node.h"

namespace systolab {

using Parameters = std::map<std::string, Node, std::less<>>;

// A copy of `node` with every `$name` and `$(expression)` in its scalars replaced by its value.
Node substitute(const Node& node, const Parameters& parameters);
// The value of a scalar that is one expression, without a `$`.
Node evaluate(const Node& expression, const Parameters& parameters);

}  // namespace systolab
