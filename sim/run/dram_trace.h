// Address traces in DRAMsim3's format: lines of `0xADDRESS READ|WRITE EARLIEST_CLOCK`.
#pragma once

#include <istream>
#include <ostream>

#include "models/spec/counters.h"
#include "sim/experiment/experiment.h"

namespace systolab {

struct Replay {
  Count requests = 0;
  Count clocks = 0;  // of the DRAM, to the last reply
  DramCounters counters;
  Count refreshes = 0;
  double energy_pj = 0;  // without I/O
};

// `name` is for errors.
Replay replay_trace(std::istream& trace, const std::string& name, const Experiment& experiment);

void write_trace_line(std::ostream& trace, Count address, bool write, Count clock);

// Throws an InputError unless the experiment's DRAM has banks.
void require_dram_device(const Experiment& experiment, std::string_view purpose);

}  // namespace systolab
