// From a network for one sample to the operations that the machine runs.
#pragma once

#include "sim/compiler/graph/graph.h"
#include "sim/experiment/experiment.h"

namespace systolab {

// The passes below, in their order, as far as the experiment has them on. Ports and lookups still
// describe one sample.
Graph lower(const Network& network, const Experiment& experiment);

// Adds the batch as the outermost axis of every tensor but the constants, and runs attention a few
// heads at a time so that its scores can stay on chip.
Network with_batch(const Network& network, const Experiment& experiment);
// Settles the densities, prunes and compacts the weights, and chooses each tensor's packing.
void apply_sparsity(Graph& graph, const Experiment& experiment);
// Adds the loss, the backward pass, the all-reduce and the updates.
void add_training(Graph& graph, const Experiment& experiment);
void write_im2col_out(Graph& graph);
void use_winograd(Graph& graph);
// Gives each GEMM the share that a core takes, and adds the reduction of those that split K.
void share_among_cores(Graph& graph, const Experiment& experiment);

}  // namespace systolab
