// What std::filesystem lacks.
#pragma once

#include <filesystem>
#include <string>

namespace systolab::os {

// Makes a new folder, whose name starts with `prefix`, in the system's place for temporary files.
std::filesystem::path make_temporary_folder(const std::string& prefix);

// Safe in a signal handler. A failure is ignored.
void remove_file(const char* name);

// Whether the name fits a shell's pattern, such as `layer*.bias`.
bool matches_pattern(const std::string& name, const std::string& pattern);

}  // namespace systolab::os
