// Reading a real number from text.
#pragma once

#include <optional>
#include <string_view>

namespace systolab {

// Removes the number that `text` starts with, and gives it. Gives nothing if there is none, or if a
// double cannot hold it.
std::optional<double> take_double(std::string_view& text);

}  // namespace systolab
