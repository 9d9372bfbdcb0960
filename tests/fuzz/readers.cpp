// libFuzzer's entry, for the reader that $READER names. Any exception but an InputError is a fault.
#include "sim/compiler/lowering/lower.h"
#include "sim/input/files.h"
#include "sim/input/yaml.h"
#include "sim/lab/grade.h"
#include "sim/lab/verilog.h"
#include "sim/report/compare.h"
#include "sim/report/json.h"
#include "sim/run/dram_trace.h"
#include "sim/run/run.h"
#include "sim/scalesim/config.h"
#include "sim/scalesim/demand.h"
#include "sim/sweep/sweep.h"
#include "sim/workload/load.h"

namespace systolab {
namespace {

namespace fs = std::filesystem;

Experiment experiment_of(const std::string& yaml) {
  Settings settings;
  settings.apply(parse_yaml(yaml, {"fuzz", {}}));
  return settings.resolve();
}

// What is read goes as far as is quick: a small network is simulated, and a large one only lowered.
void try_out(const Experiment& experiment) {
  const Network network = load_workload(experiment.workload(), experiment.skip_unsupported);
  if (network.ops.size() * experiment.batch > 2000) return;
  const Graph lowered = lower(network, experiment);
  double elements = 0;
  for (const Tensor& tensor : lowered.tensors) elements += static_cast<double>(tensor.elements());
  for (const Layer& layer : lowered.layers) elements += static_cast<double>(layer.macs());
  const bool clocks_much =
      experiment.machine.detail != Detail::event && experiment.machine.pes() > 64;
  if (elements < 30'000 && !clocks_much) result_json(run(experiment, network));
}

void read_experiment(const fs::path& file) {
  Settings settings;
  settings.apply(load_yaml(file));
  if (settings.sweep() == nullptr) return try_out(settings.resolve());
  const Sweep sweep(settings, {});
  try_out(sweep.experiment_at(sweep.space.size() - 1));
}

void read_config(const fs::path& file) {
  const scalesim::Config config = scalesim::read_config(file);
  Settings settings;
  settings.apply(config.machine(true));
  settings.resolve();
}

void read_layers(const fs::path& file) {
  scalesim::Config config;
  config.rows = config.cols = 4;
  config.sparsity = true;
  for (const TopologyLayer& layer : read_topology(file)) scalesim::Demand(config, layer).cycles();
  try_out(experiment_of("workload: " + file.string()));
}

void read_trace(const fs::path& file) {
  static const Experiment experiment = experiment_of("dram: {device: hbm2, channels: 3}");
  std::ifstream trace(file);
  replay_trace(trace, "trace", experiment);
}

// Commands that are accepted must compute what the mapper's do.
void read_commands(const fs::path& file) {
  static const std::string yaml =
      "array: 2x2\nscratchpad: 64\ndram: fixed\nworkload: [{type: gemm, m: 3, k: 4, n: 2, weights: "
      "[[1, 2], [3, 5], [7, 11], [13, 17]]}]\n";
  static const RunOptions options{
      {{"", "x", NdArray{{'i', 1}, {3, 4}, {1, 9, 81, -7, 2, -50, 6, 33, 4, 5, -99, 8}}}}};
  static const std::string right =
      run(experiment_of(yaml), options).inference.value().outputs[0].bytes;
  if (run(experiment_of(yaml + "mapping: {commands: " + file.string() + "}"), options)
          .inference.value()
          .outputs[0]
          .bytes != right)
    throw std::logic_error("accepted commands computed a wrong result");
}

void read_answers(const fs::path& file) {
  static const lab::Lab lab = lab::load("1");
  lab::grade(file, lab, std::nullopt);
}

struct Reader {
  std::string_view name, file;
  void (*read)(const fs::path&);
};

constexpr std::array readers = std::to_array<Reader>({
    {"experiment", "x.yaml", read_experiment},
    {"onnx", "x.onnx",
     [](const fs::path& file) { try_out(experiment_of("workload: " + file.string())); }},
    {"topology", "x.csv", read_layers},
    {"cfg", "x.cfg", read_config},
    {"trace", "x.trace", read_trace},
    {"commands", "x.txt", read_commands},
    {"answers", "answers.yaml", read_answers},
    {"verilog", "x.sv", [](const fs::path& file) { lab::plain_verilog(file); }},
    {"npy", "x.npy", [](const fs::path& file) { read_npy(file).values(); }},
    {"result", "x.json",
     [](const fs::path& file) {
       Comparison({"a", "b"}, std::vector(2, read_file(file, 1 << 24))).text();
     }},
});

}  // namespace
}  // namespace systolab

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace systolab;
  static const TemporaryFolder folder;
  static const Reader& reader = readers.at(
      std::ranges::find(readers, std::getenv("READER"), &Reader::name) - readers.begin());
  write_file(folder.path() / reader.file, {reinterpret_cast<const char*>(data), size});
  try {
    reader.read(folder.path() / reader.file);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
