#include "sim/os/signals.h"

#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>

namespace systolab::os {
namespace {

void (*termination_handler)() = nullptr;
void (*timer_handler)() = nullptr;

// The signal then ends the process as it would have, so that a shell's loop ends too.
void terminate_on(int signal) {
  termination_handler();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void on_termination(void (*clean_up)()) {
  termination_handler = clean_up;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A signal that is ignored, as under nohup, stays ignored.
    if (std::signal(signal, terminate_on) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void survive_file_size_limit() { std::signal(SIGXFSZ, SIG_IGN); }

void start_timer(void (*tick)()) {
  timer_handler = tick;
  std::signal(SIGALRM, [](int /*signal*/) { timer_handler(); });
  const itimerval every_second{{1, 0}, {1, 0}};
  setitimer(ITIMER_REAL, &every_second, nullptr);
}

void stop_timer() { alarm(0); }

}  // namespace systolab::os
