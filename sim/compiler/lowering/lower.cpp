#include "sim/compiler/lowering/lower.h"

namespace systolab {

Graph lower(const Network& network, const Experiment& experiment) {
  Graph graph(with_batch(network, experiment));
  apply_sparsity(graph, experiment);
  if (experiment.mode == Mode::training) add_training(graph, experiment);
  if (experiment.lowering == Lowering::explicit_matrix) write_im2col_out(graph);
  if (experiment.lowering == Lowering::winograd) use_winograd(graph);
  if (experiment.machine.cores > 1) share_among_cores(graph, experiment);
  return graph;
}

}  // namespace systolab
