// How the tiles of a convolution's loops go through one operand's tensor.
#pragma once

#include "sim/compiler/graph/footprint.h"
#include "sim/compiler/plan/layout.h"

namespace systolab {

TensorUse convolution_use(Operand operand, const Access<Box>& access, const Box& size,
                          const Slides& slides, const Box& tile);

}  // namespace systolab
