#include "sim/cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>

#include "sim/report/text.h"

namespace systolab {

ProgressBar::~ProgressBar() {
  if (shown_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(Count done_now) {
  if (isatty(STDERR_FILENO) == 0) return;
  constexpr Count width = 30;
  const Count done = std::min(total_, before_ + done_now);
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  const Count left = done_now > 0 ? std::llround(seconds * static_cast<double>(total_ - done) /
                                                 static_cast<double>(done_now))
                                  : 0;
  const std::string time =
      done_now > 0 ? fmt::format(", {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60)
                   : "";
  fmt::print(stderr, "\r[{:<{}}] {} of {} points{}\033[K", std::string(done * width / total_, '#'),
             width, grouped(done), grouped(total_), time);
  shown_ = true;
}

}  // namespace systolab
