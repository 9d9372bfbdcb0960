#include "sim/report/listing.h"

#include <boost/algorithm/string.hpp>

#include "sim/experiment/keys.h"
#include "sim/input/builtin.h"
#include "sim/report/metrics.h"
#include "sim/report/text.h"
#include "sim/workload/onnx/import.h"
#include "sim/workload/yaml/layer_types.h"

namespace systolab {
namespace {

using Rows = std::vector<std::vector<std::string>>;  // the heading first

// A file's first line is a comment that says what it is.
Rows files_of(const Catalogue& catalogue) {
  Rows rows{{std::string(catalogue.noun), "what it is"}};
  for (const std::string_view name : catalogue.names()) {
    const std::string_view text = catalogue.find(name)->text;
    rows.push_back({std::string(name), std::string(text.substr(2, text.find('\n') - 2))});
  }
  return rows;
}

Rows key_rows() {
  Rows rows{{"key", "default", "meaning", "values"}};
  for (const Key& key : keys())
    rows.push_back({std::string(key.path), std::string(key.default_value), std::string(key.help),
                    key.binding.values});
  return rows;
}

Rows layer_rows() {
  Rows rows{{"type", "what it is", "its own keys"}};
  for (const LayerType& type : layer_types())
    rows.push_back({std::string(type.name), std::string(type.help), join(type.keys)});
  return rows;
}

Rows operator_rows() {
  Rows rows{{"ONNX operator", "runs"}};
  for (const auto& [name, where] : onnx_operators())
    rows.push_back({std::string(name), std::string(where)});
  return rows;
}

Rows metric_rows() {
  Rows rows{{"metric", "unit", "definition"}};
  for (const Metric& metric : run_metrics())
    rows.push_back({metric.name, std::string(metric.unit), metric.definition});
  for (const Metric& metric : machine_metrics())
    rows.push_back({"machine." + metric.name, std::string(metric.unit), metric.definition});
  return rows;
}

Rows rows_of(const std::string& kind) {
  const std::vector<std::pair<std::string_view, std::function<Rows()>>> kinds{
      {"presets", [] { return files_of(presets); }},
      {"devices", [] { return files_of(dram_devices); }},
      {"technologies", [] { return files_of(technologies); }},
      {"workloads", [] { return files_of(workloads); }},
      {"examples", [] { return files_of(examples); }},
      {"keys", key_rows},
      {"layers", layer_rows},
      {"operators", operator_rows},
      {"metrics", metric_rows}};
  Names names;
  for (const auto& [name, rows] : kinds) {
    if (name == kind) return rows();
    names.push_back(name);
  }
  throw InputError("there is no list of `{}`; {}", kind, suggest(kind, names));
}

}  // namespace

std::string listing(const std::string& kind, bool markdown) {
  Rows rows = rows_of(kind);
  Table table(std::string(rows[0].size(), 'l'));
  std::string text;
  for (std::vector<std::string>& row : rows) {
    const bool is_heading = &row == rows.data();
    table.add(row);
    if (is_heading) table.add_rule();
    if (!is_heading) row[0] = "`" + row[0] + "`";
    text += "| " + boost::join(row, " | ") + " |\n";
    if (is_heading)
      text += "|" + boost::join(std::vector<std::string>(row.size(), "---"), "|") + "|\n";
  }
  return markdown ? text : table.text();
}

}  // namespace systolab
