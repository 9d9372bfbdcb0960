// This process, and running other programs.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace systolab::os {

int process_id();
// The file that this process was started from.
std::filesystem::path own_program();
// The processor cores that this process may run on.
int available_cores();
// Has the C library keep up to `bytes` of freed memory at a time, and not return it to the system.
void keep_freed_memory(int bytes);

// Quotes the words for a shell. Each stays one word, and text, whatever it holds.
std::string for_shell(const std::vector<std::string>& words);
// Whether the command succeeded, and the first megabyte that it printed on either stream.
std::pair<bool, std::string> output_of(const std::vector<std::string>& command);

}  // namespace systolab::os
