// The commands of an operation on the vector unit.
#pragma once

#include "sim/compiler/emitter.h"

namespace systolab {

std::unique_ptr<StepStream> stream_of(const VectorOp& op, const Step& step, Emitter& emitter);

}  // namespace systolab
