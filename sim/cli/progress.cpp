#include "sim/cli/progress.h"

#include <fmt/core.h>

#include <atomic>
#include <cmath>

#include "sim/os/signals.h"
#include "sim/os/terminal.h"
#include "sim/report/text.h"

namespace systolab {

namespace {

std::atomic<const char*> told_unit;
std::atomic<Count> told_done, told_total, seconds_shown;

// As 1:02:03. It allocates nothing, so a signal handler may call it.
template <class Output>
Output format_duration(Output output, Count seconds) {
  return fmt::format_to(output, "{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

// A timer's signal calls this, since one Compute at the register level can take minutes.
void tick() {
  std::array<char, 128> line{'\r'};
  char* end = fmt::format_to(format_duration(&line[1], ++seconds_shown), " so far");
  if (const char* unit = told_unit)
    end = fmt::format_to(end, ", in {} {} of {}", unit, told_done + 1, told_total.load());
  os::write_to_standard_error({line.data(), fmt::format_to(end, "; Ctrl-C ends it\033[K")});
}

}  // namespace

Ticker::Ticker() {
  if (os::is_terminal(stderr)) os::start_timer(tick);
}

void Ticker::tell(const char* unit, Count done, Count total) {
  told_done.store(done, std::memory_order_relaxed);
  told_total.store(total, std::memory_order_relaxed);
  told_unit.store(unit, std::memory_order_relaxed);
}

void Ticker::stop() {
  os::stop_timer();
  if (seconds_shown.exchange(0) > 0) os::write_to_standard_error("\r\033[K");
}

ProgressBar::~ProgressBar() {
  if (shown_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(Count done_now) {
  if (!os::is_terminal(stderr)) return;
  Ticker::stop();
  constexpr Count width = 30;
  const Count done = std::min(total_, before_ + done_now);
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  std::string time;
  if (done_now > 0) {
    const double left =
        seconds * static_cast<double>(total_ - done) / static_cast<double>(done_now);
    time = ", ";
    format_duration(std::back_inserter(time), std::llround(left));
    time += " left";
  }
  fmt::print(stderr, "\r[{:<{}}] {} of {} points{}\033[K", std::string(done * width / total_, '#'),
             width, grouped(done), grouped(total_), time);
  shown_ = true;
}

}  // namespace systolab
