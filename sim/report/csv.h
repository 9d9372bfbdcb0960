// Results as CSV.
#pragma once

#include "sim/report/metrics.h"

namespace systolab {

// A spreadsheet would run text that starts like a formula, so that gets an apostrophe in front.
std::string csv_cell(const Value& value);
std::string csv_row(const std::vector<Value>& values);

// The cells of a row that csv_row() wrote. A quoted one loses its outer quotes only.
std::vector<std::string_view> cells_in(std::string_view row);

// A layer's own columns and its mapping's, and then the metrics.
std::vector<Value> layer_csv_header();
std::vector<std::vector<Value>> layer_csv_rows(const Result& result);

// A row for each layer, and one for the total.
std::string result_csv(const Result& result);

}  // namespace systolab
