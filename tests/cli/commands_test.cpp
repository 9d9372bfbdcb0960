// Commands as text: written by a run, and written by a user.

#include "tests/support/support.h"

namespace systolab::test {
namespace {

Scratch::Exit run_commands(const std::string& commands) {
  const Scratch scratch;
  scratch.write("x.yaml",
                "array: 2x2\nscratchpad: {input: 16, weight: 16, output: 64}\n"
                "dram: {device: fixed, bytes_per_cycle: 4, latency_cycles: 0}\n" +
                    gemm(4, 4, 2));
  scratch.write("mine.txt", commands);
  return scratch.shell("systolab run x.yaml --commands mine.txt --json");
}

}  // namespace

TEST_CASE("written commands take the cycles of a hand count") {
  // Loads of 8 and 16 bytes, two folds of T = 4 with L = 8, and a Store of 8 bytes.
  const std::string clean =
      "load weight at=0\nload input at=0\ncompute input=0 weight=0 output=0\nstore output at=0\n";
  CHECK(run_commands(clean).json()["total"]["cycles"] == 2 + 4 + (4 + 8) + 2);
  const std::string typed =
      "\xEF\xBB\xBF# mine\r\n\r\nw: LOAD Weight  k = 0 : 4, n=0:2\tat=0\r\nload input at=0 after=w "
      "# two\r\n"
      "compute input=0 weight=0 output=0\r\nstore output at=0";
  CHECK(run_commands(typed).json()["total"]["cycles"] == 20);
}

TEST_CASE("a fault in written commands is named at its line") {
  const std::string halves =
      "load weight k=0:2 at=0\nload input k=0:2 at=0\ncompute input=0 weight=0 output=0\n";
  const auto [commands, message] = GENERATE_COPY(table<std::string, std::string>({
      {"load weight at=0\nload input at=1\n",
       "mine.txt:2: this overflows the input scratchpad of 16 bytes"},
      {"load weight at=0\nload input at=0\ncompute input=0 weight=0 output=40\n",
       "mine.txt:3: this overflows the output"},
      {"load weight at=0\ncompute input=0 weight=0 output=0\n",
       "mine.txt:2: this reads what was never loaded"},
      {"load weight at=0\nload input m=0:2 at=0\nload input m=2:4 at=4\ncompute input=0 weight=0 "
       "output=0\n",
       "mine.txt:4: line 3 overwrote"},
      {"load sums at=0\n", "mine.txt:1: this reads what was never stored"},
      {"load weight k=2:4 at=0\nload input k=0:2 at=0\ncompute input=0 weight=0 output=0\n",
       "mine.txt:3: this gives a wrong result: it needs the weight tile k=0:2"},
      {halves + "store output at=0\n",
       "mine.txt:4: this gives a wrong result: the sums m=0:4 n=0:2 have only 2 of their 4"},
      {halves + "compute input=0 weight=0 output=0 add\n",
       "mine.txt:4: this gives a wrong result: line 3 has added"},
      {halves + "load weight k=2:4 at=0\nload input k=2:4 at=0\ncompute input=0 weight=0 "
                "output=0\nstore output at=0\n",
       "mine.txt:7: this gives a wrong result"},
      {"load weight at=0\nload input m=0:3 at=0\ncompute input=0 weight=0 output=0\nstore output "
       "at=0\n",
       "2 of the 8 outputs were never stored"},
      {"load weight at=0\nload input at=0 after=end\ncompute input=0 weight=0 output=0\nend: store "
       "output at=0\n",
       "mine.txt:2: this deadlocks"},
      {"load weight k=0:5 at=0\n", "mine.txt:1: k: 5 is out of range"},
      {"laod weight at=0\n", "did you mean `load`"},
      {"load weight m=0:1 at=0\n", "mine.txt:1: m: unknown key"},
  }));
  const Scratch::Exit exit = run_commands(commands);
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Contains(message));
}

TEST_CASE("uneven tiles and spilled sums compute the product") {
  const Scratch scratch;
  Random random(1);
  const NdArray x = random.integers({5, 7}, 8);
  const NdArray w = random.integers({7, 5}, 8);
  const std::string commands = scratch.write("mine.txt", R"(
    load input k=0:3 at=0
    load weight k=0:3 n=0:2 at=0
    compute input=0 weight=0 output=0
    store sums at=0
    load weight k=0:3 n=2:5 at=7
    compute input=0 weight=7 output=0
    load input k=3:7 at=3
    load weight k=3:7 n=2:5 at=0
    compute input=3 weight=0 output=0 add
    store output at=0
    load sums n=0:2 at=12
    load weight k=3:7 n=0:2 at=1
    compute input=3 weight=1 output=12 add
    store output at=12)");
  std::vector<double> product(25);
  for (int i = 0; i < 5 * 5 * 7; ++i)
    product[i / 7] += x.values[i / 35 * 7 + i % 7] * w.values[i % 7 * 5 + i / 7 % 5];
  const std::string layer = fmt::format("workload: [{{type: gemm, m: 5, k: 7, n: 5, weights: {}}}]",
                                        scratch.write("w.npy", w));
  const Sets sets{"array=2x3", "mapping.commands=" + commands,
                  GENERATE(as<std::string>{}, "detail=event", "detail=register")};
  CHECK(run(settings_of(layer, sets).resolve(), {{{"", "x", x}}}).inference->outputs[0].values() ==
        product);
}

TEST_CASE("the mapper's commands, written out and read back, give its figures") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Scratch scratch;
    Random random(seed);
    scratch.write("x.yaml", fmt::format("{{array: {{size: 4x3, dataflow: {}}}, scratchpad: {}, "
                                        "dram: {}, batch: {}, workload: [{{type: conv, "
                                        "input: {{height: {}, width: 7, channels: 6}}, filters: "
                                        "12, kernel: {}, stride: {}, padding: 1, groups: {}}}]}}",
                                        random.one_of({"ws", "os", "is", "best"}),
                                        random.one_of({"128", "300", "2000"}),
                                        random.one_of({"fixed", "ideal"}), random.between(1, 2),
                                        random.between(3, 9), random.between(1, 3),
                                        random.between(1, 2), random.one_of({"1", "2", "6"})));
    const auto mapped =
        scratch.shell("systolab run x.yaml --save-commands c.txt --json").json()["total"];
    const Scratch::Exit again = scratch.shell("systolab run x.yaml --commands c.txt --json");
    CAPTURE(seed, again.err);
    for (const char* figure : {"cycles_by", "sram", "dram"})
      CHECK(again.json()["total"][figure] == mapped[figure]);
  }
}

}  // namespace systolab::test
