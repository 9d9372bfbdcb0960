// Several cores, against hand counts. levels_test.cpp checks their values on random machines.
#include "tests/support/support.h"

namespace systolab::test {

TEST_CASE("each split gives every core its part of the GEMM") {
  const std::string yaml = "base: textbook\narray: 4x4\ncores: 4\n" + gemm(40, 16, 32);
  const auto fold = [](Count time) { return 2 * 4 + 4 + time - 2; };
  CHECK(run_yaml(yaml, {"mapping.split=m"}).total.cycles() == 4 * 8 * fold(10));
  const Result by_n = run_yaml(yaml, {"mapping.split=n"});
  CHECK(by_n.total.cycles() == 4 * 2 * fold(40));
  CHECK(by_n.total.counters.dram_reads[Traffic::input] == 4 * 40 * 16);
  CHECK(run_yaml(yaml).total.cycles() == by_n.total.cycles());
  CHECK(run_yaml(yaml, {"mapping.split=batch", "batch=4"}).total.cycles() == 4 * 8 * fold(40));

  // Four sums for each output go through DRAM, and 16 lanes add them.
  const Result by_k = run_yaml(yaml, {"mapping.split=k"});
  CHECK(by_k.total.counters.cycles[Cause::array] == 8 * fold(40));
  CHECK(by_k.total.counters.cycles[Cause::vector] == 40 * 32 * 4 / 16);
  CHECK(by_k.total.counters.dram_writes[Traffic::partial_sums] == 40 * 32 * 4 * 4);
  CHECK(by_k.hardware.array_mm2 == Approx(4 * run_yaml(yaml, {"cores=1"}).hardware.array_mm2));
}

TEST_CASE("an idle core counts in the mean, which keeps the total") {
  const Result result = run_yaml("base: textbook\narray: 4x4\ncores: 2\n" + gemm(2, 4, 4),
                                 {"mapping.split=n", "workload.layers.g.n=1"});
  CHECK(result.total.cycles() == 12);
  CHECK(result.total.counters.cycles[Cause::array] == 6);
  CHECK(result.total.counters.idle_cycles == 6);
}

TEST_CASE("the interconnect has its bandwidth, and serves the cores in turn") {
  const std::string yaml =
      "{array: 8x8, cores: 4, scratchpad: 2 KiB, mapping: {split: m}, interconnect: "
      "{bytes_per_cycle: 2}, "
      "dram: {device: fixed, bytes_per_cycle: 1000, latency_cycles: 0}, workload: [{type: gemm, m: "
      "2048, k: 8, n: 8}]}";
  std::vector<Count> ends(4);
  std::vector<Count> halfway(4);
  RunOptions options;
  options.probes.commands = [&](const CommandSpan& span) {
    ends[span.core] = span.end;
    if (span.queue == Queue::load && span.end < 8000) halfway[span.core] += span.far_end->bytes();
  };
  const Result result = run(settings_of(yaml).resolve(), options);
  const Count bytes = 2048 * 8 * 2 + 4 * 64;
  CHECK(result.total.dram_bytes() == bytes);
  CHECK(result.total.cycles() == std::ranges::max(ends));
  CHECK(result.total.cycles() >= bytes / 2);
  CHECK(result.total.cycles() < 0.51 * bytes);
  CHECK(std::ranges::max(halfway) - std::ranges::min(halfway) <=
        result.plan.steps[0]->buffers[Operand::input].tile_bytes);
  const double wires = result.total.energy.by_component[Component::dram] -
                       bytes * 8 * result.experiment.technology.dram_pj_per_bit;
  CHECK(wires == Approx(bytes * 8 * result.experiment.technology.wire_pj_per_bit_mm *
                        std::sqrt(result.hardware.total_mm2())));
}

TEST_CASE("every built-in network runs with each feature, and keeps its MACs") {
  const std::string name =
      GENERATE("lenet5", "mobilenet_v2", "dcgan", "lstm", "gpt2", "alexnet", "vit_b");
  const Count macs = run_yaml("workload: " + name).total.macs;
  for (const char* feature : {"cores=6", "sparsity=2:4", "lowering=winograd"}) {
    const Result result = run_yaml("workload: " + name, {feature});
    CAPTURE(name, feature);
    CHECK(result.total.macs == macs);
    CHECK(result.total.counters.array.macs <= macs);
  }
  const Result trained = run_yaml("workload: " + name, {"mode=training"});
  CHECK(trained.total.macs == trained.total.counters.array.macs);
  CHECK(trained.total.macs > 2.5 * macs);
  CHECK(trained.total.macs <= 3 * macs);
}

}  // namespace systolab::test
