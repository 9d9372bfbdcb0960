#include "sim/compiler/lowering/lower.h"

namespace systolab {

Network lower(const Network& network, const Experiment& experiment) {
  Network lowered = with_batch(network, experiment);
  apply_sparsity(lowered, experiment);
  if (experiment.mode == Mode::training) add_training(lowered, experiment);
  if (experiment.lowering == Lowering::explicit_matrix) write_im2col_out(lowered);
  if (experiment.lowering == Lowering::winograd) use_winograd(lowered);
  if (experiment.machine.cores > 1) share_among_cores(lowered, experiment);
  return lowered;
}

}  // namespace systolab
