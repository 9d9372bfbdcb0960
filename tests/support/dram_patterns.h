// Address patterns, and how the DRAM model's results for them differ from DRAMsim3's.
#pragma once

#include "sim/run/dram_trace.h"
#include "tests/support/support.h"

namespace systolab::test {

struct Request {
  Count address;
  bool write = false;
};
using Pattern = std::function<Request(Count)>;

// The patterns that DRAMsim3 was given, as functions of the request's number.
std::map<std::string, Pattern> patterns();
std::string trace_of(const Pattern& pattern, Count requests);
Replay replay(const std::string& trace, const Sets& sets);

// Relative errors, for each device and pattern.
struct DramErrors {
  std::vector<std::string> names;
  std::vector<double> clocks, energy;
};
DramErrors compare_with_dramsim3();

}  // namespace systolab::test
