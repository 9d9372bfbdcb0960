// What users stored with each release still opens, and says which version of the model made it.
#include "sim/os/file_lock.h"
#include "sim/run/model_version.h"
#include "tests/support/support.h"

namespace systolab::test {
namespace {

struct Stored : Scratch {
  Stored() { fs::copy(source("tests/data/released/0.1.0"), path(), fs::copy_options::recursive); }
};

const std::string version = std::to_string(model_version);

}  // namespace

// If these move, raise model_version unless this release has already, and say why in the changelog.
TEST_CASE("the figures are those of this version of the model") {
  const Result result = run_yaml("");
  CHECK(model_version == 2);
  CHECK(result.total.cycles() == 4841374);
  CHECK(result.total.energy.total() == Approx(1.637754e+10).epsilon(1e-6));
}

TEST_CASE("a released result runs again, and is compared with a word on the versions") {
  const Stored stored;
  const Scratch::Exit again = stored.shell("systolab run run/result.json --json");
  REQUIRE(again.status == 0);
  CHECK_THAT(again.err, Contains("version 1 of the model"));
  CHECK(again.json()["model_version"] == model_version);
  CHECK(again.json() == stored.shell("systolab run experiment.yaml --json --out new").json());
  CHECK(again.json()["total"]["macs"] ==
        nlohmann::json::parse(stored.read("run/result.json"))["total"]["macs"]);

  CHECK_THAT(stored.shell("systolab compare run new --out both.html").out,
             Contains("versions differ") && !Contains("controller.window"));
  CHECK(stored.read("both.html").find("versions differ") != std::string::npos);
  CHECK_THAT(stored.shell("systolab compare run run; systolab compare new new").out,
             !Contains("versions differ"));
  CHECK(stored.shell("for design in finished/designs/*; do systolab run $design; done").status ==
        0);
}

TEST_CASE("a finished sweep keeps its rows") {
  const Stored stored;
  const std::string rows = stored.read("finished/sweep.csv");
  stored.shell("cp -r finished/designs designs");
  CHECK(stored.shell("systolab sweep sweep.yaml --out finished && diff -r designs finished/designs")
            .status == 0);
  for (const std::string options : {"", "--minimize energy", "--merge"}) {
    const Scratch::Exit exit =
        stored.shell("rm finished/sweep.csv; systolab sweep sweep.yaml --out finished " + options);
    CHECK(exit.status == 0);
    CHECK_THAT(exit.out,
               Contains("version 1 of the model") && Contains("6 ok") && Contains("38.8 µJ"));
    CHECK(stored.read("finished/sweep.csv") == rows);
    CHECK(stored.shell("grep -r 'objective: energy' finished/designs").out.empty());
  }
  REQUIRE(stored.shell("systolab sweep sweep.yaml --out finished --overwrite").status == 0);
  CHECK(stored.read("finished/sweep_model_1.csv") == rows);
  CHECK(parse_csv(stored.read("finished/sweep.csv"))[0].at("model_version") == version);
}

TEST_CASE("an unfinished sweep sets its old rows aside, and is simulated again") {
  const Stored stored;
  CHECK(stored.shell("systolab sweep sweep.yaml --out unfinished --merge").status == 2);
  const Scratch::Exit exit = stored.shell("systolab sweep sweep.yaml --out unfinished");
  CHECK(exit.status == 0);
  CHECK_THAT(exit.err, Contains("unfinished/sweep_model_1.csv"));
  const std::vector<Row> old = parse_csv(stored.read("finished/sweep.csv"));
  CHECK(parse_csv(stored.read("unfinished/sweep_model_1.csv")) ==
        std::vector{old[0], old[2], old[4]});
  stored.shell("systolab sweep sweep.yaml --out fresh");
  CHECK(stored.read("unfinished/sweep.csv") == stored.read("fresh/sweep.csv"));

  const Scratch::Exit mixed = stored.shell(
      "cp finished/journal/00001.rows fresh/journal; systolab sweep sweep.yaml --out fresh "
      "--merge");
  CHECK(mixed.status == 2);
  CHECK_THAT(mixed.err, Contains("two versions"));
}

TEST_CASE("the grader says when answers were started with another version") {
  const Stored stored;
  CHECK_THAT(stored.shell("systolab lab check lab2").out,
             Contains("version 1 of the model") && Contains("of 8 points"));
  CHECK_THAT(stored.shell("systolab lab start 2 --id s1234 --out new; systolab lab check new").out,
             !Contains("version") && !Contains("no such question") && Contains("of 8 points"));
  CHECK_THAT(stored.read("new/answers.yaml"), Contains("model_version: " + version));
}

TEST_CASE("a folder belongs to the sweep that is running in it") {
  const Scratch scratch;
  const std::string sweep = "systolab sweep --vary array.rows=2,4 --out s --workload ";
  REQUIRE(scratch.shell(sweep + "kws").status == 0);
  const std::string rows = scratch.read("s/sweep.csv");
  {
    const os::FileLock running(scratch.path() / "s/journal/running.lock");
    running.share();
    const Scratch::Exit other = scratch.shell(sweep + "lenet5 --overwrite");
    CHECK(other.status == 2);
    CHECK_THAT(other.err, Contains("another sweep is running"));
    CHECK(scratch.shell(sweep + "kws").status == 0);  // as a shard would
    CHECK_THAT(scratch.shell(sweep + "kws --minimize energy").err,
               Contains("another sweep is running"));
    CHECK(scratch.read("s/sweep.csv") == rows);
  }
  CHECK(scratch.shell(sweep + "lenet5 --overwrite").status == 0);
}

TEST_CASE("a run's files are all old or all new, and partial ones are cleared") {
  const Scratch scratch;
  REQUIRE(scratch.shell("systolab run --workload xor --out o; cp -r o before").status == 0);
  // result.json and layers.csv fit this limit, and report.html does not.
  CHECK(scratch.shell("ulimit -f 100; systolab run --workload lenet5 --out o").status == 1);
  CHECK(scratch.shell("diff -r o before").status == 0);
  CHECK(scratch.shell("systolab run --workload lenet5 --out o --trace /dev/full").status == 1);
  CHECK(scratch.shell("diff -r o before").status == 0);

  scratch.write("o/report.html.1.partial", "of a run that was killed");
  scratch.write("o/trace.json.systolab.1.partial", "likewise");
  scratch.write("o/notes.1.partial", "the user's own");
  const os::FileLock writing(scratch.path() / "o/result.json.2.partial");
  writing.own();
  CHECK(scratch.shell("systolab run --workload xor --out o >/dev/null; ls o").out ==
        "layers.csv\nnotes.1.partial\nreport.html\nresult.json\nresult.json.2.partial\n");
}

}  // namespace systolab::test
