// The keys of `sparsity` whose values have a form of their own.
#pragma once

#include "sim/experiment/experiment.h"

namespace systolab {

void read_pattern(const Node& node, Experiment& experiment);  // `dense`, or `2:4`
void read_block(const Node& node, Experiment& experiment);    // `none`, `auto`, or `16x32`
void read_dense_layers(const Node& node, Experiment& experiment);

}  // namespace systolab
