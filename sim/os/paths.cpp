#include "sim/os/paths.h"

#include <fnmatch.h>
#include <unistd.h>

#include <cstring>
#include <stdexcept>

namespace systolab::os {

std::filesystem::path make_temporary_folder(const std::string& prefix) {
  std::string name = (std::filesystem::temp_directory_path() / (prefix + "XXXXXX")).string();
  if (mkdtemp(name.data()) == nullptr)
    throw std::runtime_error(name + ": cannot be made: " + std::strerror(errno));
  return name;
}

void remove_file(const char* name) { unlink(name); }

bool matches_pattern(const std::string& name, const std::string& pattern) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace systolab::os
