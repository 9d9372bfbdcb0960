// The derivatives of the scalar functions.
#pragma once

#include <array>

#include "models/spec/scalar_function.h"

namespace systolab {

// By each of the three arguments.
using Slopes = std::array<double, 3> (*)(double, double, double);

// Those of a function that is flat between its steps are zero.
Slopes slopes_of(const ScalarFunction& function);

}  // namespace systolab
