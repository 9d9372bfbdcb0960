// A progress bar on standard error, if that is a terminal.
#pragma once

#include <chrono>

#include "models/spec/count.h"

namespace systolab {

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
