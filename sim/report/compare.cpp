#include "sim/report/compare.h"

#include <fmt/format.h>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "sim/experiment/keys.h"
#include "sim/report/pages/page.h"
#include "sim/report/text.h"

namespace systolab {
namespace {

constexpr std::array compared_metrics{"cycles",
                                      "seconds",
                                      "macs",
                                      "utilization",
                                      "cycles_by.array",
                                      "cycles_by.vector",
                                      "cycles_by.load_wait",
                                      "cycles_by.store_wait",
                                      "dram.read_bytes",
                                      "dram.write_bytes",
                                      "energy_pj.total",
                                      "energy_pj.mac",
                                      "energy_pj.register",
                                      "energy_pj.sram",
                                      "energy_pj.dram",
                                      "dram.standby_pj",
                                      "power_w",
                                      "edp_js",
                                      "tops_per_w",
                                      "area_mm2.total",
                                      "accuracy",
                                      "rmse",
                                      "tokens_per_s"};

Comparison::Figure figure_in(const Json& json, const std::string& metric) {
  const Json::json_pointer pointer("/" + boost::replace_all_copy(metric, ".", "/"));
  return json.contains(pointer) && json[pointer].is_number()
             ? std::optional(json[pointer].get<double>())
             : std::nullopt;
}

// Layers that are written out count as one setting.
void flatten(const Json& json, const std::string& path,
             std::map<std::string, std::string>& settings) {
  if (!json.is_object()) {
    settings[path] = json.is_string()  ? json.get<std::string>()
                     : json.is_array() ? fmt::format("a list of {}, #{:04x}", json.size(),
                                                     std::hash<std::string>{}(json.dump()) & 0xffff)
                                       : json.dump();
    return;
  }
  for (const auto& item : json.items())
    flatten(item.value(), path.empty() ? item.key() : path + "." + item.key(), settings);
}

// A result of the first version has no `notes`, but may have these two.
std::vector<std::string> notes_in(const Json& result) {
  if (result.contains("notes")) return result["notes"];
  std::vector<std::string> notes;
  if (result.contains("skipped"))
    notes.push_back("Every total is partial: it leaves out " +
                    boost::join(result["skipped"].get<std::vector<std::string>>(), "; ") + ".");
  if (result.contains("/values/note"_json_pointer)) notes.push_back(result["values"]["note"]);
  return notes;
}

bool has_other_format(const Json& result) {
  return result.contains(result.contains("notes") ? "/values/other_format"_json_pointer
                                                  : "/values/note"_json_pointer);
}

std::vector<Layer> layers_in(const Json& result) {
  std::vector<Layer> layers;
  for (const Json& layer : result.at("layers"))
    layers.push_back({layer.at("name"), layer.at("type")});
  return layers;
}

// For the layers of all the results: whose each is, and its cycles.
using LayerCycles = std::vector<std::pair<std::size_t, Comparison::Figure>>;

Comparison::Row<Comparison::Figure> row_of(const LayerGroup& group, const LayerCycles& cycles,
                                           std::size_t results) {
  Comparison::Row<Comparison::Figure> row{group.name, std::vector<Comparison::Figure>(results)};
  std::vector<Count> members(results);
  for (const std::size_t layer : group.layers) {
    const auto& [result, figure] = cycles[layer];
    row.values[result] = row.values[result].value_or(0) + figure.value_or(0);
    ++members[result];
  }
  const auto [fewest, most] = std::ranges::minmax(members);
  if (most > 1)
    row.name += fewest == most ? fmt::format(" ({})", most)
                               : fmt::format(" ({})", fmt::join(members, " vs "));
  return row;
}

// Empty if all are of one version.
std::string versions_note(const std::vector<std::string>& names, const std::vector<Json>& results) {
  std::set<int> versions;
  std::vector<std::string> each;
  for (std::size_t i = 0; i < results.size(); ++i) {
    versions.insert(model_version_of(results[i]));
    each.push_back(fmt::format("{} is from version {}", names[i], model_version_of(results[i])));
  }
  return versions.size() == 1 ? ""
                              : fmt::format(
                                    "The model's versions differ, which may itself move figures: "
                                    "{}. `systolab run` on a result gives this version's figures.",
                                    boost::join(each, ", "));
}

template <class Cell>
Json rows_json(const std::vector<Comparison::Row<Cell>>& rows) {
  Json json = Json::array();
  for (const auto& [name, values] : rows) {
    Json& row = json.emplace_back(Json{{"name", name}});
    for (const std::optional<std::conditional_t<std::is_same_v<Cell, std::string>, Cell, double>>
             value : values)
      row["values"].push_back(value ? Json(*value) : Json());
  }
  return json;
}

}  // namespace

Comparison::Comparison(std::vector<std::string> result_names, const std::vector<std::string>& texts,
                       std::optional<Grouping> rows)
    : names(std::move(result_names)) {
  std::vector<Json> results;
  std::vector<std::map<std::string, std::string>> experiments(texts.size());

  std::set<std::string> keys;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    try {
      const Json& result = results.emplace_back(parse_result(texts[i], names[i], true));
      flatten(result.at("experiment"), "", experiments[i]);
      if (result.at("total").contains("partial")) names[i] += " (partial)";
      layers_in(result);
      result.at("machine");
      for (const std::string& note : notes_in(result)) notes.push_back(names[i] + ": " + note);
      if (has_other_format(result) &&
          results.back()["total"].erase("accuracy") + results.back()["total"].erase("rmse") > 0)
        notes.push_back(names[i] +
                        ": Its accuracy and RMSE are another format's, and are left out.");
    } catch (const Json::exception&) {
      throw InputError(
          "{}: this is not a result; give a result.json of `systolab run`, its folder, or an "
          "experiment",
          names[i]);
    }
    for (const auto& setting : experiments[i]) keys.insert(setting.first);
  }

  for (const std::string& key : keys) {
    Row<std::string> row{key, {}};
    for (std::size_t i = 0; i < results.size(); ++i) {
      // A key that an older version lacked was at its default there.
      const bool is_newer =
          !experiments[i].contains(key) && std::ranges::count(later_keys, key) > 0;
      row.values.push_back(is_newer
                               ? std::string(systolab::keys()[find_key(key).value()].default_value)
                               : experiments[i][key]);
    }
    if (std::ranges::count(row.values, row.values[0]) < std::ssize(row.values))
      settings.push_back(row);
  }
  for (const char* key : {"workload", "workload.name"}) {
    if (keys.contains(key) && std::ranges::count(settings, key, &Row<std::string>::name) == 0)
      workload = experiments[0][key];
  }
  for (const std::string metric : compared_metrics) {
    Row<Figure> row{metric, {}};
    for (const Json& result : results)
      row.values.push_back(
          figure_in(result[metric.starts_with("area") ? "machine" : "total"], metric));
    if (std::ranges::any_of(row.values, [](const Figure& value) { return value.has_value(); }))
      totals.push_back(row);
  }
  add_groups(results, rows);

  if (std::string note = versions_note(names, results); !note.empty())
    notes.insert(notes.begin(), std::move(note));
  const auto macs = std::ranges::find(totals, "macs", &Row<Figure>::name);
  if (macs != totals.end() && std::ranges::count(macs->values, macs->values[0]) < std::ssize(names))
    notes.emplace_back("These did different work: their MACs differ.");
}

void Comparison::add_groups(const std::vector<Json>& results, std::optional<Grouping> rows) {
  std::vector<Layer> all;
  LayerCycles cycles;
  for (std::size_t i = 0; i < results.size(); ++i) {
    std::vector<Layer> layers = layers_in(results[i]);
    terminal_grouping =
        rows.value_or(std::max(terminal_grouping, grouping_within(layers, most_terminal_rows)));
    page_grouping =
        rows.value_or(std::max(page_grouping, grouping_within(layers, most_chart_rows)));
    std::ranges::move(layers, std::back_inserter(all));
    for (const Json& layer : results[i]["layers"])
      cycles.emplace_back(i, figure_in(layer, "cycles"));
  }
  for (const Grouping grouping :
       {Grouping::layer, Grouping::role, Grouping::block, Grouping::type}) {
    for (const LayerGroup& group : roll_up_by_name(all, grouping))
      groups[grouping].push_back(row_of(group, cycles, results.size()));
  }
}

std::string Comparison::text() const {
  Table table("l" + std::string(2 * names.size(), 'r'));
  const auto add_texts = [&](const std::string& label, const std::vector<std::string>& values) {
    std::vector<std::string> cells{label};
    for (const std::string& value : values) cells.insert(cells.end(), {value, ""});
    table.add(cells);
  };
  const auto add_figures = [&](const std::string& label, const std::vector<Figure>& values,
                               const std::string& unit) {
    std::vector<std::string> cells{label};
    for (const Figure& value : values) {
      const bool has_ratio = &value != values.data() && value && values[0].value_or(0) != 0;
      cells.insert(cells.end(), {value ? figure_text(*value, unit) : "none",
                                 has_ratio ? ratio_text(*value / *values[0]) : ""});
    }
    table.add(cells);
  };
  add_texts("", names);
  table.add_rule();
  for (const auto& [key, values] : settings) add_texts(key, values);
  if (!settings.empty()) table.add_rule();
  const Json definitions = metric_definitions();
  for (const auto& [metric, values] : totals)
    add_figures(metric, values, definitions[metric]["unit"]);
  if (const auto& layers = groups[terminal_grouping]; layers.size() > 1) {
    table.add_rule();
    for (const auto& [layer, values] : layers) add_figures("cycles of " + layer, values, "cycles");
  }
  std::string text = (workload.empty() ? "" : "Workload  " + printable(workload) + "\n\n") +
                     table.text() + (notes.empty() ? "" : "\n");
  if (terminal_grouping != Grouping::layer)
    text += fmt::format("{}Layers are added up by {}; --by layer gives each.\n",
                        notes.empty() ? "\n" : "", grouping_names[terminal_grouping]);
  for (const std::string& note : notes) text += printable(note) + "\n";
  return text;
}

std::string Comparison::page() const {
  Json by_grouping;
  for (std::size_t i = 0; i < groups.items.size(); ++i)
    by_grouping[std::string(grouping_names.items[i])] = rows_json(groups.items[i]);
  return html_page("compare",
                   {{"names", names},
                    {"workload", workload},
                    {"notes", notes},
                    {"settings", rows_json(settings)},
                    {"totals", rows_json(totals)},
                    {"groups", by_grouping},
                    {"grouping", grouping_names[page_grouping]},
                    {"metrics", metric_definitions()}},
                   {"charts", "bars", "compare"});
}

}  // namespace systolab
