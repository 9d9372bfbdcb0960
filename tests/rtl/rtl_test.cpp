// The Verilog array beside both levels of detail, through the files of `systolab testbench`.
#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "tests/support/support.h"

namespace systolab::test {
namespace {

const std::string icarus = "iverilog -g2012 -s testbench -o sim *.sv && vvp sim";
// Verilator's own library is compiled once for a folder; `-o` keeps make from doing it again.
const std::string verilator =
    "verilator --main --exe --cc --timing --top-module testbench *.sv && make -s -C obj_dir -f "
    "Vtestbench.mk -o Vtestbench.mk OPT_FAST=-O0 OPT_GLOBAL=-O0 >/dev/null && obj_dir/Vtestbench";

class Bench : public Scratch {
 public:
  explicit Bench(const std::string& adapter) {
    fs::copy(source("models/rtl"), path());
    fs::copy(source("tests/rtl/" + adapter), path() / "adapter.sv");
  }

  bool has(const std::string& tool) const {
    if (shell("command -v " + tool).status == 0) return true;
    return if_present(tool).has_value();
  }

  // What the simulator printed. It must exit with 0 exactly when it passes.
  std::string run(const std::string& options, const std::string& simulator) const {
    const Exit exit = shell(fmt::format("systolab testbench --out . {} && {}", options, simulator));
    std::string said = exit.out + exit.err;
    CAPTURE(options, said);
    CHECK((exit.status == 0) == (said.find("PASS:") != std::string::npos));
    return said;
  }

  void edit(const std::string& file, const std::string& from, const std::string& to) const {
    REQUIRE_THAT(read(file), Contains(from));
    write(file, boost::replace_first_copy(read(file), from, to));
  }

  // The event level's totals for the cases, as the testbench would print them.
  std::string event_totals(const Sets& machine) const {
    Counters total;
    std::istringstream lines(read("cases.txt"));
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("Case")) continue;
      std::string shape = boost::replace_all_copy(line.substr(line.rfind(' ')), "=", ": ");
      total += run_yaml("base: textbook\nworkload: [{type: gemm," + shape + "}]", machine)
                   .total.counters;
    }
    return fmt::format("PASS: {} outputs of {} folds in {} cycles",
                       total.array.edge[Operand::output], total.array.folds, total.cycles.sum());
  }
};

void check_every_mode(const std::string& simulator, int rounds, std::uint64_t seed) {
  const Bench bench("edge_adapter.sv");
  if (!bench.has(simulator.substr(0, simulator.find(' ')))) return;
  Random random(seed);
  for (int i = 0; i < 8 * rounds; ++i) {
    const Sets machine{fmt::format("array.size={}x{}", random.between(rounds > 1 ? 1 : 3, 7),
                                   random.between(rounds > 1 ? 1 : 2, 6)),
                       fmt::format("array.dataflow={}", std::array{"ws", "is", "os", "os"}[i % 4]),
                       fmt::format("array.drain={}", i % 2 == 0 ? "shift" : "direct"),
                       fmt::format("array.overlap_folds={}", i % 8 < 4),
                       "precision.input=" + random.one_of({"int4", "int8", "int16"}),
                       "precision.weight=" + random.one_of({"int8", "int16"})};
    const std::string said = bench.run(
        fmt::format("--check cycles --seed {} --set {}", i, fmt::join(machine, " --set ")),
        simulator);
    CAPTURE(machine);
    CHECK_THAT(said, Contains(bench.event_totals(machine)));
  }
}

TEST_CASE("under Verilator, the Verilog array equals the register level on every cycle") {
  check_every_mode(verilator, 1, 1);
}

TEST_CASE("under Icarus, the Verilog array equals the register level on every cycle") {
  check_every_mode(icarus, 8, 2);
}

TEST_CASE("the edge testbench names the first cycle and port that differ") {
  const Bench bench("edge_adapter.sv");
  if (!bench.has("iverilog")) return;
  // One more register at each column's end. The first sum of a 4x4 array is due in cycle 2R - 1.
  bench.edit("stationary_grid.sv",
             "assign bottom[c*(SUM_WIDTH+1)+:SUM_WIDTH+1] = row[ROWS-1].sum_out;",
             "delay #(SUM_WIDTH+1, 1) late (clk, reset, row[ROWS-1].sum_out, "
             "bottom[c*(SUM_WIDTH+1)+:SUM_WIDTH+1]);");
  CHECK_THAT(bench.run("--check cycles", icarus), Contains("cycle 7, port bottom_valid[0] is 0"));
  CHECK_THAT(bench.run("--check values", icarus), Contains("PASS"));

  bench.edit("stationary_pe.sv", "$signed(left_in[LEFT_WIDTH-1:0])", "left_in[LEFT_WIDTH-1:0]");
  CHECK_THAT(bench.run("", icarus), Contains("port bottom_data[0]") && Contains("(case 2 "));
  fs::remove(bench.path() / "adapter.sv");
  CHECK_THAT(bench.run("", icarus), Contains("never gave the output of cycle 7"));
  CHECK_THAT(bench.run("", "rm stimulus.hex expected.hex && " + icarus), Contains("cannot read"));

  bench.write("testbench.sv", "// mine");
  CHECK(bench.shell("systolab testbench --out .").status == 2);
  CHECK(bench.read("testbench.sv") == "// mine");
}

TEST_CASE("the memory testbench passes any right product, and names a wrong element") {
  const Bench bench("memory_adapter.sv");
  if (!bench.has("iverilog") || !bench.has("verilator")) return;
  const std::string options = "--interface memory --array 3x2";
  CHECK_THAT(bench.run(options, icarus), Contains("PASS: 12 cases"));
  CHECK_THAT(bench.run(options, verilator), Contains("PASS: 12 cases"));
  CHECK_THAT(bench.run(options + " --cycle-limit 10", icarus),
             Contains("no done within 10 cycles"));
  bench.edit("adapter.sv", "PORTS'(step[0])", "PORTS'(step[0] && place != 3)");
  CHECK_THAT(bench.run(options, icarus), Contains("output[1][1] is 0") && Contains("(case 1 "));
  fs::remove(bench.path() / "adapter.sv");
  CHECK_THAT(bench.run(options, icarus), Contains("no done"));
}

TEST_CASE("Yosys synthesises the Verilog array, with no latch") {
  const Bench bench("edge_adapter.sv");
  if (!bench.has("yosys")) return;
  for (int mode = 0; mode < 4; ++mode) {
    const auto exit =
        bench.shell(fmt::format("yosys -q -p 'read_verilog -sv {0}/*.sv; chparam -set ROWS 3 -set "
                                "COLS 2 -set SUM_WIDTH 16 -set OUTPUT_STATIONARY {1} "
                                "-set OVERLAP {2} -set SHIFT_DRAIN {2} systolic_array; synth -top "
                                "systolic_array; check -assert; select -assert-none t:*LATCH*'",
                                source("models/rtl").string(), mode / 2, mode % 2));
    CAPTURE(mode, exit.out, exit.err);
    CHECK(exit.status == 0);
  }
}

}  // namespace
}  // namespace systolab::test
