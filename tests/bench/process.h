// Times whole processes.
#pragma once

#include <string>

namespace systolab::bench {

struct Usage {
  double cpu_seconds = 0;  // user and system, its children's included
  double seconds = 0;
  double megabytes = 0;  // the peak of its largest process
};

// The median of some runs of a command, which is split at spaces and must succeed.
Usage measure(const std::string& command, int runs);
std::string output_of(const std::string& command);

}  // namespace systolab::bench
