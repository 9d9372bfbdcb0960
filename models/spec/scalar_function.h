// The functions of up to three numbers that a lane of the vector unit has.
#pragma once

#include <string_view>

#include "models/spec/count.h"

namespace systolab {

struct ScalarFunction {
  using Evaluate = double (*)(double, double, double);

  std::string_view name;
  int arguments;
  Evaluate evaluate;
  // Fixed-point hardware looks the function up in a table that spans plus and minus this, beyond
  // which the function is flat.
  double table_span = 0;
};

// Throws std::logic_error on an unknown name.
const ScalarFunction& scalar_function(std::string_view name);

}  // namespace systolab
