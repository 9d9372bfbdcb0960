#include <deque>
#include <nlohmann/json.hpp>

#include "sim/cli/experiment_options.h"
#include "sim/cli/progress.h"
#include "sim/cli/trace_options.h"
#include "sim/compiler/written/text.h"
#include "sim/report/csv.h"
#include "sim/report/json.h"
#include "sim/report/pages/run_page.h"
#include "sim/report/terminal.h"

namespace systolab {
namespace {

namespace fs = std::filesystem;

void add_options(po::options_description& options) {
  add_experiment_options(options);
  add_value_options(options);
  auto add = options.add_options();
  add("save-outputs", several("[NAME=]Y.npy"),
      "write what the machine computed; the first output unless NAME is given");
  add("save-weights", one("DIR"),
      "after training on --inputs, write LAYER.weights.npy and LAYER.bias.npy there");
  add("save-commands", one("FILE"), "write the mapper's commands as text");
  add("json", "print the result as JSON, and nothing else");
  add("out", one("DIR"), "write result.json, layers.csv and report.html there");
  add_grouping_option(options);
  add_trace_options(options);
}

// An output of the network, and the file for it.
std::vector<std::pair<std::size_t, std::string>> outputs_to_save(const Arguments& arguments,
                                                                 const Outline& network) {
  std::vector<std::pair<std::size_t, std::string>> files;
  for (const std::string& given : arguments.all("save-outputs")) {
    const auto named = std::ranges::find_if(
        network.outputs, [&](const Port& port) { return given.starts_with(port.name + "="); });
    named == network.outputs.end()
        ? files.emplace_back(0, given)
        : files.emplace_back(named - network.outputs.begin(), given.substr(named->name.size() + 1));
  }
  return files;
}

void save_weights(const Inference& inference, const fs::path& folder) {
  for (auto [name, array] : inference.parameters) {
    std::ranges::replace(name, '/', '_');  // as ONNX's names have
    write_npy(folder / (name + ".npy"), array);
  }
}

// Whatever would keep a file from being written is found now, and not after the work.
void check_outputs(const Arguments& arguments, const Experiment& experiment,
                   const Network& network) {
  if (arguments.has("save-weights") &&
      (experiment.mode != Mode::training || !arguments.has("inputs")))
    throw InputError(
        "--save-weights is for what was learnt; add {}",
        experiment.mode == Mode::training ? "--inputs and --labels" : "`mode: training`");
  if (arguments.has("save-commands") && experiment.mapping.has_commands)
    throw InputError(
        "--save-commands writes the mapper's commands, and this run has your own; leave one out");
  std::vector<fs::path> files;
  if (const auto folder = arguments.text("save-weights")) make_folder(*folder);
  if (const std::optional<fs::path> folder = arguments.text("out")) {
    if (fs::exists(*folder / "sweep.csv"))
      throw InputError(
          "{}: this folder has a sweep, whose report.html would be lost; choose another --out",
          folder->string());
    make_folder(*folder);
    files = {*folder / "layers.csv", *folder / "report.html"};
    std::error_code absent;  // a result may be run again in its own place
    if (arguments.positional.empty() ||
        !fs::equivalent(arguments.positional[0], *folder / "result.json", absent))
      files.push_back(*folder / "result.json");
  }
  for (const char* option : {"save-commands", "vcd", "trace", "dram-trace"}) {
    if (const auto file = arguments.text(option)) files.emplace_back(*file);
  }
  for (const auto& output : outputs_to_save(arguments, network)) files.emplace_back(output.second);
  for (const fs::path& file : files) {
    claim_output(file);
    if (!fs::exists(fs::symlink_status(file)) || fs::is_directory(file))
      const OutputFile attempt(file);
  }
}

// None of the files appears unless all could be written. `json` is the result's, also as text.
void write_files(const Arguments& arguments, const Result& result, Json json,
                 const std::string& as_text, const Timeline& timeline, Traces& traces) {
  std::deque<OutputFile> files;
  if (const std::optional<fs::path> folder = arguments.text("out")) {
    files.emplace_back(*folder / "result.json").stream() << as_text;
    files.emplace_back(*folder / "layers.csv").stream() << result_csv(result);
    files.emplace_back(*folder / "report.html").stream()
        << run_page(result, std::move(json), timeline);
  }
  if (const auto file = arguments.text("save-commands"))
    write_commands(files.emplace_back(*file).stream(), result.plan, result.experiment);
  std::vector<OutputFile*> all = traces.finish();
  for (OutputFile& file : files) all.push_back(&file);
  for (OutputFile* file : all) file->finish();
  if (const auto& inference = result.inference) {
    for (const auto& [output, file] : outputs_to_save(arguments, result.plan.network))
      write_npy(file, inference->outputs[output]);
    if (const auto weights = arguments.text("save-weights")) save_weights(*inference, *weights);
  }
  commit_together(all);
}

void execute(const Arguments& arguments) {
  const Experiment experiment = read_one_point(arguments).resolve();
  const std::optional<Grouping> rows = read_grouping(arguments);
  if (rows && arguments.has("json"))
    throw InputError("--by is for the table, and --json has every layer; leave one out");
  RunOptions options = read_values(arguments);
  const Network network = read_network(experiment, options);
  Plan plan = plan_for(experiment, network);
  check_outputs(arguments, experiment, network);

  const std::optional<fs::path> folder = arguments.text("out");
  Timeline timeline;
  options.on_batch = [](Count done, Count batches) { Ticker::tell("batch", done, batches); };
  options.probes.commands = [&, layers = std::ssize(plan.network.layers)](const CommandSpan& span) {
    Ticker::tell("layer", span.layer, layers);
    if (folder) timeline.add(span);
  };
  Traces traces(arguments, experiment, plan, options.probes);
  const Result result = run(experiment, network, std::move(plan), options);

  Json json = folder || arguments.has("json") ? to_json(result) : Json();
  const std::string as_text = json_text(json);
  const std::string text = arguments.has("json") ? as_text : result_text(result, rows);
  try {
    write_files(arguments, result, std::move(json), as_text, timeline, traces);
  } catch (const std::exception&) {
    print(text);  // so that a full disk does not lose the run
    throw;
  }
  print(text);
}

}  // namespace

const Subcommand run_command{
    "run",
    "[FILE.yaml] [OPTIONS]",
    "Simulate one experiment.",
    "  systolab run --workload resnet50 --array 64x64\n"
    "  systolab run --preset textbook --array 4x4 --dataflow os --gemm m=4,k=4,n=4\n"
    "  systolab run experiment.yaml --set detail=register --out results\n"
    "  systolab run --workload model.onnx --inputs x.npy --save-outputs y.npy\n",
    0,
    1,
    add_options,
    execute};

}  // namespace systolab
