#include "sim/testbench/folder.h"

#include "sim/input/builtin.h"
#include "sim/input/files.h"
#include "sim/input/lines.h"
#include "sim/input/yaml.h"
#include "sim/testbench/vectors.h"
#include "sim/workload/load.h"

namespace systolab::testbench {

std::vector<std::string> write_folder(Settings settings, const Options& options,
                                      const std::filesystem::path& folder) {
  // Only the array is tried, so nothing else may split a case or hold it up.
  settings.apply(parse_yaml("{scratchpad: unbounded, dram: ideal, batch: 1}", {"testbench", {}}));
  const Experiment experiment = settings.resolve(false);
  const Design design(experiment);
  const auto cases = make_cases(
      design, load_workload(experiment.workload(), experiment.skip_unsupported), options.seed);
  const Vectors vectors = options.edge_interface
                              ? edge_vectors(experiment, cases, options.check_cycles)
                              : memory_vectors(design, cases, options.cycle_limit);

  if (const auto old = folder / "testbench.sv";
      std::filesystem::exists(old) &&
      read_text(old).find("`systolab testbench` writes") == std::string::npos)
    throw InputError("{} is your own, and would be overwritten; give another --out", old.string());
  make_folder(folder);
  std::string parameters;
  for (const auto& [name, value] : vectors.parameters)
    parameters += fmt::format("localparam {} = {};\n", name, value);
  const auto source = [&](const char* part) {
    return builtin_text(
        fmt::format("sim/testbench/{}_{}.sv", options.edge_interface ? "edge" : "memory", part));
  };
  write_file(folder / "parameters.svh", parameters);
  write_file(folder / "stimulus.hex", vectors.stimulus);
  write_file(folder / "expected.hex", vectors.expected);
  write_file(folder / "cases.txt", vectors.cases);
  write_file(folder / "testbench.sv", source("testbench"));
  if (!std::filesystem::exists(folder / "adapter.sv"))
    write_file(folder / "adapter.sv", source("adapter"));
  std::vector<std::string> names(cases.size());
  std::ranges::transform(cases, names.begin(), &Case::name);
  return names;
}

}  // namespace systolab::testbench
