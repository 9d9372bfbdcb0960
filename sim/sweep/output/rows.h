// A sweep's rows: what is recorded of each point.
#pragma once

#include "sim/sweep/output/columns.h"
#include "sim/sweep/sweep.h"

namespace systolab {

class SweepRows {
 public:
  // Throws an InputError for a constraint that it cannot read.
  explicit SweepRows(Sweep& sweep);

  std::vector<std::string> keys() const;
  // Indices into sweep_metrics().
  std::vector<std::size_t> constrained_metrics() const;
  // The line above rows whose `columns` follow the keys.
  std::string header(const std::string& columns) const;

  // The point's row of sweep.csv, and then those of its layers, each after a `separator`.
  static constexpr char separator = '\x1e';
  static std::string_view own_row(std::string_view record) {
    return record.substr(0, record.find(separator));
  }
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
