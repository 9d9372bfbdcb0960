#include "models/control/scoreboard.h"

#include "models/dataflow/freivalds.h"
#include "tests/support/support.h"

namespace systolab::test {

TEST_CASE("commands wait for the slots that they share, and for nothing else") {
  const auto slot = [](Operand operand, Count address) {
    return Slot{MemoryTable().holder[operand], address, 64};
  };
  const auto load = [&](Operand operand, Count address) {
    return Command{0, {}, Load{.slot = slot(operand, address)}};
  };
  Compute compute;
  compute.slots = {{slot(Operand::input, 0), slot(Operand::weight, 0), slot(Operand::output, 0)}};
  Scoreboard board;
  const auto awaits = [&](const Command& command) { return board.admit(command, {}).items; };
  using Counts =
      decltype(Milestones::items);  // load, input read, weight read, compute, vector, store

  CHECK(awaits(load(Operand::input, 0)) == Counts{});
  CHECK(awaits(load(Operand::weight, 0)) == Counts{});
  CHECK(awaits({0, {}, compute}) == Counts{2, 0, 0, 0, 0, 0});
  CHECK(awaits({0, {}, compute}) == Counts{2, 0, 0, 0, 0, 0});  // accumulates without waiting
  CHECK(awaits(load(Operand::input, 64)) == Counts{});
  CHECK(awaits(load(Operand::input, 63)) == Counts{0, 2, 0, 0, 0, 0});
  CHECK(awaits({0, {}, Store{.from = {compute.slots[Operand::output]}}}) ==
        Counts{0, 0, 0, 2, 0, 0});
  CHECK(awaits({0, {}, compute}) == Counts{4, 0, 0, 0, 0, 1});
}

TEST_CASE("Freivalds' test catches one wrong bit") {
  SeededValues seeded;
  const Matrix left = seeded.draw(5, 6, Precision::int8);
  const Matrix right = seeded.draw(6, 7, Precision::int16);
  Matrix product(5, 7);
  for (int i = 0; i < 5 * 6 * 7; ++i)
    product.row(i / 42)[i % 7] += left.words[i / 7] * right.words[i % 42];
  CHECK(seeded.is_product(left, false, right, product));
  product.words[17] ^= Word{1} << GENERATE(0, 13, 31);
  CHECK_FALSE(seeded.is_product(left, false, right, product));
}

}  // namespace systolab::test
