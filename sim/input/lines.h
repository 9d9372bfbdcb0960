// Text files, as people save them.
#pragma once

#include <functional>

#include "sim/input/node.h"

namespace systolab {

// UTF-8 or UTF-16 with any line ends, as UTF-8 with \n and plain spaces.
std::string read_text(const std::filesystem::path& file);

// Each line as a scalar that knows its place.
void for_each_line(const std::filesystem::path& file,
                   const std::function<void(const Node&)>& visit);

// Part of a line, without the spaces around it, under the name `key` in errors.
Node part_of(const Node& line, const std::string& text, const std::string& key);

}  // namespace systolab
