// Running other programs.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace systolab {

// Each word stays one word, and text, whatever it holds.
std::string for_shell(const std::vector<std::string>& words);
// Whether the command succeeded, and the first megabyte that it printed on either stream.
std::pair<bool, std::string> output_of(const std::vector<std::string>& command);

}  // namespace systolab
