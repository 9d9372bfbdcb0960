#include "sim/sweep/output/rows.h"

#include <boost/algorithm/string/trim.hpp>

#include "sim/input/yaml.h"
#include "sim/report/csv.h"
#include "sim/report/text.h"
#include "sim/run/model_version.h"
#include "sim/run/notes.h"

namespace systolab {
namespace {

std::string notes_cell(const Result& result) {
  std::vector<std::string> notes = notes_on(result);
  if (result.inference && !result.inference->other_format.empty() &&
      (result.inference->correct || result.inference->rmse || result.inference->pruning))
    notes.emplace_back(
        "Accuracy and RMSE are left out, since they would be another format's. Fixed point has its "
        "own, as with --vary precision.bits=4,8.");
  return join({notes.begin(), notes.end()}, note_separator);
}

// A record is one line of the journal.
std::string one_line(std::vector<Value> cells) {
  for (Value& cell : cells) {
    if (auto* text = std::get_if<std::string>(&cell)) *text = printable(*text);
  }
  std::string line = csv_row(cells);
  line.pop_back();
  return line;
}

}  // namespace

SweepRows::SweepRows(Sweep& sweep) : sweep_(sweep) {
  for (const Node& constraint : sweep.constraints) {
    const std::size_t first =
        constraint.is_scalar() ? constraint.text.find_first_of("<>=") : std::string::npos;
    if (first == std::string::npos)
      constraint.fail(
          "a constraint is a metric, one of < <= == >= >, and a number, as in `area <= 4`");
    const std::size_t end =
        std::min(constraint.text.size(), constraint.text.find_first_not_of("<>=", first));
    const auto part = [&](std::size_t from, std::size_t count) {
      Node node = constraint;
      node.text = boost::trim_copy(constraint.text.substr(from, count));
      return node;
    };
    const Node relation = part(first, end - first);
    relation.as_choice({"<", "<=", "==", ">=", ">"});
    constraints_.push_back({find_sweep_metric(part(0, first)), relation.text,
                            part(end, std::string::npos).as_number(-1e300, 1e300)});
  }
}

std::vector<std::string> SweepRows::keys() const {
  std::vector<std::string> all;
  for (const Axis& axis : sweep_.space.axes())
    all.insert(all.end(), axis.keys.begin(), axis.keys.end());
  return all;
}

std::vector<std::size_t> SweepRows::constrained_metrics() const {
  std::vector<std::size_t> metrics(constraints_.size());
  std::ranges::transform(constraints_, metrics.begin(), &Constraint::metric);
  return metrics;
}

std::string SweepRows::header(const std::string& columns) const {
  const std::vector<std::string> swept = keys();
  return one_line({swept.begin(), swept.end()}) + "," + columns + "\n";
}

std::vector<Value> SweepRows::key_cells(Count point) const {
  const std::vector<Count> steps = sweep_.space.steps_of(point);
  std::vector<Value> cells;
  for (std::size_t axis = 0; axis < steps.size(); ++axis) {
    for (const Node& value : sweep_.space.axes()[axis].values[steps[axis]])
      cells.emplace_back(to_one_line(value));
  }
  return cells;
}

std::string SweepRows::broken_constraint(const Result& result, bool machine_only) const {
  for (const auto& [index, relation, limit] : constraints_) {
    const Metric& metric = *sweep_metrics()[index];
    // An unbounded scratchpad has no size until the run.
    const bool is_known =
        metric.name == "pes" || result.experiment.machine.scratchpads.unbounded() == 0;
    if (machine_only && !(is_of_machine(index) && is_known)) continue;
    const std::optional<double> value = as_number(own_value(metric, result, result.total));
    if (!value) return fmt::format("has no {}", metric.name);
    if (relation.find(*value < limit ? '<' : *value > limit ? '>' : '=') == std::string::npos)
      return fmt::format("breaks {} {} {:g}", metric.name, relation, limit);
  }
  return {};
}

std::string SweepRows::row(Count point, const std::string& status, const Result* result) const {
  std::vector<Value> cells = key_cells(point);
  cells.emplace_back(status);
  const bool has_run = result != nullptr && !result->figures.empty();
  for (std::size_t index = 0; index < sweep_metrics().size(); ++index) {
    const bool is_known = has_run || (result != nullptr && is_of_machine(index));
    cells.push_back(is_known ? own_value(*sweep_metrics()[index], *result, result->total)
                             : Value{});
  }
  cells.insert(cells.end(), {has_run && !result->plan.network.skipped.empty() ? "true" : "false",
                             has_run ? notes_cell(*result) : "", Count{model_version}, point});
  return one_line(std::move(cells));
}

std::string SweepRows::failure_of(Count point, const std::string& why) const {
  return row(point, "cannot run: " + why, nullptr);
}

std::string SweepRows::record_of(Count point) const {
  try {
    const Experiment experiment = sweep_.experiment_at(point);
    if (!constraints_.empty()) {
      const Result unrun{experiment, {}, Hardware(experiment, {})};
      if (const std::string broken = broken_constraint(unrun, true); !broken.empty())
        return row(point, broken, &unrun);
    }
    const Result result = sweep_.run_at(point, experiment);
    const std::string broken = broken_constraint(result, false);
    std::string record = row(point, broken.empty() ? "ok" : broken, &result);
    if (!sweep_.layer_rows) return record;
    const std::vector<Value> swept = key_cells(point);
    for (std::vector<Value>& cells : layer_csv_rows(result)) {
      cells.insert(cells.begin(), swept.begin(), swept.end());
      cells.emplace_back(point);
      record += separator + one_line(std::move(cells));
    }
    return record;
  } catch (const InputError& error) {
    return failure_of(point, error.without_place());
  } catch (const std::exception& error) {
    return failure_of(point, error.what());
  }
}

}  // namespace systolab
