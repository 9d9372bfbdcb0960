#include "sim/cli/experiment_options.h"
#include "sim/cli/trace_options.h"
#include "sim/compiler/schedule/text.h"
#include "sim/report/csv.h"
#include "sim/report/json.h"
#include "sim/report/pages/page.h"
#include "sim/report/terminal.h"
#include "sim/workload/load.h"

namespace systolab {
namespace {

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
  add_trace_options(options);
}

void save_outputs(const Result& result, const Inference& inference, const std::string& given) {
  const std::vector<Port>& ports = result.plan.network.outputs;
  const auto named = std::ranges::find_if(
      ports, [&](const Port& port) { return given.starts_with(port.name + "="); });
  if (named == ports.end()) return write_npy(given, inference.outputs[0]);
  write_npy(given.substr(named->name.size() + 1), inference.outputs[named - ports.begin()]);
}

void save_weights(const Inference& inference, const std::filesystem::path& folder) {
  for (auto [name, array] : inference.parameters) {
    std::ranges::replace(name, '/', '_');  // as ONNX's names have
    write_npy(folder / (name + ".npy"), array);
  }
}

void execute(const Arguments& arguments) {
  const Experiment experiment = read_one_point(arguments).resolve();
  RunOptions options = read_values(arguments);
  const std::optional<std::filesystem::path> folder = arguments.text("out");
  if (folder) make_folder(*folder);
  const std::optional<std::filesystem::path> weights = arguments.text("save-weights");
  if (weights && (experiment.mode != Mode::training || options.inputs.empty()))
    throw InputError(
        "--save-weights is for what was learnt; add `mode: training`, --inputs and --labels");
  if (weights) make_folder(*weights);
  const Network network = load_workload(experiment.workload(), experiment.skip_unsupported);
  Timeline timeline;
  if (folder) options.probes.commands = [&](const CommandSpan& span) { timeline.add(span); };
  Plan plan = plan_for(experiment, network);
  Traces traces(arguments, experiment, plan, options.probes);

  std::optional<OutputFile> commands;
  if (const auto file = arguments.text("save-commands")) {
    if (experiment.mapping.has_commands)
      throw InputError(
          "--save-commands writes the mapper's commands, and this run has your own; leave one out");
    commands.emplace(*file);
  }
  const Result result = run(experiment, network, std::move(plan), options);
  const std::string json = folder || arguments.has("json") ? result_json(result) : "";
  if (commands) {
    write_schedule(commands->stream(), result.plan, experiment);
    commands->commit();
  }
  traces.commit();
  if (result.inference) {
    if (weights) save_weights(*result.inference, *weights);
    for (const std::string& given : arguments.all("save-outputs"))
      save_outputs(result, *result.inference, given);
  }
  if (folder) {
    write_file(*folder / "result.json", json);
    write_file(*folder / "layers.csv", result_csv(result));
    write_file(*folder / "report.html", run_page(result, timeline));
  }
  print(arguments.has("json") ? json : result_text(result));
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
