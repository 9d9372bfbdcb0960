// The files of a finished sweep.
#pragma once

#include "sim/sweep/journal.h"
#include "sim/sweep/output/summary.h"

namespace systolab {

// Writes sweep.csv, sweep_layers.csv if it was asked for, designs/ and report.html, and fills the
// summary.
void write_sweep_files(const std::filesystem::path& folder, const Sweep& sweep,
                       const SweepRows& rows, const Journal& journal, SweepSummary& summary);

// Writes the rows that an unfinished journal has to sweep_model_N.csv, and gives that file.
std::filesystem::path write_old_rows(const std::filesystem::path& folder, const Sweep& sweep,
                                     const SweepRows& rows, const Journal& journal);

}  // namespace systolab
