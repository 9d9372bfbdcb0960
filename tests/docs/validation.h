// The tables of docs/validation.md, in Markdown.
#pragma once

#include <string>

namespace systolab::test {

// Empty if it cannot be made here.
std::string validation_table(const std::string& name);

}  // namespace systolab::test
