// The logic between a scratchpad and the DMA's bus, which turns a tile of sums into outputs.
#pragma once

#include "models/spec/command.h"

namespace systolab {

// Sends a tile through its output stage. `sums` are packed in the order of `tile.elements`, and the
// result is packed likewise, as `stored`.
std::vector<std::byte> through_output_stage(const Readout& tile, const std::byte* sums,
                                            Precision stored, Count& overflows);

}  // namespace systolab
