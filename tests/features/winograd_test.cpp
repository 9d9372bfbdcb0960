// Winograd, against hand counts and im2col.
#include "tests/support/support.h"

namespace systolab::test {

TEST_CASE("Winograd runs 16 GEMMs of 2.25 times fewer MACs, and pays for its transforms") {
  const std::string yaml =
      "{base: textbook, array: 4x4, workload: [{name: c, type: conv, input: {height: 8, width: 8, "
      "channels: 4}, filters: 8, kernel: 3, padding: 1}]}";
  const Result plain = run_yaml(yaml);
  const Result result = run_yaml(yaml, {"lowering=winograd"});
  const Counters& counters = result.total.counters;
  CHECK(result.total.macs == 64 * 36 * 8);
  CHECK(counters.array.macs * 9 == result.total.macs * 4);
  CHECK(counters.cycles[Cause::array] == 16 * 2 * (2 * 4 + 4 + 16 - 2));
  CHECK(counters.vector.operations == 16 * 4 * 32 + 16 * 8 * 24);
  CHECK(counters.dram_reads[Traffic::weight] == 16 * 4 * 8 * 2);
  CHECK(result.hardware.formats.input.bits == 10);
  CHECK(result.hardware.formats.weight.bits == 12);
  CHECK(result.hardware.array_mm2 > plain.hardware.array_mm2);
  CHECK(result.total.energy.by_component[Component::mac] > 1.2 * 0.3 * counters.array.macs);
  for (const char* other :
       {"workload.layers.c.stride=2", "workload.layers.c.kernel=1", "workload.layers.c.groups=4"})
    CHECK(ledger_of(run_yaml(yaml, {other, "lowering=winograd"})) ==
          ledger_of(run_yaml(yaml, {other})));
}

TEST_CASE("Winograd's outputs are im2col's, within rounding, at both levels") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Scratch scratch;
    Random random(seed);
    const Count groups = random.between(1, 2);
    const Shape image{random.between(1, 2), groups * 3, random.between(3, 8), random.between(3, 8)};
    const std::string yaml = fmt::format(
        "{{precision: fp32, batch: {}, workload: [{{type: conv, input: {{height: {}, width: {}, "
        "channels: {}}}, groups: {}, filters: 4, "
        "kernel: 3, padding: {}, weights: {}, bias: [1, -1, 0.5, 0], activation: relu}}, {{type: "
        "conv, filters: 5, kernel: 3, padding: 1, weights: {}}}]}}",
        image[0], image[2], image[3], image[1], groups, random.between(0, 2),
        scratch.write("a.npy", random.floats({4, 3, 3, 3})),
        scratch.write("b.npy", random.floats({5, 4, 3, 3})));
    Sets sets = random.machine(512);
    sets.insert(sets.end(), {"lowering=winograd", fmt::format("cores={}", random.between(1, 3))});
    CAPTURE(seed, yaml, sets);
    const RunOptions options{{{"", "x", random.floats(image)}}};
    const Result event = run(settings_of(yaml, sets).resolve(), options);
    CHECK(event.inference->note.empty());
    CHECK(largest_difference(
              event.inference->outputs[0].values(),
              run(settings_of(yaml).resolve(), options).inference->outputs[0].values()) < 1e-4);
    sets.emplace_back("detail=register");
    const Result clocked = run(settings_of(yaml, sets).resolve(), options);
    CHECK(event.inference->outputs[0].bytes == clocked.inference->outputs[0].bytes);
    CHECK(ledger_of(event) == ledger_of(clocked));
  }
}

TEST_CASE("in integers, Winograd's outputs come from im2col, and it says so") {
  const std::string yaml =
      "{lowering: winograd, workload: [{type: conv, input: {height: 3, width: 3, channels: 1}, "
      "filters: 1, kernel: 3, weights: [[[[1, 2, 3], [4, 5, 6], [7, 8, 9]]]]}]}";
  const Result result =
      run(settings_of(yaml).resolve(),
          {{{"", "x", NdArray{{'i', 1}, {1, 1, 3, 3}, std::vector<double>(9, 2)}}}});
  CHECK(result.inference->outputs[0].values() == std::vector<double>{90});
  CHECK_THAT(result.inference->note, Contains("im2col"));
  CHECK(ledger_of(result) == ledger_of(run_yaml(yaml)));
}

}  // namespace systolab::test
