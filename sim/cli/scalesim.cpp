// `scalesim` and `convert`, which read SCALE-Sim's files.
#include <map>

#include "sim/cli/experiment_options.h"
#include "sim/input/files.h"
#include "sim/input/yaml.h"
#include "sim/report/text.h"
#include "sim/scalesim/reports.h"
#include "sim/workload/yaml/reader.h"

namespace systolab {
namespace {

constexpr Count most_layers = 1'000'000;

// The defaults are SCALE-Sim's.
void add_file_options(po::options_description& options) {
  auto add = options.add_options();
  add("config,c", one("CFG")->default_value("configs/scale.cfg"), "the machine");
  add("topology,t", one("CSV")->default_value("topologies/conv_nets/test.csv"), "the layers");
  add("input-type,i", one("conv|gemm"), "checked against the topology's header, which decides");
  add("layout,l", one("CSV"), "has no effect here");
}

void add_run_options(po::options_description& options) {
  add_file_options(options);
  auto add = options.add_options();
  add("path,p", one("DIR")->default_value("results"), "write the reports in DIR/run_name");
  add("save-traces,s", one("Y|N")->default_value("Y"), "write the SRAM and DRAM traces too");
}

void add_convert_options(po::options_description& options) {
  add_file_options(options);
  options.add_options()("out", one("FILE.yaml"), "write it there, instead of printing it");
}

std::pair<scalesim::Config, Topology> read_files(const Arguments& arguments) {
  scalesim::Config config = scalesim::read_config(*arguments.text("config"));
  Topology topology = read_topology(*arguments.text("topology"));
  if (const auto type = arguments.text("input-type");
      type && (typed(*type, "-i").as_choice({"conv", "gemm"}) == 1) != topology[0].is_gemm) {
    throw InputError("-i {}: the header of {} is of the other kind; leave -i out", *type,
                     *arguments.text("topology"));
  }
  if (arguments.has("layout")) config.idle.emplace_back("the layout file");
  return {std::move(config), std::move(topology)};
}

void name_idle_settings(const scalesim::Config& config) {
  if (!config.idle.empty())
    note("these have no effect here: " + join({config.idle.begin(), config.idle.end()}));
}

void name_enlarged_srams(const scalesim::Layers& layers, const scalesim::Config& config) {
  for (const Operand operand : all_operands) {
    Count most = 0;
    for (const scalesim::LayerRun* run : layers) most = std::max(most, run->enlarged[operand]);
    if (most > 0)
      note(
          fmt::format("the {} SRAM of {} KiB cannot hold one fold, so DRAM traffic and stalls are "
                      "those of up to {}, which holds two",
                      operand_names[operand], config.sram_kib[operand], binary_bytes(most)));
  }
}

void run_topology(const Arguments& arguments) {
  const bool traces = typed(*arguments.text("save-traces"), "-s").as_choice({"Y", "N"}) == 0;
  auto [config, topology] = read_files(arguments);
  if (!config.sparsity &&
      std::ranges::any_of(topology, [](const auto& layer) { return layer.kept < layer.block; }))
    config.idle.emplace_back("the Sparsity column (SparsitySupport is off)");
  name_idle_settings(config);

  const Experiment experiment = scalesim::experiment_for(config);
  std::map<TopologyShape, scalesim::LayerRun> runs;  // layers of one shape share theirs
  scalesim::Layers layers;
  Table table("rlrrrrr");
  table.add(
      {"LayerID", "layer", "cycles", "Total Cycles", "stalls", "utilization", "with prefetch"});
  table.add_rule();
  Count cycles = 0;
  Count whole_cycles = 0;
  for (const TopologyLayer& layer : topology) {
    const Count first = std::ssize(layers);
    const Count copies = layer.depthwise ? layer.channels : 1;
    if (first + copies > most_layers)
      layer.name.fail("with a layer for each DP channel, this is past the limit of {} layers",
                      most_layers);
    const scalesim::LayerRun& run =
        runs.try_emplace(layer, config, experiment, layer).first->second;
    layers.insert(layers.end(), copies, &run);
    cycles += copies * run.cycles;
    whole_cycles += copies * run.whole_cycles;
    table.add(
        {copies > 1 ? fmt::format("each of {}-{}", first, first + copies - 1)
                    : std::to_string(first),
         layer.name.text, grouped(run.cycles), grouped(run.cycles - 1),
         grouped(run.cycles - run.demand.cycles()),
         percent(static_cast<double>(run.demand.dense_macs()) / static_cast<double>(run.cycles) /
                 static_cast<double>(config.rows * config.cols)),
         grouped(run.whole_cycles)});
  }
  table.add_rule();
  table.add({"", "total", grouped(cycles), grouped(cycles - std::ssize(layers)), "", "",
             grouped(whole_cycles)});

  name_enlarged_srams(layers, config);
  const auto folder = std::filesystem::path(*arguments.text("path")) / config.run_name;
  make_folder(folder);
  write_reports(layers, folder);
  if (traces) write_traces(layers, config, folder, note);
  if (const auto stale = folder / fmt::format("layer{}", traces ? layers.size() : 0);
      std::filesystem::exists(stale))
    note(stale.string() + ", and any after it, hold the traces of an earlier run");
  print(
      fmt::format("{}\nSCALE-Sim's Total Cycles is the index of a layer's last cycle, one less "
                  "than the count.\nThe reports are in {}.\n",
                  table.text(), printable(folder.string())));
}

void convert(const Arguments& arguments) {
  auto [config, topology] = read_files(arguments);
  const bool stalls = config.bandwidth > 0;
  if (!stalls) config.idle.emplace_back("the SRAM sizes (CALC never stalls)");
  if (config.sparsity)
    config.idle.emplace_back("SparsitySupport (set `sparsity: N:M` for an array with selectors)");
  config.idle.emplace_back("the offsets");
  name_idle_settings(config);

  Node workload = topology_document(topology);
  workload.set("name", Node::scalar(config.run_name));
  std::rotate(workload.items.begin(), workload.items.end() - 1, workload.items.end());
  read_yaml_workload(workload);  // so that a fault is named at its line of the topology
  Node experiment = config.machine(stalls);
  experiment.set("workload", std::move(workload));
  const auto file = arguments.text("out");
  if (file) claim_output(*file);
  file ? write_file(*file, to_yaml(experiment)) : print(to_yaml(experiment));
}

}  // namespace

const Subcommand scalesim_command{
    "scalesim",
    "-c CFG -t TOPOLOGY -p DIR [OPTIONS]",
    "Run SCALE-Sim's files, and write its reports and traces.",
    "  systolab scalesim -c scale.cfg -t Resnet18.csv -p results -s N\n",
    0,
    0,
    add_run_options,
    run_topology};

const Subcommand convert_command{
    "convert",
    "-c CFG -t TOPOLOGY [--out FILE.yaml]",
    "Turn SCALE-Sim's files into a YAML experiment.",
    "  systolab convert -c scale.cfg -t Resnet18.csv --out resnet18.yaml\n",
    0,
    0,
    add_convert_options,
    convert};

}  // namespace systolab
