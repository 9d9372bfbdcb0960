// Mistakes in an ArrayModel that can be seen without running it.
#pragma once

#include "models/dataflow/array_model.h"

namespace systolab {

// The first thing that no real array of this size could do, in words; or an empty string.
std::string fault_in(const ArrayModel& model, const ArrayConfig& array);

}  // namespace systolab
