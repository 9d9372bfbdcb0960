// The traces that a run can stream to files.
#pragma once

#include "sim/cli/commands.h"
#include "sim/input/files.h"
#include "sim/report/traces/perfetto.h"
#include "sim/report/traces/vcd.h"
#include "sim/run/run.h"

namespace systolab {

void add_trace_options(po::options_description& options);

class Traces {
 public:
  // Opens the files that are asked for, and hooks them into `probes`.
  Traces(const Arguments& arguments, const Experiment& experiment, const Plan& plan,
         Probes& probes);
  // Ends the traces, and gives their files, which are still to be committed.
  std::vector<OutputFile*> finish();

 private:
  void read_window(const Arguments& arguments, const Outline& network);
  bool shows(const CommandSpan& span) const;

  std::optional<std::size_t> layer_;
  Count first_cycle_ = 0, last_cycle_ = std::numeric_limits<Count>::max();

  std::optional<OutputFile> dram_file_, vcd_file_, perfetto_file_;
  std::optional<VcdWriter> vcd_;
  std::optional<PerfettoWriter> perfetto_;
};

}  // namespace systolab
