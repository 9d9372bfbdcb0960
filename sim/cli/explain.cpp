#include "sim/report/explain.h"

#include "sim/cli/experiment_options.h"
#include "sim/report/header.h"
#include "sim/report/text.h"
#include "sim/run/notes.h"

namespace systolab {
namespace {

void add_options(po::options_description& options) {
  options.add_options()("layer", one("NAME"), "the layer to explain; the slowest if none is named");
  add_experiment_options(options);
  add_value_options(options);
}

void execute(const Arguments& arguments) {
  const Settings settings = read_one_point(arguments);
  const Experiment experiment = settings.resolve();
  const RunOptions options = read_values(arguments);
  const Network network = read_network(experiment, options);
  const std::optional<std::string> name = arguments.text("layer");
  Plan plan = plan_for(experiment, network);
  const std::optional<std::size_t> named =
      name ? std::optional(layer_named(plan.network, *name, "--layer")) : std::nullopt;
  const Result result = run(experiment, network, std::move(plan), options);
  const std::size_t slowest =
      std::ranges::max_element(result.figures, {}, &Figures::cycles) - result.figures.begin();
  const bool chosen_here = !named && result.figures.size() > 1;
  std::string notes;
  for (const std::string& line : notes_on(result)) notes += "Note: " + printable(line) + "\n";
  print(header_text(result) + notes +
        (chosen_here ? "\nThis is the slowest layer; --layer NAME picks another.\n" : "\n") +
        explain_layer(result, named.value_or(slowest), what_if_doubled(settings, network)));
}

}  // namespace

const Subcommand explain_command{
    "explain",
    "[FILE.yaml] [--layer NAME] [OPTIONS]",
    "Say where one layer's cycles and energy go, and what would help.",
    "  systolab explain --workload resnet50 --layer conv1\n"
    "  systolab explain --preset textbook --array 4x4 --gemm m=8,k=8,n=8\n",
    0,
    1,
    add_options,
    execute};

}  // namespace systolab
