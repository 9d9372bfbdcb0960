// The files of a finished sweep.
#pragma once

#include "sim/report/sweep_summary.h"
#include "sim/sweep/journal.h"

namespace systolab {

// Writes sweep.csv, sweep_layers.csv if it was asked for, designs/ and report.html, and fills the
// summary.
void write_sweep_files(const std::filesystem::path& folder, const Sweep& sweep,
                       const SweepRows& rows, const Journal& journal, SweepSummary& summary);

}  // namespace systolab
