// A sweep's rows: what is recorded of each point.
#pragma once

#include "sim/report/metrics.h"
#include "sim/sweep/sweep.h"

namespace systolab {

// The metrics of sweep.csv: the total's, and then some of the machine's.
const std::vector<const Metric*>& sweep_metrics();
// By its name, or by a short one: latency, energy, area, power or edp.
std::size_t find_sweep_metric(const Node& name);

class SweepRows {
 public:
  // Throws an InputError for a constraint that it cannot read.
  explicit SweepRows(Sweep& sweep);

  std::vector<std::string> keys() const;
  std::string header() const;
  std::string layers_header() const;

  // The point's row of sweep.csv, and then those of its layers, each after a `separator`.
  static constexpr char separator = '\x1e';
  std::string record_of(Count point) const;
  std::string failure_of(Count point, const std::string& why) const;

 private:
  struct Constraint {
    std::size_t metric;
    std::string relation;
    double limit;
  };

  std::string broken_constraint(const Result& result, bool machine_only) const;
  std::vector<Value> key_cells(Count point) const;
  std::string row(Count point, const std::string& status, const Result* result) const;

  Sweep& sweep_;
  std::vector<Constraint> constraints_;
};

}  // namespace systolab
