// The columns of a sweep's rows. Stored rows are read by their columns' names, because another
// version may have written them.
#pragma once

#include "sim/report/metrics.h"
#include "sim/sweep/identity.h"

namespace systolab {

// The metrics of sweep.csv: the total's, and then some of the machine's.
const std::vector<const Metric*>& sweep_metrics();
// By its name, or by a short one: latency, energy, area, power or edp.
std::size_t find_sweep_metric(const Node& name);
inline bool is_of_machine(std::size_t metric) { return metric >= run_metrics().size(); }

// That of the rows which this version writes.
Identity identity_of(std::string fingerprint, Count points);

// Between the notes in their cell.
inline constexpr std::string_view note_separator = " | ";

// A row of sweep.csv. A cell that its version lacks is empty.
struct StoredRow {
  std::vector<std::string_view> keys;
  std::string_view status;
  std::vector<std::string_view> metrics;  // as in sweep_metrics()
  std::string_view partial, notes;
};

class RowReader {
 public:
  RowReader(const Identity& identity, std::size_t keys);

  // Throws an InputError for a row that the identity does not describe.
  StoredRow read(std::string_view row) const;

 private:
  std::size_t keys_, cells_;
  std::string model_version_;
  std::vector<std::size_t> places_;  // of the metrics, and then of partial, notes and model_version
};

}  // namespace systolab
