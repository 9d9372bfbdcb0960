#include "sim/compiler/mapper/mapper.h"

#include "models/dataflow/systolic/systolic_model.h"
#include "sim/workload/load.h"
#include "tests/support/random_convs.h"

namespace systolab::test {
namespace {

std::string random_layer(Random& random) {
  if (random.flip())
    return gemm(random.between(1, 96), random.between(1, 96), random.between(1, 64));
  return fmt::format(
      "workload: [{{name: g, type: conv, input: {{height: {0}, width: {0}, channels: {1}}}, "
      "filters: {2}, kernel: {3}, stride: {4}, padding: 1}}]\n",
      random.between(4, 14), random.between(1, 16), random.between(1, 32),
      random.one_of({"1", "3"}), random.between(1, 2));
}

struct Memory {
  std::string device;
  Count bytes, channels = 1;

  Sets sets() const {
    return {"dram.device=" + device, fmt::format("dram.channels={}", channels),
            fmt::format("scratchpad={}", bytes)};
  }
};

std::string random_machine(Random& random, Memory& memory) {
  memory = {random.one_of({"fixed", "ddr4_3200", "lpddr4_2400", "hbm2"}),
            random.between(2, 12) * 256};
  return fmt::format(
      "array: {{size: {}, dataflow: {}, overlap_folds: {}}}\n{}",
      random.one_of({"4x4", "8x8", "8x16", "12x6", "16x16"}), random.one_of({"ws", "os", "is"}),
      random.between(0, 3) > 0,
      memory.device == "fixed"
          ? fmt::format("dram: {{bytes_per_cycle: {}, latency_cycles: {}}}\n",
                        random.one_of({"0.5", "2", "8"}), random.one_of({"0", "20", "100"}))
          : "");
}

const MatrixStep& first_step(const Result& result) { return *result.plan.matrix_steps()[0]; }

// The mapper's objective over the least of any candidate, each simulated.
double excess_over_exhaustive(const Experiment& experiment) {
  const Result chosen = run(experiment);
  TrialPlan trial(chosen.plan, first_step(chosen), experiment);
  const TilingProblem problem = first_step(chosen).problem(chosen.plan);
  const EnergyModel model = chosen.energy_model(0);
  const EnergyFunction energy = [&](const Counters& counters) {
    return model.energy(counters).total();
  };
  double least = std::numeric_limits<double>::infinity();
  for (const Candidate& candidate : search(problem, experiment, nullptr, energy, 1'000'000)) {
    least = std::min(
        least, objective_of(experiment.mapping.objective,
                            simulate(trial.with(candidate.mapping), experiment.machine).ledger[0],
                            energy));
  }
  return objective_of(experiment.mapping.objective, chosen.total.counters, energy) / least;
}

void compare_with_exhaustive(std::uint64_t cases) {
  for (std::uint64_t seed = 0; seed < cases; ++seed) {
    Random random(seed);
    Memory memory;
    std::string yaml = random_machine(random, memory);
    // Less than one fold of sums is rightly refused, and leaves nothing to compare.
    if (yaml.find("16x16, dataflow: os") != std::string::npos)
      memory.bytes = std::max(memory.bytes, Count{16} * 16 * 4);
    yaml += random_layer(random);
    yaml += "mapping: {objective: " +
            random.one_of({"latency", "latency", "latency", "energy", "edp"}) + "}";
    CAPTURE(seed, yaml, memory.sets());
    CHECK(excess_over_exhaustive(settings_of(yaml, memory.sets()).resolve()) <= 1.03);
  }
}

void check_more_is_never_slower(std::uint64_t cases) {
  const Scratch scratch;
  for (std::uint64_t seed = 0; seed < cases; ++seed) {
    Random random(seed);
    Memory memory;
    std::string yaml = random_machine(random, memory);
    memory.bytes *= 2;
    yaml += seed % 3 == 0 ? random_convs(random, scratch).yaml : random_layer(random);
    CAPTURE(seed, yaml, memory.sets());
    const auto cycles = [&](const Memory& other) {
      return static_cast<double>(run_yaml(yaml, other.sets()).total.cycles());
    };
    const double base = cycles(memory);
    // A second channel starts with its rows closed too, which a run of a few hundred cycles feels.
    const Machine machine = settings_of(yaml, memory.sets()).resolve().machine;
    const double cold_rows =
        2 * std::ceil(static_cast<double>(machine.dram.device.tRCD) * machine.dram.device.tCK_ns);
    CHECK((cycles({memory.device, memory.bytes, 2}) - cold_rows) / base <= 1.02);
    CHECK(cycles({memory.device, memory.bytes * random.between(5, 16) / 4}) / base <= 1.02);
  }
}

}  // namespace

TEST_CASE("the mapper is within 3% of simulating every candidate") { compare_with_exhaustive(40); }
TEST_CASE("the mapper is within 3% on 600 cases", "[.long]") { compare_with_exhaustive(600); }
TEST_CASE("more bandwidth or scratchpad is never more than 2% slower") {
  check_more_is_never_slower(300);
}
TEST_CASE("more is never slower on 6000 cases", "[.long]") { check_more_is_never_slower(6000); }

TEST_CASE("real networks are never more than 2% slower with more") {
  const std::string workload = GENERATE("resnet18", "mobilenet_v2", "kws", "lenet5", "bert_base");
  double before = std::numeric_limits<double>::infinity();
  for (const int kib : {32, 48, 64, 128, 256, 512, 2048}) {
    CAPTURE(workload, kib);
    const Sets sets{"workload=" + workload, fmt::format("scratchpad={} KiB", kib)};
    const auto cycles = static_cast<double>(run_yaml("", sets).total.cycles());
    CHECK(cycles <= 1.02 * std::exchange(before, cycles));
    CHECK(static_cast<double>(run_yaml("dram: {channels: 2}", sets).total.cycles()) <=
          1.02 * cycles);
  }
}

TEST_CASE("a testbed times each plan as a machine of its own would") {
  const Experiment experiment =
      settings_of("scratchpad: 16 KiB", {GENERATE("dram=ddr4_3200", "dram=fixed")}).resolve();
  const Plan plan = plan_for(
      experiment, load_workload(settings_of("workload: lenet5").resolve().workload(), false));
  const Ledger alone = simulate(plan, experiment.machine).ledger;
  Testbed testbed(experiment.machine);
  for (int time = 0; time < 3; ++time) CHECK(testbed.time(plan).ledger == alone);
}

TEST_CASE("a large GEMM keeps the array busy, and a thin one the DRAM") {
  CHECK(run_yaml(gemm(2048, 2048, 2048)).total.cycles() <= 1.03 * (64 * 64 * 2048));
  CHECK(run_yaml(gemm(1, 4096, 4096)).total.cycles() <= 1.15 * 4096 * 4096 / (64 / (4 * 0.63)));
}

TEST_CASE("every mapping gives the same outputs") {
  const Scratch scratch;
  Random random(1);
  const NdArray x = random.integers({9, 11}, 8);
  const NdArray w = random.integers({11, 7}, 8);
  std::vector<double> product(63);
  for (int i = 0; i < 9 * 11 * 7; ++i)
    product[i / 77 * 7 + i % 7] += x.values[i / 7] * w.values[i % 77];
  const std::string yaml =
      "array: {size: 2x2, dataflow: best}\nworkload: [{name: g, type: gemm, m: 9, k: 11, n: 7, "
      "weights: " +
      scratch.write("w.npy", w) + "}]";
  Count spills = 0;
  for (const char* order : {"mnk", "mkn", "nmk", "nkm", "kmn", "knm"}) {
    for (int attempt = 0; attempt < 30; ++attempt) {
      const Sets sets{
          fmt::format("mapping.layers.g={{order: {}, dataflow: {}, tile: {{m: {}, k: {}, n: {}}}}}",
                      order, random.one_of({"ws", "os", "is"}), random.between(1, 9),
                      random.between(1, 11), random.between(1, 7)),
          fmt::format("mapping.double_buffering={}", random.flip()),
          "detail=" + random.one_of({"event", "register"})};
      CAPTURE(sets);
      const Result result = run(settings_of(yaml, sets).resolve(), {{{"", "x", x}}});
      REQUIRE(result.inference->outputs[0].values() == product);
      spills += result.total.counters.dram_writes[Traffic::partial_sums];
    }
  }
  CHECK(spills > 0);
}

TEST_CASE("a pinned mapping moves the bytes that its loops say") {
  const auto traffic = [](const std::string& order) {
    return run_yaml(gemm(96, 96, 96),
                    {"mapping.layers.g={tile: {m: 32, k: 32, n: 32}, order: " + order + "}"})
        .total.counters;
  };
  constexpr Count matrix = Count{96} * 96;
  CHECK(traffic("mnk").dram_reads == PerTraffic<Count>{{3 * matrix, 3 * matrix, 0, 0, 0}});
  CHECK(traffic("mkn").dram_reads == PerTraffic<Count>{{matrix, 3 * matrix, 0, matrix * 2 * 4, 0}});
  CHECK(traffic("knm").dram_reads == PerTraffic<Count>{{3 * matrix, matrix, 0, matrix * 2 * 4, 0}});
  CHECK(traffic("knm").dram_writes == PerTraffic<Count>{{0, 0, matrix, matrix * 2 * 4, 0}});

  // Four bands of 4 rows read 5, 6, 6 and 5 of the image's.
  const Result bands = run_yaml(
      "workload: [{name: c, type: conv, input: {height: 16, width: 16, channels: 8}, filters: 8, "
      "kernel: 3, padding: 1}]",
      {"mapping.layers.c.tile={m: [1, 4, 16], k: 72}"});
  CHECK(bands.total.counters.dram_reads[Traffic::input] == 22 * 16 * 8);
}

TEST_CASE("each of the mapper's gains has an off switch") {
  const std::string two = "workload: [{type: gemm, m: 64, k: 256, n: 256}, {type: gemm, n: 256}]";
  const Result on = run_yaml(two);
  CHECK(on.total.counters.dram_writes.sum() == 64 * 256);
  CHECK(run_yaml(two, {"mapping.keep_on_chip=false"}).total.counters.dram_writes.sum() ==
        2 * 64 * 256);
  CHECK(run_yaml(two, {"mapping.overlap_layers=false"}).total.cycles() > on.total.cycles());
  const Result single = run_yaml(two, {"mapping.double_buffering=false"});
  CHECK(single.total.cycles() > on.total.cycles());
  CHECK(first_step(single).buffers[Operand::weight].slots == 1);
}

TEST_CASE("`best` picks a dataflow for each layer, and pays for all three") {
  const std::string yaml =
      "base: textbook\nworkload: [{type: gemm, m: 999, k: 32, n: 32}, {type: gemm, m: 32, k: 999, "
      "n: 32}, {type: gemm, m: 32, k: 32, n: 999}]";
  const Result best = run_yaml(yaml, {"array.dataflow=best"});
  for (std::size_t layer = 0; layer < 3; ++layer) {
    CHECK(best.plan.matrix_steps()[layer]->mapping.dataflow == systolic_dataflows()[layer]);
    CHECK(best.hardware.array_mm2 >
          run_yaml(yaml, {fmt::format("array.dataflow={}", systolic_dataflows()[layer]->name())})
              .hardware.array_mm2);
  }
}

TEST_CASE("each objective wins on its own measure") {
  const auto with = [](const std::string& objective) {
    return run_yaml("workload: resnet18", {"mapping.objective=" + objective}).total;
  };
  const Figures quick = with("latency");
  const Figures frugal = with("energy");
  CHECK(quick.cycles() < frugal.cycles());
  CHECK(frugal.energy.total() < quick.energy.total());
}

TEST_CASE("a scratchpad that is too small is refused, with the size that would do") {
  CHECK_THROWS_WITH(run_yaml(gemm(64, 64, 64) + "scratchpad: {weight: 1000}"),
                    Contains("x.yaml:2: scratchpad.weight") && Contains("1 KiB would do"));
  CHECK(run_yaml(gemm(64, 64, 64) + "scratchpad: {weight: 1 KiB}").total.cycles() > 0);
  CHECK_THROWS_WITH(run_yaml(gemm(512, 512, 512), {"mapping.layers.g.tile={m: 512, n: 512}"}),
                    Contains("pinned tile") && Contains("1 MiB would do"));
}

TEST_CASE("a workload larger than the DRAM is refused, with the channels that would hold it") {
  CHECK_THROWS_WITH(run_yaml(gemm(1, 50000, 50000) + "dram: hbm2"),
                    Contains("3 channels would hold it"));
  CHECK(run_yaml(gemm(1, 50000, 50000) + "dram: {device: hbm2, channels: 3}").total.cycles() > 0);
}

}  // namespace systolab::test
