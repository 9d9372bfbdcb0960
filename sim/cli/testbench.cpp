#include "sim/cli/experiment_options.h"
#include "sim/report/text.h"
#include "sim/testbench/folder.h"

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

void execute(const Arguments& arguments) {
  const auto option = [&](const char* name, const char* otherwise = "") {
    return typed(arguments.text(name).value_or(otherwise), fmt::format("--{}", name));
  };
  const bool edge = option("interface").as_choice({"edge", "memory"}) == 0;
  if (arguments.has(edge ? "cycle-limit" : "check"))
    throw InputError("--check is for --interface edge, and --cycle-limit for --interface memory");
  testbench::Options options{edge, option("check", "values").as_choice({"values", "cycles"}) == 1,
                             option("seed").as_integer(0, Count{1} << 52)};
  if (arguments.has("cycle-limit"))
    options.cycle_limit = option("cycle-limit").as_integer(1, Count{1} << 30);
  const std::filesystem::path folder = option("out").text;
  const bool has_adapter = std::filesystem::exists(folder / "adapter.sv");
  const auto cases = testbench::write_folder(
      read_settings(arguments, arguments.positional, classroom_settings(arguments)), options,
      folder);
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
