#include "sim/report/csv.h"

#include <boost/algorithm/string/replace.hpp>

#include "sim/report/mapping_facts.h"

namespace systolab {
namespace {

constexpr std::array layer_columns{"name",
                                   "type",
                                   "groups",
                                   "m",
                                   "k",
                                   "n",
                                   "mapping.dataflow",
                                   "mapping.order",
                                   "mapping.tile.m",
                                   "mapping.tile.k",
                                   "mapping.tile.n",
                                   "mapping.tile.groups"};

std::vector<Value> with_metrics(std::vector<Value> row, const Result& result,
                                const Figures& figures) {
  row.resize(layer_columns.size());
  for (const Metric& metric : run_metrics()) row.push_back(own_value(metric, result, figures));
  return row;
}

}  // namespace

std::string csv_cell(const Value& value) {
  if (const auto* count = std::get_if<Count>(&value)) return std::to_string(*count);
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  const auto* held = std::get_if<std::string>(&value);
  if (held == nullptr) return "";
  const std::string text = held->find_first_of("=+-@\t\r") == 0 ? "'" + *held : *held;
  return text.find_first_of(",;\"\r\n") == std::string::npos
             ? text
             : '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

std::string csv_row(const std::vector<Value>& values) {
  std::string row;
  for (const Value& value : values) row.append(csv_cell(value)).push_back(',');
  row.back() = '\n';
  return row;
}

std::vector<std::string_view> cells_in(std::string_view row) {
  std::vector<std::string_view> cells;
  bool quoted = false;
  for (std::size_t start = 0, at = 0; at <= row.size(); ++at) {
    if (at < row.size() && row[at] == '"') quoted = !quoted;
    if (at < row.size() && (quoted || row[at] != ',')) continue;
    const std::string_view cell = row.substr(start, at - start);
    cells.push_back(cell.starts_with('"') ? cell.substr(1, cell.size() - 2) : cell);
    start = at + 1;
  }
  return cells;
}

std::vector<Value> layer_csv_header() {
  std::vector<Value> header(layer_columns.begin(), layer_columns.end());
  for (const Metric& metric : run_metrics()) header.emplace_back(metric.name);
  return header;
}

std::vector<std::vector<Value>> layer_csv_rows(const Result& result) {
  std::vector<std::vector<Value>> rows;
  const auto steps = result.main_steps();
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Layer& layer = result.layers()[index];
    std::vector<Value> row{layer.name,          layer.type,          layer.groups,
                           layer.shape[Dim::m], layer.shape[Dim::k], layer.shape[Dim::n]};
    if (const MatrixStep* step = steps[index]) {
      const MappingFacts facts(*step);
      row.insert(row.end(), {std::string(facts.dataflow), facts.order, facts.tile[Dim::m],
                             facts.tile[Dim::k], facts.tile[Dim::n], facts.tile_groups});
    }
    rows.push_back(with_metrics(std::move(row), result, result.figures[index]));
  }
  return rows;
}

std::string result_csv(const Result& result) {
  std::string text = csv_row(layer_csv_header());
  for (const std::vector<Value>& row : layer_csv_rows(result)) text += csv_row(row);
  return text + csv_row(with_metrics(
                    {"total", result.plan.network.skipped.empty() ? "total" : "partial total"},
                    result, result.total));
}

}  // namespace systolab
