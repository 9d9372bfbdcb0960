#include "sim/compiler/plan/plan.h"

namespace systolab {

Count Plan::kept_bytes(const StepBase& step, MemoryId memory) const {
  if (memory != kept_memory()) return 0;
  const Residence& residence = step.residence;
  return (residence.kept_input ? tensors[*residence.kept_input].bytes : 0) +
         (residence.keeps_output ? tensors[step.output].bytes : 0);
}

Count Plan::room_for(const StepBase& step, Operand operand) const {
  constexpr Count unbounded = Count{1} << 60;
  const MemoryId memory = scratchpads.holder[operand];
  const std::optional<Count>& size = scratchpads[memory].bytes;
  if (!size) return unbounded;
  const Count left = *size - kept_bytes(step, memory);
  return left < 0 ? left : left / scratchpads.operands_in(memory);
}

std::vector<const MatrixStep*> Plan::matrix_steps() const {
  std::vector<const MatrixStep*> found;
  for (const Step& step : steps) {
    if (const auto* matrix = step.as<MatrixStep>()) found.push_back(matrix);
  }
  return found;
}

}  // namespace systolab
