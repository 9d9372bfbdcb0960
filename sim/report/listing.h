// Tables of what is built in. The manual's reference tables are these, in Markdown.
#pragma once

#include <string>

namespace systolab {

// Throws an InputError for an unknown kind.
std::string listing(const std::string& kind, bool markdown);

}  // namespace systolab
