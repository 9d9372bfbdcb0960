#include "sim/input/numbers.h"

#include <fast_float/fast_float.h>

namespace systolab {

// Before version 20, libc++ has no std::from_chars for doubles.
std::optional<double> take_double(std::string_view& text) {
  double value = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(end - text.data());
  return value;
}

}  // namespace systolab
