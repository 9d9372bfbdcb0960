#include "sim/input/process.h"

#include <boost/algorithm/string/replace.hpp>
#include <cstdio>
#include <stdexcept>

namespace systolab {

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

}  // namespace systolab
