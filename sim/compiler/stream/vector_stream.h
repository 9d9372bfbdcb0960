// The commands of an operation on the vector unit; null for a core that has none.
#pragma once

#include "sim/compiler/stream/emitter.h"

namespace systolab {

std::unique_ptr<StepStream> stream_of(const VectorOp& op, const Step& step, Emitter& emitter);

}  // namespace systolab
