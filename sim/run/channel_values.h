// A GEMM's biases and scales, as its output stage takes them.
#pragma once

#include "sim/compiler/plan/plan.h"

namespace systolab {

// `overflows` counts the biases that do not fit the accumulator's format.
ChannelValues channel_values(const Plan& plan, const MatrixOp& op, const OutputStage& stage,
                             Count& overflows);

}  // namespace systolab
