// The three levels of detail and plain loops, on random machines and layers.
#include "tests/support/random_convs.h"

namespace systolab::test {
namespace {

// False if a scratchpad is too small.
bool compare_levels(std::uint64_t seed, const Scratch& scratch) {
  Random random(seed);
  // Half of the cases have several cores, and a third have sparse weights.
  Thinning thinning;
  if (seed % 3 == 0) {
    const Count block = random.between(1, 5);
    thinning.pattern = {random.between(1, std::max<Count>(1, block - 1)), block};
    if (block == 1 || random.flip())
      thinning = {thinning.pattern, block * random.between(1, 2), random.between(1, 5)};
  }
  const ConvChain chain = random_convs(random, scratch, thinning);
  Sets sets = random.machine(128);
  if (seed % 2 == 0)
    sets.insert(sets.end(),
                {fmt::format("cores={}", random.between(2, 6)),
                 "mapping.split=" + random.one_of({"auto", "m", "n", "k", "batch"}),
                 "interconnect.bytes_per_cycle=" + random.one_of({"auto", "0.7", "100"})});
  if (seed % 3 == 0)
    sets.insert(sets.end(),
                {"lowering=implicit",
                 fmt::format("sparsity={}:{}", thinning.pattern.kept, thinning.pattern.block),
                 "sparsity.compression.weight=" + random.one_of({"none", "bitmap", "run_length"})});
  if (thinning.block_channels > 0)
    sets.push_back(
        fmt::format("sparsity.block={}x{}", thinning.block_channels, thinning.block_filters));
  CAPTURE(seed, chain.yaml, sets);
  const RunOptions values{{{"", "inputs", chain.inputs}}};
  const Experiment event = settings_of(chain.yaml, sets).resolve();
  sets.emplace_back("detail=register");
  const Experiment registers = settings_of(chain.yaml, sets).resolve();
  try {
    const Result timed = run(event);
    const Result computed = run(event, values);
    const Result clocked = run(registers, values);
    REQUIRE((computed.inference->outputs[0].values() == chain.outputs));
    REQUIRE((clocked.inference->outputs[0].values() == chain.outputs));
    REQUIRE(ledger_of(computed) == ledger_of(clocked));
    REQUIRE(ledger_of(timed) == ledger_of(run(registers)));  // which draws values, and checks them
    REQUIRE(timed.total.counters.cycles == computed.total.counters.cycles);

    const Counters& total = timed.total.counters;
    REQUIRE(timed.total.macs == chain.macs);
    REQUIRE(total.array.macs <= chain.macs);
    if (seed % 3 > 0) {
      REQUIRE(total.array.macs == chain.macs);
      REQUIRE(total.dram_reads.sum() >= chain.compulsory_read_bytes);
    }
    for (const Figures& layer : timed.figures)
      REQUIRE(layer.counters.array.macs <= layer.cycles() * event.machine.pes());
    return true;
  } catch (const InputError& error) {
    REQUIRE_THAT(error.what(), Contains("too small for one"));
    return false;
  }
}

void compare_many(std::uint64_t cases) {
  const Scratch scratch;
  std::uint64_t compared = 0;
  for (std::uint64_t seed = 0; seed < cases; ++seed)
    compared += compare_levels(seed, scratch) ? 1 : 0;
  CHECK(compared > cases * 3 / 4);
}

}  // namespace

TEST_CASE("both levels agree with each other and with plain loops") { compare_many(600); }
TEST_CASE("both levels agree on 100,000 cases", "[.long]") { compare_many(100'000); }

TEST_CASE("a module for each PE sees the writes, hops and MACs that the formulas give") {
  const Scratch scratch;
  int compared = 0;
  for (std::uint64_t seed = 0; seed < 250; ++seed) {
    Random random(seed);
    const ConvChain chain = random_convs(random, scratch);
    Sets sets = random.machine(512);
    sets.push_back(fmt::format("array.size={}x{}", random.between(1, 7), random.between(1, 7)));
    if (seed % 4 == 0) sets.emplace_back("cores=2");
    CAPTURE(seed, chain.yaml, sets);
    const RunOptions values{{{"", "inputs", chain.inputs}}};
    const Result by_laws = run(settings_of(chain.yaml, sets).resolve(), values);
    const Result timed = run_yaml(chain.yaml, sets);
    sets.emplace_back("detail=pe");
    const Result observed = run(settings_of(chain.yaml, sets).resolve(), values);
    REQUIRE((observed.inference->outputs[0].values() == chain.outputs));
    REQUIRE(ledger_of(observed) == ledger_of(by_laws));
    if (seed % 5 == 0) REQUIRE(ledger_of(run_yaml(chain.yaml, sets)) == ledger_of(timed));
    compared += observed.total.counters.array.hops.sum() > 0 ? 1 : 0;
  }
  CHECK(compared > 200);
}

TEST_CASE("a module for each PE rounds and saturates as the other levels do") {
  const Scratch scratch;
  Random random(1);
  const std::string yaml = fmt::format(
      "array: 3x4\nprecision: {}\nworkload: [{{type: gemm, m: 7, k: 11, n: 6, weights: {}}}]\n",
      GENERATE("fp32",
               "{input: {bits: 8, frac: 6}, weight: {bits: 8, frac: 6}, accumulator: {bits: 8, "
               "frac: 7}}"),
      scratch.write("w.npy", random.floats({11, 6})));
  const std::string dataflow =
      GENERATE("array.dataflow=ws", "array.dataflow=os", "array.dataflow=is");
  const RunOptions values{{{"", "inputs", random.floats({7, 11})}}};
  const Result event = run(settings_of(yaml, {dataflow}).resolve(), values);
  const Result observed = run(settings_of(yaml, {dataflow, "detail=pe"}).resolve(), values);
  CHECK(observed.inference->outputs[0].bytes == event.inference->outputs[0].bytes);
  CHECK(ledger_of(observed) == ledger_of(event));
}

TEST_CASE("both levels agree on layers that overlap in the array") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    std::string yaml = "workload:\n  layers:\n";
    for (int layer = 0; layer < 4; ++layer) {
      yaml += fmt::format("    - {{type: gemm, m: {}, k: {}, n: {}}}\n", random.between(1, 20),
                          random.between(1, 20), random.between(1, 20));
    }
    Sets sets = random.machine(1024);
    CAPTURE(seed, yaml, sets);
    const Result event = run_yaml(yaml, sets);
    sets.emplace_back("detail=register");
    REQUIRE(ledger_of(event) == ledger_of(run_yaml(yaml, sets)));
  }
}

TEST_CASE("the register level clocks the largest and the thinnest arrays") {
  const std::string size = GENERATE("1x4096", "4096x1", "130x200");
  const std::string dataflow = GENERATE("ws", "os");
  const Sets sets{"array.size=" + size, "array.dataflow=" + dataflow};
  CHECK(ledger_of(run_yaml(gemm(3, 140, 70), sets)) ==
        ledger_of(run_yaml(gemm(3, 140, 70) + "detail: register", sets)));
}

}  // namespace systolab::test
