// The values that the vector unit computes.
#pragma once

#include "models/spec/command.h"

namespace systolab {

// The words of the command's output tile, in row-major order.
std::vector<Word> evaluate(const Vector& vector, const MemoryContents& memories, Count& overflows);

}  // namespace systolab
