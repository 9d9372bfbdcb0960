// The error for input that is the user's to mend. The command line exits with status 2 on it.
#pragma once

#include <fmt/core.h>

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace systolab {

class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> text, Args&&... args)
      : runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}

  // Of the file and line that the message starts with, if it does.
  std::size_t place_length = 0;
  bool is_located() const { return place_length > 0; }
  // For a message that is stored, and so must not depend on the folder that it arose in.
  std::string without_place() const { return what() + place_length; }
};

using Names = std::vector<std::string_view>;

std::string join(const Names& names, std::string_view separator = ", ");

// The mend for a name that is not among `known`: the nearest of them, or else the list.
std::string suggest(std::string_view unknown, const Names& known);

}  // namespace systolab
