// The commands of a GEMM, and of an explicit im2col. Each is null for a core that has none.
#pragma once

#include "sim/compiler/stream/emitter.h"

namespace systolab {

std::unique_ptr<StepStream> stream_of(const MatrixOp& op, const Step& step, Emitter& emitter);
std::unique_ptr<StepStream> stream_of(const Im2colOp& op, const Step& step, Emitter& emitter);

}  // namespace systolab
