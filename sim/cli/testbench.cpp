#include "sim/cli/experiment_options.h"
#include "sim/input/builtin.h"
#include "sim/input/files.h"
#include "sim/input/lines.h"
#include "sim/input/yaml.h"
#include "sim/report/text.h"
#include "sim/testbench/vectors.h"
#include "sim/workload/load.h"

namespace systolab {
namespace {

void add_options(po::options_description& options) {
  auto add = options.add_options();
  add("out", one("DIR")->default_value("testbench"), "the folder to write");
  add("interface", one("edge|memory")->default_value("edge"),
      "the array's ports, or RAMs with start and done");
  add("check", one("values|cycles"), "for edge: the values in order (the default), or every cycle");
  add("cycle-limit", one("N"), "for memory: the cycles that each case may take");
  add("seed", one("N")->default_value("1"), "of the values, and of some shapes");
  add_experiment_options(options);
}

Experiment read_experiment(const Arguments& arguments) {
  Settings settings = read_settings(arguments, arguments.positional, classroom_settings(arguments));
  // Only the array is tried, so nothing else may split a case or hold it up.
  settings.apply(parse_yaml("{scratchpad: unbounded, dram: ideal, batch: 1}", {"testbench", {}}));
  return settings.resolve(false);
}

void execute(const Arguments& arguments) {
  const auto option = [&](const char* name, const char* otherwise = "") {
    return typed(arguments.text(name).value_or(otherwise), fmt::format("--{}", name));
  };
  const bool edge = option("interface").as_choice({"edge", "memory"}) == 0;
  if (arguments.has(edge ? "cycle-limit" : "check"))
    throw InputError("--check is for --interface edge, and --cycle-limit for --interface memory");
  std::optional<Count> limit;
  if (arguments.has("cycle-limit")) limit = option("cycle-limit").as_integer(1, Count{1} << 30);

  const Experiment experiment = read_experiment(arguments);
  const testbench::Design design(experiment);
  const auto cases =
      make_cases(design, load_workload(experiment.workload(), experiment.skip_unsupported),
                 option("seed").as_integer(0, Count{1} << 52));
  const testbench::Vectors vectors =
      edge ? edge_vectors(experiment, cases,
                          option("check", "values").as_choice({"values", "cycles"}) == 1)
           : memory_vectors(design, cases, limit);

  const std::filesystem::path folder = option("out").text;
  if (const auto old = folder / "testbench.sv";
      std::filesystem::exists(old) &&
      read_text(old).find("`systolab testbench` writes") == std::string::npos)
    throw InputError("{} is your own, and would be overwritten; give another --out", old.string());
  make_folder(folder);
  std::string parameters;
  for (const auto& [name, value] : vectors.parameters)
    parameters += fmt::format("localparam {} = {};\n", name, value);
  const auto source = [&](const char* part) {
    return builtin_text(fmt::format("sim/testbench/{}_{}.sv", edge ? "edge" : "memory", part));
  };
  write_file(folder / "parameters.svh", parameters);
  write_file(folder / "stimulus.hex", vectors.stimulus);
  write_file(folder / "expected.hex", vectors.expected);
  write_file(folder / "cases.txt", vectors.cases);
  write_file(folder / "testbench.sv", source("testbench"));
  const bool has_adapter = std::filesystem::exists(folder / "adapter.sv");
  if (!has_adapter) write_file(folder / "adapter.sv", source("adapter"));
  print(fmt::format(
      "Wrote {} cases to `{}`. {}\nThen, in that folder with your .sv files, run either of:\n"
      "  iverilog -g2012 -s testbench -o sim *.sv && vvp sim\n"
      "  verilator --binary -Wno-fatal --top-module testbench *.sv && obj_dir/Vtestbench\n",
      cases.size(), printable(folder.string()),
      has_adapter ? "Your adapter.sv is as it was." : "Connect your array in adapter.sv."));
}

}  // namespace

const Subcommand testbench_command{
    "testbench",
    "[FILE.yaml] [OPTIONS]",
    "Write a self-checking testbench for your own array in Verilog.",
    "  systolab testbench --array 4x4 --dataflow os --out tb\n"
    "  systolab testbench --array 8x4 --check cycles --set array.overlap_folds=true\n"
    "  systolab testbench --interface memory --gemm m=20,k=9,n=12\n",
    0,
    1,
    add_options,
    execute};

}  // namespace systolab
