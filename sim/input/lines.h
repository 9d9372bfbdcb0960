// Text files that are read a line at a time.
#pragma once

#include "sim/input/node.h"

namespace systolab {

// Each line as a scalar that knows its place. Takes UTF-8 or UTF-16, and any line ends.
std::vector<Node> read_lines(const std::filesystem::path& file);

// Part of a line, without the spaces around it, under the name `key` in errors.
Node part_of(const Node& line, const std::string& text, const std::string& key);

}  // namespace systolab
