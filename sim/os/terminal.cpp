#include "sim/os/terminal.h"

#include <unistd.h>

#include <cerrno>
#include <tuple>

namespace systolab::os {

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void write_to_standard_error(std::string_view text) {
  const int saved = errno;
  std::ignore = write(STDERR_FILENO, text.data(), text.size());
  errno = saved;
}

}  // namespace systolab::os
