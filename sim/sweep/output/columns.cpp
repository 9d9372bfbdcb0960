#include "sim/sweep/output/columns.h"

#include "sim/report/csv.h"
#include "sim/run/model_version.h"

namespace systolab {
namespace {

Names metrics_and_labels() {
  Names names;
  for (const Metric* metric : sweep_metrics()) names.emplace_back(metric->name);
  names.insert(names.end(), {"partial", "notes", "model_version"});
  return names;
}

}  // namespace

const std::vector<const Metric*>& sweep_metrics() {
  static const std::vector<const Metric*> all = [] {
    std::vector<const Metric*> metrics;
    for (const Metric& metric : run_metrics()) metrics.push_back(&metric);
    for (const Metric& metric : machine_metrics()) {
      if (!metric.name.starts_with("sram.")) metrics.push_back(&metric);
    }
    return metrics;
  }();
  return all;
}

std::size_t find_sweep_metric(const Node& name) {
  static const std::map<std::string_view, std::string_view> short_names{
      {"latency", "seconds"},     {"energy", "energy_pj.total"},  {"energy_pj", "energy_pj.total"},
      {"area", "area_mm2.total"}, {"area_mm2", "area_mm2.total"}, {"power", "power_w"},
      {"edp", "edp_js"}};
  const auto known = short_names.find(name.as_text());
  Names names;
  for (const Metric* metric : sweep_metrics()) {
    if (metric->name == (known == short_names.end() ? name.text : known->second) &&
        metric->name != "bound")
      return names.size();
    names.emplace_back(metric->name);
  }
  for (const auto& entry : short_names) names.push_back(entry.first);
  name.fail("there is no number named `{}` among the metrics; {}", name.text,
            suggest(name.text, names));
}

Identity identity_of(std::string fingerprint, Count points) {
  std::vector<Value> layer_columns = layer_csv_header();
  layer_columns.emplace_back("point");
  Identity identity{std::move(fingerprint), points, model_version,
                    "status," + join(metrics_and_labels(), ",") + ",point", csv_row(layer_columns)};
  identity.layer_columns.pop_back();
  return identity;
}

RowReader::RowReader(const Identity& identity, std::size_t keys)
    : keys_(keys), model_version_(std::to_string(identity.model_version)) {
  const Names stored = cells_in(identity.columns);
  cells_ = keys + stored.size();
  for (const std::string_view name : metrics_and_labels())
    places_.push_back(keys + (std::ranges::find(stored, name) - stored.begin()));
}

StoredRow RowReader::read(std::string_view row) const {
  Names cells = cells_in(row);
  if (cells.size() != cells_ ||
      (places_.back() < cells_ && cells[places_.back()] != model_version_))
    throw InputError(
        "the journal has rows of two versions of the model, as when shards of two are copied into "
        "one; delete it, and run the sweep again");
  cells.emplace_back();  // for every column that the row lacks
  StoredRow stored{{cells.begin(), cells.begin() + static_cast<Count>(keys_)}, cells[keys_]};
  auto place = places_.begin();
  stored.metrics.resize(sweep_metrics().size());
  for (std::string_view& metric : stored.metrics) metric = cells[*place++];
  stored.partial = cells[*place++];
  stored.notes = cells[*place];
  return stored;
}

}  // namespace systolab
