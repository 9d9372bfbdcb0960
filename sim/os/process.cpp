#include "sim/os/process.h"

#include <malloc.h>
#include <sched.h>
#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <cstdio>
#include <stdexcept>

namespace systolab::os {

int process_id() { return getpid(); }

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void keep_freed_memory(int bytes) {
  mallopt(M_MMAP_THRESHOLD, bytes);
  mallopt(M_TRIM_THRESHOLD, 2 * bytes);
}

std::string for_shell(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words)
    line += "'" + boost::replace_all_copy(word, "'", R"('\'')") + "' ";
  return line;
}

std::pair<bool, std::string> output_of(const std::vector<std::string>& command) {
  constexpr std::size_t most_bytes = 1 << 20;
  FILE* pipe = popen((for_shell(command) + "2>&1 </dev/null").c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot run " + command[0]);
  std::string text;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) {
    if (text.size() < most_bytes) text += static_cast<char>(c);
  }
  return {pclose(pipe) == 0, text};
}

}  // namespace systolab::os
