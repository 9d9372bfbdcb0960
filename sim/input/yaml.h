// YAML to and from Nodes.
#pragma once

#include "sim/input/node.h"

namespace systolab {

Node parse_yaml(const std::string& text, Source source);
Node load_yaml(const std::filesystem::path& file);

// A value typed on the command line, as it would be read under the key `path` in a file.
Node parse_value(const std::string& text, const std::string& path, Source source);

std::string to_yaml(const Node& node);
std::string to_one_line(const Node& node);

}  // namespace systolab
