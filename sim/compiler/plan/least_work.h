// The least that a run of a plan does. It is known at once, without the time of a long simulation.
#pragma once

#include "sim/compiler/plan/plan.h"

namespace systolab {

struct LeastWork {
  Count computes = 0;
  Count first_core_macs = 0;
  double stored_bytes = 0;  // to DRAM
};

// Of one GEMM of the plan.
LeastWork least_work(const Plan& plan, const MatrixStep& step);

}  // namespace systolab
