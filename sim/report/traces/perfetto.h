// The commands as a trace in Chrome's JSON format, which ui.perfetto.dev opens.
#pragma once

#include <ostream>

#include "models/spec/trace.h"
#include "sim/experiment/experiment.h"
#include "sim/workload/network.h"

namespace systolab {

class PerfettoWriter {
 public:
  PerfettoWriter(std::ostream& out, const std::vector<Layer>& layers, const Experiment& experiment);

  void add(const CommandSpan& span);
  void finish();

 private:
  std::ostream& out_;
  std::vector<std::string> names_;  // of the layers, as JSON strings
  double clock_mhz_;
};

}  // namespace systolab
