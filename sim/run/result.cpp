#include "sim/run/result.h"

namespace systolab {

std::vector<std::optional<std::size_t>> Result::main_steps() const {
  std::vector<std::optional<std::size_t>> steps(layers().size());
  std::vector<Count> most(layers().size());
  for (std::size_t index = 0; index < plan.steps.size() && plan.schedule.commands.empty();
       ++index) {
    const Op& op = plan.network.ops[index];
    const auto* matrix = std::get_if<MatrixOp>(&op.work);
    if (matrix == nullptr) continue;
    const auto [m, k, n] = gemm_shape(matrix->size).items;
    if (const Count macs = matrix->size[Loop::group] * m * k * n; macs > most[op.layer]) {
      most[op.layer] = macs;
      steps[op.layer] = index;
    }
  }
  return steps;
}

}  // namespace systolab
