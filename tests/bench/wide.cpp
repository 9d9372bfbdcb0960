#include "tests/bench/wide.h"

#include <nlohmann/json.hpp>

#include "sim/input/files.h"
#include "sim/input/npy.h"
#include "tests/bench/process.h"
#include "tests/bench/report.h"

namespace systolab::bench {
namespace {

void write_deep_network(const std::string& file, int layers) {
  std::string text = "workload:\n  - {type: fc, input: {features: 64}, outputs: 64}\n";
  for (int layer = 1; layer < layers; ++layer)
    text += fmt::format("  - {{type: fc, outputs: {}}}\n", 32 + layer * 7 % 97);
  write_file(file, text);
}

void write_ones(const std::string& file, ElementType type, const Shape& shape) {
  write_npy(file, NdArray{type, shape, std::vector<double>(elements_of(shape), 1)});
}

void write_inputs() {
  write_deep_network("deep.yaml", 10'000);
  write_file("lstm.yaml",
             "workload: [{type: lstm, input: {tokens: 500, features: 700}, hidden: 900}]");
  write_file(
      "depthwise.yaml",
      "workload: [{type: depthwise, input: {height: 150, width: 150, channels: 600}, kernel: 5}]");
  write_file("conv.yaml",
             "workload: [{type: conv, input: {height: 30, width: 30, channels: 100}, filters: 100, "
             "kernel: 3, weights: w.npy}]");
  write_ones("w.npy", {'i', 1}, {100, 100, 3, 3});
  write_ones("x.npy", {'i', 1}, {16, 100, 30, 30});
  write_file("call.py",
             "import os, sys\nos.environ['SYSTOLAB'] = '" SYSTOLAB_BINARY
             "'\nsys.path.append('" SYSTOLAB_SOURCE "/python')\nimport systolab\nsystolab.run()\n");
  output_of("systolab run --out a");
  output_of("systolab run --workload xor --set batch=100000 --dram-trace bursts.trace");
  output_of("systolab lab start " SYSTOLAB_SOURCE "/labs/8_contest --id a --solution --out lab");
}

}  // namespace

// In turns, since the machine's speed drifts by more than the difference.
void start_up() {
  std::vector<double> more(301);
  for (double& each : more)
    each = measure("systolab --version", 1).seconds - measure(SYSTOLAB_EMPTY, 1).seconds;
  std::ranges::sort(more);
  report("start: --version, less an empty program with its libraries", more[150] * 1000, "ms", 1,
         false);
}

// Each should feel immediate.
void wide() {
  write_inputs();
  for (const std::string command :
       {"systolab run --array 1x1",
        "systolab run --array 3x7",
        "systolab run --array 1x512",
        "systolab run --array 1024x1024 --set scratchpad=8M",
        "systolab run --set scratchpad=4K --array 16",
        "systolab run --set batch=256",
        "systolab run depthwise.yaml",
        "systolab run lstm.yaml",
        "systolab run deep.yaml",
        "systolab run conv.yaml --inputs x.npy --set precision=int16",
        "systolab run conv.yaml --inputs x.npy --set precision=fp32",
        "systolab run --workload lenet5 --array 8 --vcd t.vcd --trace t.json --dram-trace t.txt",
        "systolab explain",
        "systolab inspect llama_7b",
        "systolab compare a a",
        "systolab animate --array 16 --gemm m=32,k=32,n=32",
        "systolab testbench --array 32 --gemm m=64,k=64,n=64 --out bench",
        "systolab dram bursts.trace",
        "systolab lab check lab",
        "python3 -B call.py"})
    report("wide: " + command.substr(command.find(' ') + 1, 56), measure(command, 3).seconds * 1000,
           "ms", 1000, false);
}

// At ten times the size, time may grow as the commands do.
void growth() {
  write_deep_network("1000.yaml", 1000);
  write_deep_network("10000.yaml", 10'000);
  for (const auto& [name, small, large] :
       {std::array{"layers", "1000.yaml", "10000.yaml"},
        {"batch", "--set batch=25", "--set batch=250"},
        {"GEMM", "--gemm m=9000,k=4000,n=4000", "--gemm m=90000,k=4000,n=4000"}}) {
    const auto cost = [](const std::string& arguments) {
      const double tiles =
          nlohmann::json::parse(output_of("systolab run --json " + arguments))["total"]["tiles"];
      return measure("systolab run " + arguments, 5).cpu_seconds / tiles;
    };
    report(fmt::format("growth: time for each tile, at ten times the {}", name),
           cost(large) / cost(small), "x", 1.1, false);
  }
}

}  // namespace systolab::bench
