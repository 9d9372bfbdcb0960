#include "sim/sweep/output/summary.h"

#include <boost/algorithm/string/replace.hpp>

#include "sim/input/numbers.h"
#include "sim/report/text.h"

namespace systolab {
namespace {

constexpr std::size_t most_shown = 20;

bool is_no_worse(const SweepSummary::Design& a, const SweepSummary::Design& b) {
  return std::ranges::equal(a.costs, b.costs, std::less_equal{});
}

bool is_accuracy(std::size_t metric) {
  return sweep_metrics()[metric]->name == "accuracy" || sweep_metrics()[metric]->name == "rmse";
}

// `energy` or `edp` if a mapping for that serves the objective, and else nothing.
std::string_view mapping_for(const SweepSummary::Objective& objective) {
  const std::string& name = sweep_metrics()[objective.metric]->name;
  if (objective.sign < 0) return name == "tops_per_w" ? "energy" : "";
  if (name.starts_with("energy_") || name == "joules_per_token") return "energy";
  return name == "edp_js" ? "edp" : "";
}

}  // namespace

SweepSummary::SweepSummary(const Sweep& sweep, std::vector<std::string> keys)
    : keys_(std::move(keys)) {
  for (const Node& name : sweep.minimized) objectives_.push_back({find_sweep_metric(name), 1});
  for (const Node& name : sweep.maximized) objectives_.push_back({find_sweep_metric(name), -1});
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    if (keys_[i] == "workload" || keys_[i] == "workload.name" ||
        (keys_[i] == "batch" && objectives_.empty()))
      work_keys_.push_back(i);
  }
  if (!objectives_.empty()) return;
  for (const char* name : {"latency", "energy", "area"})
    objectives_.push_back({find_sweep_metric(Node::scalar(name)), 1});
}

std::string SweepSummary::file_of(Count point) {
  return fmt::format("designs/point_{}.yaml", point);
}

std::string SweepSummary::mapping_objective(
    const std::vector<std::size_t>& constrained_metrics) const {
  // A design that meets a deadline might miss it with a slower mapping.
  for (const std::size_t metric : constrained_metrics) {
    const std::string& name = sweep_metrics()[metric]->name;
    if (name == "seconds" || name.starts_with("cycles") || name.ends_with("_s") || name == "tops" ||
        name == "tops_per_mm2" || name == "utilization")
      return "";
  }
  std::string wanted;
  for (const Objective& objective : objectives_) {
    if (is_of_machine(objective.metric) || is_accuracy(objective.metric))
      continue;  // no mapping changes these
    if (mapping_for(objective).empty()) return "";
    if (wanted.empty()) wanted = mapping_for(objective);
  }
  return wanted;
}

bool SweepSummary::ranks_by_energy() const {
  return std::ranges::any_of(objectives_,
                             [](const Objective& one) { return !mapping_for(one).empty(); });
}

bool SweepSummary::ranks_by_accuracy() const {
  return std::ranges::any_of(objectives_, is_accuracy, &Objective::metric);
}

void SweepSummary::count_notes(const StoredRow& row) {
  // The first version of the model recorded no notes.
  std::string_view rest =
      row.notes.empty() && row.partial == "true" ? "Every total is partial." : row.notes;
  while (!rest.empty()) {
    const std::string_view note = rest.substr(0, rest.find(note_separator));
    rest.remove_prefix(std::min(rest.size(), note.size() + note_separator.size()));
    if (const auto known = point_notes_.find(note); known != point_notes_.end()) {
      ++known->second;
    } else if (point_notes_.size() < most_shown) {
      point_notes_.emplace(note, 1);
    } else {
      has_more_notes_ = true;
    }
  }
}

std::vector<std::string> SweepSummary::notes() const {
  std::vector<std::string> all = own_notes_;
  for (const auto& [note, points] : point_notes_)
    all.push_back(fmt::format("{} ({} point{})", boost::replace_all_copy(note, "\"\"", "\""),
                              grouped(points), points > 1 ? "s" : ""));
  if (has_more_notes_) all.emplace_back("More are in the column `notes` of sweep.csv.");
  return all;
}

void SweepSummary::add(Count point, const StoredRow& row) {
  static const std::size_t bound =
      std::ranges::find(run_metrics(), "bound", &Metric::name) - run_metrics().begin();
  const std::string_view status = row.status;
  count_notes(row);
  if (status.starts_with("cannot run") && failed++ == 0) first_failure_ = status;
  if (status != "ok") {
    excluded += status.starts_with("cannot run") ? 0 : 1;
    return;
  }
  ++ok;
  Design design{point, {}, std::string(row.metrics[bound]), {}};
  ++bounds_[design.bound];
  for (const Objective& objective : objectives_) {
    std::string_view cell = row.metrics[objective.metric];
    const std::optional<double> value = take_double(cell);
    if (!value) return;
    design.costs.push_back(objective.sign * *value);
  }
  std::string work;
  for (const std::size_t key : work_keys_) work.append(row.keys[key]).append("\t");
  const auto [known, is_new] = front_of_.try_emplace(work, fronts_.size());
  std::vector<Design>& front = is_new ? fronts_.emplace_back() : fronts_[known->second];
  if (std::ranges::any_of(front, [&](const Design& other) { return is_no_worse(other, design); }))
    return;
  std::erase_if(front, [&](const Design& other) { return is_no_worse(design, other); });
  design.settings.assign(row.keys.begin(), row.keys.end());
  front.insert(std::ranges::upper_bound(front, design.costs, {}, &Design::costs),
               std::move(design));
}

std::vector<SweepSummary::Design> SweepSummary::front() const {
  std::vector<Design> all;
  for (const std::vector<Design>& front : fronts_)
    all.insert(all.end(), front.begin(), front.end());
  return all;
}

std::vector<std::string> SweepSummary::cells_of(const std::string& label,
                                                const Design& design) const {
  std::vector<std::string> cells{label};
  cells.insert(cells.end(), design.settings.begin(), design.settings.end());
  for (std::size_t i = 0; i < objectives_.size(); ++i)
    cells.push_back(figure_text(objectives_[i].sign * design.costs[i],
                                sweep_metrics()[objectives_[i].metric]->unit));
  cells.insert(cells.end(), {design.bound, file_of(design.point)});
  return cells;
}

std::string SweepSummary::text() const {
  std::string text =
      header + fmt::format("\n{} points: {} ok, {} outside the constraints, {} cannot run.\n",
                           grouped(ok + excluded + failed), grouped(ok), grouped(excluded),
                           grouped(failed));
  if (failed > 0) text += "The first " + first_failure_ + "\n";
  std::string bounds;
  for (const auto& [name, count] : bounds_)
    bounds += fmt::format("{}{} {}", bounds.empty() ? "" : ", ", name, grouped(count));
  if (ok > 0) text += "Bound by: " + bounds + ".\n";
  if (bounds_.contains("bandwidth"))
    text += "Where bandwidth is the bound, a larger array on the same DRAM is no faster.\n";
  for (const std::string& note : notes()) text += "Note: " + printable(note) + "\n";
  const std::vector<Design> designs = front();
  if (fronts_.size() > 1) text += "Points are ranked only against those that do the same work.\n";
  if (designs.empty()) return text + "No point meets the constraints and has every objective.\n";

  Table table(std::string(keys_.size() + 1, 'l') + std::string(objectives_.size(), 'r') + "ll");
  std::vector<std::string> heading{""};
  heading.insert(heading.end(), keys_.begin(), keys_.end());
  for (const Objective& objective : objectives_)
    heading.push_back(sweep_metrics()[objective.metric]->name);
  heading.insert(heading.end(), {"bound", "experiment"});
  table.add(heading);
  table.add_rule();
  for (std::size_t i = 0; i < objectives_.size() && fronts_.size() == 1; ++i) {
    table.add(cells_of(
        "Best " + heading[keys_.size() + 1 + i],
        std::ranges::min(designs, {}, [i](const Design& design) { return design.costs[i]; })));
  }
  if (fronts_.size() == 1) table.add_rule();
  const std::size_t shown = std::min(designs.size(), most_shown);
  for (std::size_t i = 0; i < shown; ++i)
    table.add(cells_of(i == 0 ? "Pareto front" : "",
                       designs[shown > 1 ? i * (designs.size() - 1) / (shown - 1) : 0]));
  return text + "\n" + table.text() +
         (shown < designs.size()
              ? fmt::format("These are {} of the front's {} designs, evenly spaced.\n", shown,
                            designs.size())
              : "");
}

}  // namespace systolab
