#include "sim/lab/workbench.h"

#include "sim/input/yaml.h"
#include "sim/report/csv.h"
#include "sim/run/run.h"

namespace systolab::lab {
namespace {

namespace fs = std::filesystem;

bool names_run(const std::string& expression, const std::string& run) {
  for (std::size_t at = 0; (at = expression.find(run + ".", at)) != std::string::npos; ++at) {
    if (at == 0 ||
        std::string_view(" (+-*/,<>=").find(expression[at - 1]) != std::string_view::npos)
      return true;
  }
  return false;
}

// RUN.METRIC of the total and the machine, and RUN.LAYER.COLUMN.
void add_figures(const std::string& run, const Result& result, Parameters& values) {
  const auto add = [&](const std::string& name, const Value& value) {
    if (!std::holds_alternative<std::monostate>(value))
      values[run + "." + name] = Node::scalar(csv_cell(value));
  };
  for (const auto* metrics : {&run_metrics(), &machine_metrics()}) {
    for (const Metric& metric : *metrics) add(metric.name, metric.value(result, result.total));
  }
  const std::vector<Value> header = layer_csv_header();
  for (const std::vector<Value>& row : layer_csv_rows(result)) {
    for (std::size_t column = 1; column < row.size(); ++column)
      add(std::get<std::string>(row[0]) + "." + std::get<std::string>(header[column]), row[column]);
  }
}

}  // namespace

Workbench::Workbench(const Lab& lab, const std::string& id, fs::path submission)
    : lab_(lab), submission_(std::move(submission)), values_(lab.numbers_for(id)) {
  for (const auto& [name, contents] : lab.files) {
    const bool is_experiment = name.ends_with(".yaml") || name.ends_with(".txt");
    const auto number = [&](const Node& expression) { return evaluate(expression, values_); };
    write_file(folder_.path() / name,
               is_experiment ? fill(contents, number, lab.definition) : contents);
  }
}

Node Workbench::value_of(const Node& expression) {
  if (expression.as_text().starts_with("best.")) {
    const std::vector<Node>& options =
        lab_.definition.at("questions").at(expression.text.substr(5)).at("least").entries();
    return Node::scalar(
        std::ranges::min(options, {}, [&](const Node& option) { return number(option); }).key);
  }
  if (const Node* runs = lab_.definition.find("runs")) {
    for (const Node& run : runs->entries()) {
      if (simulated_.contains(run.key) || !names_run(expression.as_text(), run.key)) continue;
      try {
        simulate(run);
      } catch (const InputError& error) {
        if (run.find("design") || run.find("commands")) throw WrongSubmission(error.what());
        throw;
      }
      simulated_.insert(run.key);
    }
  }
  return evaluate(expression, values_);
}

double Workbench::number(const Node& expression) {
  return value_of(expression).as_number(-1e300, 1e300);
}

std::string Workbench::text(const Node& with_expressions) {
  const auto rounded = [&](const Node& expression) {
    Node value = value_of(expression);
    if (value.text.find('.') != std::string::npos)
      value.text = fmt::format("{:.5g}", value.as_number(-1e300, 1e300));
    return value;
  };
  return fill(with_expressions.as_text(), rounded, with_expressions);
}

Files Workbench::filled(Files files) {
  for (auto& [name, contents] : files) {
    Node whole = Node::scalar(contents);
    whole.source = std::make_shared<const Source>(Source{lab_.name + "/" + name, {}});
    if (name.ends_with(".md") || name.ends_with(".txt")) contents = text(whole);
    if (name.ends_with(".yaml"))
      contents = fill(
          contents, [&](const Node& expression) { return value_of(expression); }, whole);
  }
  return files;
}

Settings Workbench::settings_of(const Node& file) const {
  if (!lab_.files.contains(file.as_text())) file.fail("the lab has no file `{}`", file.text);
  Settings settings;
  settings.apply(load_yaml(folder_.path() / file.text));
  return settings;
}

fs::path Workbench::submitted(const std::string& name) const {
  fs::path file = (submission_ / name).lexically_normal();
  if (!fs::is_regular_file(fs::symlink_status(file)))
    throw InputError("{}: this is missing, or is not a plain file; submit the file itself",
                     file.string());
  return file;
}

void Workbench::apply_design(const Node& map, const std::string& prefix, const Node& run,
                             Settings& settings) const {
  Names allowed;
  for (const Node& key : run.at("may_set").items) allowed.emplace_back(key.text);
  for (const Node& item : map.entries()) {
    const std::string key = prefix + item.key;
    if (key == "base" && lab_.files.contains(item.text)) continue;  // the grader uses its own
    if (item.is_map()) {
      apply_design(item, key + ".", run, settings);
    } else if (std::ranges::count(allowed, key) > 0) {
      item.as_text();
      settings.set(key, item);
    } else {
      item.fail("this is not yours to set; a design may have: {}", join(allowed));
    }
  }
}

void Workbench::simulate(const Node& run) {
  Settings settings = settings_of(run.at("experiment"));
  if (const Node* design = run.find("design"))
    apply_design(load_yaml(submitted(design->as_text())), "", run, settings);
  if (const Node* commands = run.find("commands"))
    settings.set("mapping.commands", Node::scalar(submitted(commands->as_text())));
  if (const Node* keys = run.find("set")) {
    for (Node item : keys->entries()) {
      if (item.is_scalar()) item.text = text(item);
      item.source = std::make_shared<const Source>(Source{item.source->name, folder_.path()});
      settings.set(item.key, item);
    }
  }
  const auto feed = [&](const Node& file) {
    return Feed{"", file.text, read_npy(folder_.path() / file.as_text())};
  };
  RunOptions options;
  if (const Node* inputs = run.find("inputs")) options.inputs.push_back(feed(*inputs));
  if (const Node* labels = run.find("labels")) options.labels = feed(*labels);
  add_figures(run.key, systolab::run(settings.resolve(), options), values_);
}

}  // namespace systolab::lab
