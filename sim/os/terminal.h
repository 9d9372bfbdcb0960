// The terminal.
#pragma once

#include <cstdio>
#include <string_view>

namespace systolab::os {

// For stdin, stdout or stderr.
bool is_terminal(std::FILE* stream);

// Without a buffer, so it is safe in a signal handler.
void write_to_standard_error(std::string_view text);

}  // namespace systolab::os
