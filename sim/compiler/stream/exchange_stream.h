// The commands of a ring's messages, which are all the first core's.
#pragma once

#include "sim/compiler/stream/emitter.h"

namespace systolab {

std::unique_ptr<StepStream> stream_of(const ExchangeOp& op, const Step& step, Emitter& emitter);

}  // namespace systolab
