#include "sim/sweep/output/page.h"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "sim/input/yaml.h"
#include "sim/report/pages/page.h"

namespace systolab {
namespace {

constexpr Count most_points = 100'000;
constexpr Count most_with_all_metrics = 20'000;

// What a step is sorted by: a number, a size in bytes, or an array's rows and then its columns.
// Anything else, as `unbounded`, comes last in the order in which it was swept.
std::pair<double, double> magnitude_of(const Node& value) {
  char* rest = nullptr;
  const double number = std::strtod(value.text.c_str(), &rest);
  if (!value.is_scalar() || rest == value.text.c_str() || std::isnan(number)) return {HUGE_VAL, 0};
  if (*rest == 0) return {number, 0};
  if (*rest == 'x') return {number, std::strtod(rest + 1, nullptr)};
  try {
    return {static_cast<double>(value.as_bytes(0, Count{1} << 60)), 0};
  } catch (const InputError&) {
    return {HUGE_VAL, 0};
  }
}

// A file is found from the sweep's own folder, but --set looks in the working folder.
Node with_local_paths(Node value) {
  std::error_code ignored;
  if (value.is_scalar() && std::filesystem::is_regular_file(value.as_path(), ignored))
    value.text = std::filesystem::proximate(value.as_path(), ignored).string();
  for (Node& item : value.items) item = with_local_paths(item);
  return value;
}

Json axis_json(const Axis& axis) {
  std::vector<std::pair<std::pair<double, double>, std::size_t>> sorted;
  Json json{{"keys", axis.keys}};
  for (const std::vector<Node>& step : axis.values) {
    sorted.emplace_back(magnitude_of(step[0]), sorted.size());
    Json& values = json["steps"].emplace_back();
    for (const Node& value : step) values.push_back(to_one_line(with_local_paths(value)));
  }
  std::ranges::sort(sorted);
  for (const auto& entry : sorted) json["order"].push_back(entry.second);
  return json;
}

// Indices into sweep_metrics().
std::set<std::size_t> shown_metrics(const SweepRows& rows, const SweepSummary& summary,
                                    Count points) {
  const std::vector<std::size_t> constrained = rows.constrained_metrics();
  std::set<std::size_t> shown(constrained.begin(), constrained.end());
  for (const SweepSummary::Objective& objective : summary.objectives())
    shown.insert(objective.metric);
  const Names main{"cycles",          "seconds", "utilization",   "bound",
                   "energy_pj.total", "power_w", "area_mm2.total"};
  for (std::size_t i = 0; i < sweep_metrics().size(); ++i) {
    if (points <= most_with_all_metrics || std::ranges::count(main, sweep_metrics()[i]->name) > 0)
      shown.insert(i);
  }
  return shown;
}

}  // namespace

std::string sweep_page(const Space& space, const SweepRows& rows, const Journal& journal,
                       const SweepSummary& summary) {
  std::set<Count> front;
  for (const SweepSummary::Design& design : summary.front()) front.insert(design.point);

  // A metric's column is one string with tabs. The page splits only those that it shows.
  std::map<std::size_t, std::string> columns;
  for (const std::size_t metric : shown_metrics(rows, summary, journal.points())) columns[metric];
  std::vector<Count> points;
  std::vector<std::vector<Count>> steps(space.axes().size());
  std::map<std::string, std::size_t, std::less<>> statuses;  // numbered as they appear
  std::vector<std::size_t> status_of;
  const RowReader reader(journal.identity(), rows.keys().size());
  journal.for_each([&](Count point, std::string_view record) {
    // Stepping by the golden ratio takes an even share, and does not fall in step with any axis.
    const double phase = std::fmod(static_cast<double>(point) * 0.6180339887498949, 1);
    if (phase * static_cast<double>(journal.points()) >= most_points && !front.contains(point))
      return;
    const StoredRow row = reader.read(SweepRows::own_row(record));
    for (auto& [metric, column] : columns)
      column.append(points.empty() ? "" : "\t").append(row.metrics[metric]);
    const std::vector<Count> own_steps = space.steps_of(point);
    for (std::size_t axis = 0; axis < steps.size(); ++axis) steps[axis].push_back(own_steps[axis]);
    status_of.push_back(
        statuses.try_emplace(std::string(row.status), statuses.size()).first->second);
    points.push_back(point);
  });

  Json data{
      {"counts", {{"ok", summary.ok}, {"excluded", summary.excluded}, {"failed", summary.failed}}},
      {"combinations", space.combinations()},
      {"has_all_metrics", columns.size() == sweep_metrics().size()},
      {"header", summary.header},
      {"notes", summary.notes()},
      {"command", summary.command},
      {"points", points},
      {"status_of", status_of},
      {"front", front},
      {"metrics", metric_definitions()},
      {"columns", Json::object()}};
  for (const auto& [status, number] : statuses)
    data["statuses"][number] = boost::replace_all_copy(status, "\"\"", "\"");
  std::size_t key = 0;
  for (const Axis& axis : space.axes()) {
    bool is_work = false;
    for (const std::size_t end = key + axis.keys.size(); key < end; ++key)
      is_work |= summary.is_work_key(key);
    const std::size_t index = data["axes"].size();
    data["axes"]
        .emplace_back(axis_json(axis))
        .update({{"is_work", is_work}, {"step_of", steps[index]}});
  }
  for (const SweepSummary::Objective& objective : summary.objectives()) {
    const std::string& name = sweep_metrics()[objective.metric]->name;
    data["objectives"].push_back(name);
    data["metrics"][name]["more_is_better"] = objective.sign < 0;
  }
  for (auto& [metric, column] : columns) {
    if (column.size() >= points.size())  // else no point has it
      data["columns"][sweep_metrics()[metric]->name] = std::move(column);
  }
  return html_page("sweep", data, {"charts", "sweep_points", "heat_map", "sweep_plots", "sweep"});
}

}  // namespace systolab
