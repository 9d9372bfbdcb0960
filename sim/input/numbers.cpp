#include "sim/input/numbers.h"

#include <fast_float/fast_float.h>

#include <cmath>

namespace systolab {

// Before version 20, libc++ has no std::from_chars for doubles.
std::optional<double> take_double(std::string_view& text) {
  double value = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{}) return std::nullopt;
  // A number that is too large or too small for a double comes out as infinity or as zero.
  const std::string_view number = text.substr(0, end - text.data());
  const bool has_digits = number.find_first_of("123456789") < number.find_first_of("eE");
  if (has_digits && (value == 0 || std::isinf(value))) return std::nullopt;
  text.remove_prefix(end - text.data());
  return value;
}

}  // namespace systolab
