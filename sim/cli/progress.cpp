#include "sim/cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <sys/time.h>
#include <atomic>
#include <cmath>
#include <csignal>
#include <tuple>

#include "sim/report/text.h"

namespace systolab {

namespace {

std::atomic<const char*> told_unit;
std::atomic<Count> told_done, told_total, seconds_shown;

void write_line(std::string_view text) {
  const int saved = errno;
  std::ignore = write(STDERR_FILENO, text.data(), text.size());
  errno = saved;
}

// A signal, since one Compute at the register level can take minutes without a call.
void tick(int /*signal*/) {
  std::array<char, 128> line{};
  const Count seconds = ++seconds_shown;
  char* end = fmt::format_to(line.data(), "\r{}:{:02}:{:02} so far", seconds / 3600,
                             seconds / 60 % 60, seconds % 60);
  if (const char* unit = told_unit)
    end = fmt::format_to(end, ", in {} {} of {}", unit, told_done + 1, told_total.load());
  write_line({line.data(), fmt::format_to(end, "; Ctrl-C ends it\033[K")});
}

}  // namespace

Ticker::Ticker() {
  if (isatty(STDERR_FILENO) == 0) return;
  std::signal(SIGALRM, tick);
  const itimerval every_second{{1, 0}, {1, 0}};
  setitimer(ITIMER_REAL, &every_second, nullptr);
}

void Ticker::tell(const char* unit, Count done, Count total) {
  told_done.store(done, std::memory_order_relaxed);
  told_total.store(total, std::memory_order_relaxed);
  told_unit.store(unit, std::memory_order_relaxed);
}

void Ticker::stop() {
  alarm(0);
  if (seconds_shown.exchange(0) > 0) write_line("\r\033[K");
}

ProgressBar::~ProgressBar() {
  if (shown_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(Count done_now) {
  if (isatty(STDERR_FILENO) == 0) return;
  Ticker::stop();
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
