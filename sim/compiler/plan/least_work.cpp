#include "sim/compiler/plan/least_work.h"

namespace systolab {

LeastWork least_work(const Plan& plan, const MatrixStep& step) {
  LeastWork least;
  const PlannedTensor& output = plan.tensors[step.output];
  if (step.residence.stores_output) {
    constexpr double narrowest = 0.5;  // bytes of an element
    least.stored_bytes = static_cast<double>(Tile{{}, step.op.size}.elements(Operand::output)) *
                         output.packing.values * narrowest;
  }
  // The tiles say nothing of work that is skipped, or that a user's commands arrange otherwise.
  if (step.op.sparse || !plan.written.empty()) return least;
  least.computes = count_tiles(step.op.size, step.mapping.tile);
  least.first_core_macs = macs_of(step.op.share());
  return least;
}

}  // namespace systolab
