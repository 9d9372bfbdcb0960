// The allocator, and operands that share a memory.
#include "sim/compiler/allocate/allocator.h"
#include "tests/support/random_convs.h"

namespace systolab::test {

TEST_CASE("the allocator uses bytes again after their last step") {
  Allocator dram(1 << 20, 64);
  CHECK(dram.place_low(100, Allocator::forever) == 0);
  CHECK(dram.place_low(64, 1) == 128);
  CHECK(dram.place_low(1, 2) == 192);
  dram.begin_step(1);
  CHECK(dram.place_low(64, 2) == 256);
  dram.begin_step(2);
  CHECK(dram.place_low(65, 2) == 320);  // the gap of 64 is too small
  CHECK(dram.place_low(64, 2) == 128);
  CHECK(dram.peak() == 448);
}

TEST_CASE("tensors that stay on chip go to the ends, and leave one gap for tiles") {
  Allocator scratchpad(100, 1);
  CHECK(scratchpad.place_near_an_end(30, 1) == 70);
  scratchpad.begin_step(1);
  CHECK(scratchpad.place_near_an_end(20, 2) == 0);
  CHECK(scratchpad.largest_gap().address == 20);
  CHECK(scratchpad.largest_gap().bytes == 50);
  scratchpad.begin_step(2);
  CHECK(scratchpad.place_near_an_end(80, 3) == 20);
  CHECK(scratchpad.largest_gap().bytes == 0);
  CHECK_THROWS_AS(scratchpad.place_near_an_end(1, 3), std::logic_error);
}

TEST_CASE("operands that share a memory give the outputs of plain loops") {
  const Scratch scratch;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    Random random(seed);
    const ConvChain chain = random_convs(random, scratch);
    Sets sets = random.machine(512);
    sets.insert(sets.end(), {"array.size=3x4", "detail=" + random.one_of({"event", "pe"})});
    CAPTURE(seed, chain.yaml, sets);
    Experiment experiment = settings_of(chain.yaml, sets).resolve();
    // The inputs and the weights share one, and in every other case the outputs do too.
    const std::optional<Count> bytes =
        seed % 5 == 0 ? std::nullopt : std::optional(random.between(700, 4000));
    MemoryTable& table = experiment.machine.scratchpads;
    table = {{{"input", bytes}}, {}};
    if (seed % 2 == 0) {
      table.memories.push_back({"output", 512});
      table.holder[Operand::output] = MemoryId{1};
    }
    const Result result = run(experiment, {{{"", "inputs", chain.inputs}}});
    REQUIRE((result.inference->outputs[0].values() == chain.outputs));
    if (bytes) CHECK(result.total.occupancy[MemoryId{0}] <= *bytes);
    CHECK(result.hardware.scratchpads[MemoryId{2}].cost.area_mm2 == 0);
  }
}

}  // namespace systolab::test
