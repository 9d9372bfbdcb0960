// The labs and their grader.
#include "sim/lab/lab.h"

#include <boost/algorithm/string/replace.hpp>

#include "tests/support/markdown.h"
#include "tests/support/support.h"

namespace systolab::test {
namespace {

// The lab with its solution, in the scratch folder itself.
void solve(const Scratch& scratch, const std::string& name, const std::string& id = "s1") {
  const Scratch::Exit exit = scratch.shell(fmt::format(
      "systolab lab start '{}' --id {} --solution --out .", source("labs/" + name).string(), id));
  CAPTURE(exit.err);
  REQUIRE(exit.status == 0);
}

std::string feedback_after(const std::string& name, const std::string& change) {
  const Scratch scratch;
  solve(scratch, name);
  const Scratch::Exit exit = scratch.shell(change + "\nsystolab lab check");
  CHECK(exit.status == 2);
  return exit.out + exit.err;
}

}  // namespace

TEST_CASE("every command of every handout runs, and every solution passes") {
  REQUIRE(lab::builtin_names().size() >= 9);
  for (const std::string_view name : lab::builtin_names()) {
    const Scratch scratch;
    solve(scratch, std::string(name));
    int commands = 0;
    for (const Block& block : blocks_of(scratch.read("handout.md"))) {
      const Scratch::Exit exit = scratch.shell(block.text);
      CAPTURE(name, block.text, exit.out, exit.err);
      CHECK(exit.status == 0);
      ++commands;
    }
    CHECK(commands >= 4);
  }
}

TEST_CASE("the solutions hold for other students' numbers") {
  for (const std::string_view name : lab::builtin_names()) {
    for (const char* id : {"s2", "s3", "s4"}) {
      const Scratch scratch;
      solve(scratch, std::string(name), id);
      const Scratch::Exit exit = scratch.shell("systolab lab check");
      CAPTURE(name, id, exit.out);
      CHECK(exit.status == 0);
    }
  }
}

TEST_CASE("a lab starts without its solution, and wrong answers earn nothing but hints") {
  for (const std::string_view name : lab::builtin_names()) {
    const Scratch scratch;
    const std::string start =
        fmt::format("systolab lab start '{}/{}' --id s1 --out .", source("labs").string(), name);
    REQUIRE(scratch.shell(start).status == 0);
    CHECK_FALSE(fs::exists(scratch.path() / "notes.md"));
    CHECK_FALSE(fs::exists(scratch.path() / "lab.yaml"));
    scratch.write("answers.yaml",
                  boost::replace_all_copy(scratch.read("answers.yaml"), ": \n", ": -7\n"));
    CHECK_THAT(scratch.shell(start).err, Contains("may hold your work"));
    CHECK(scratch.shell(fmt::format("systolab lab check --lab {} --gradescope r.json", name))
              .status == 2);
    const auto results = nlohmann::json::parse(scratch.read("r.json"));
    CAPTURE(name, results.dump(1));
    CHECK(results["score"] == 0);
    for (const auto& test : results["tests"]) CHECK(test["output"].get<std::string>().size() > 10);
  }
  CHECK(lab::load("1").solution.empty());
}

TEST_CASE("numbers depend on the id alone") {
  const auto numbers = [](const std::string& id) {
    std::string text;
    for (const auto& number : lab::load("dataflows").numbers_for(id))
      text += number.second.text + " ";
    return text;
  };
  CHECK(numbers(" S1 ") == numbers("s1"));
  CHECK(numbers("s1") != numbers("s2"));
}

TEST_CASE("a known mistake gets its own hint") {
  CHECK_THAT(feedback_after("5_energy", "sed -i -E 's/^(conv_mac_nj: .*)/\\1e3/' answers.yaml"),
             Contains("That is in pJ"));
}
TEST_CASE("an answer may carry its question's unit, and no other") {
  const Scratch scratch;
  solve(scratch, "5_energy");
  CHECK(scratch
            .shell("sed -i -E 's/^(conv_mac_nj: .*)/\\1 nJ/; s/^(fc_batch_gain: .*)/\\1×/; "
                   "s/^(best_scratchpad_kib: .*)/\\1KiB/' answers.yaml; systolab lab check")
            .status == 0);
  const auto [name, change, feedback] = GENERATE(table<std::string, std::string, std::string>({
      {"1_im2col", "s/^(m: .*)/\\1%/", "give the number alone"},
      {"5_energy", "s/^(fc_dram_nj: .*)/\\1 pJ/", "give the number alone"},
      {"5_energy", "s/^macs_per_byte: .*/macs_per_byte: 500/", "give more digits"},
      {"2_dataflows", "s/^(ws_utilization: .*)/\\1e-2/", "Give it in percent"},
  }));
  CHECK_THAT(feedback_after(name, "sed -i -E '" + change + "' answers.yaml"), Contains(feedback));
}

TEST_CASE("in the energy lab every byte crosses the bus once, as its handout says") {
  for (const char* id : {"s1", "s2", "s3", "s4", "s5", "s6"}) {
    const Scratch scratch;
    solve(scratch, "5_energy", id);
    const auto conv = scratch.shell("systolab run layers.yaml --json").json()["layers"][0];
    const auto [m, k, n] = std::array<Count, 3>{conv["m"], conv["k"], conv["n"]};
    CHECK(conv["dram"]["read_bytes"] == m * k / 9 + k * n);
    CHECK(conv["dram"]["write_bytes"] == m * n);
  }
}

TEST_CASE("a submission cannot change what it is graded on") {
  const auto [name, change, feedback] = GENERATE(table<std::string, std::string, std::string>({
      {"8_contest", "echo 'workload: xor' >> design.yaml", "workload: this is not yours to set"},
      {"8_contest", "echo 'technology: {multiply_pj: {int8: 0}}' >> design.yaml",
       "this is not yours to set"},
      {"8_contest", "echo 'base: tpu_v1' > design.yaml", "base: this is not yours to set"},
      {"8_contest",
       "echo 'array: {size: 128x128}' > design.yaml; echo 'technology_nm: 7' > machine.yaml",
       "over the budget"},
      {"8_contest", "mv design.yaml other; ln -s other design.yaml", "not a plain file"},
      {"1_im2col", "mv answers.yaml other; ln -s other answers.yaml", "not a plain file"},
      {"1_im2col", "sed -i 's/^lab:.*/lab: ./' answers.yaml", "no built-in lab has this name"},
      {"4_memory_wall", "sed -i 's/4 KiB/1 MiB/' gemm.yaml; echo 'load input at=0' > schedule.txt",
       "overflows the input scratchpad"},
      {"7_verilog", "sed -i 's/^endmodule/initial $finish; endmodule/' pe.sv", "remove `$finish"},
      {"7_verilog", "echo '/* */ `include \"cases.txt\"' >> pe.sv", "remove ``include"},
      {"7_verilog", "sed -i 's/^endmodule/wire peek = testbench.reset; endmodule/' pe.sv",
       "Unable to bind"},
      {"7_verilog", "sed -i 's/a_in [*] b_in/$unsigned(a_in) * b_in/' pe.sv", ", in case "},
  }));
  CHECK_THAT(feedback_after(name, change), Contains(feedback));
}

TEST_CASE("the instructor's id wins, and Gradescope hears of a broken submission") {
  const Scratch scratch;
  solve(scratch, "2_dataflows");
  const Scratch::Exit copied = scratch.shell("systolab lab check --id s2");
  CHECK(copied.status == 2);
  CHECK_THAT(copied.out, Contains("were started for `s1`"));
  scratch.shell("echo 'x: [' >> answers.yaml; systolab lab check --lab 2 --gradescope r.json");
  const auto results = nlohmann::json::parse(scratch.read("r.json"));
  CHECK(results["score"] == 0);
  CHECK_THAT(results["output"].get<std::string>(), Contains("not valid YAML"));
}

}  // namespace systolab::test
