// Progress on standard error, if that is a terminal.
#pragma once

#include <chrono>

#include "models/spec/count.h"

namespace systolab {

// Once a command has taken a second, says how long it has, and how far it is if it has been told.
class Ticker {
 public:
  Ticker();
  ~Ticker() { stop(); }
  Ticker(const Ticker&) = delete;
  Ticker& operator=(const Ticker&) = delete;

  static void tell(const char* unit, Count done, Count total);
  static void stop();  // safe in a signal handler
};

// A sweep's.
class ProgressBar {
 public:
  // `before` were done by an earlier run, and say nothing of the pace.
  ProgressBar(Count total, Count before) : total_(total), before_(before) {}
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(Count done_now);

 private:
  Count total_, before_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool shown_ = false;
};

}  // namespace systolab
