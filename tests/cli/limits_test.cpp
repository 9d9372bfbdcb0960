// Input past the limits of docs/limits.md, and runs that are cut short.
#include "tests/support/support.h"

namespace systolab::test {
namespace {

// AddressSanitizer reserves terabytes of addresses, so it has a cap of its own kind.
#if defined(__has_feature)
constexpr bool is_sanitized = __has_feature(address_sanitizer);
#else
constexpr bool is_sanitized = false;
#endif
constexpr const char* memory_cap =
    is_sanitized ? "export ASAN_OPTIONS=hard_rss_limit_mb=3000\n" : "ulimit -v 1000000\n";

std::vector<std::string> files_in(const Scratch& scratch) {
  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(scratch.path())) {
    if (const std::string name = entry.path().filename(); entry.is_regular_file() && name[0] != '.')
      names.push_back(name);
  }
  return names;
}

}  // namespace

TEST_CASE("what is past a limit is refused by name, under a cap on memory") {
  const auto [command, message] = GENERATE(table<std::string, std::string>({
      {"systolab run --array 4097x4", "use 1 to 4096"},
      {"systolab run --set cores=257", "use 1 to 256"},
      {"systolab run --gemm m=99999999999999999999,k=1,n=1", "out of range"},
      {"systolab run --gemm m=2000000000,k=2000000000,n=2", "2^48 elements"},
      {"systolab run --gemm m=400000,k=400000,n=400000 --array 1x1", "2^50 cycles"},
      {"systolab run --gemm m=100000,k=100000,n=100000 --set scratchpad=4K --set dram=fixed",
       "tiles, which is past"},
      {"systolab run --workload bert_base --set batch=100000", "limit of 2000000 operations"},
      {"systolab run --set 'workload=[{type: relu, input: {features: 4}, repeat: 1e8}]'",
       "out of range"},
      {"echo 'workload: {blocks: {b: {layers: [{type: fc, outputs: 4, repeat: 9999}]}}, layers: "
       "[{type: relu, input: {features: 4}}, {type: b, repeat: 9999}]}' > x.yaml; systolab run "
       "x.yaml",
       "past the limit"},
      {"systolab run --set 'workload=[{type: lstm, input: {tokens: 1e8, features: 4}, hidden: 4}]'",
       "past the limit"},
      {"(echo Layer,M,N,K; yes l,1,1,1 | head -n 1000000) > x.csv; systolab run --workload x.csv",
       "limit of 100000 layers"},
      {"systolab sweep --vary array.rows=1..4096 --vary array.cols=1..4096 --vary batch=1..99 "
       "--out s",
       "take some with --sample"},
      {"systolab sweep --vary batch=1..1000000000 --out s", "use a larger step"},
      {"truncate -s 99G x.yaml; systolab run x.yaml", "at most 16 MiB"},
      {"truncate -s 99G x.json; systolab compare x.json x.json", "at most 1 GiB"},
      {"yes | systolab run -", "at most 16 MiB"},
      {"(printf 'a: '; yes [ | head -n 99999) > x.yaml; systolab run x.yaml",
       "64 levels of nesting"},
      {"yes -- '- {a: 1, b: 2, c: 3}' | head -n 500000 > x.yaml; systolab run x.yaml",
       "limit of 300000 values"},
      {"echo 'a0: &a0 [1]' > x.yaml; for i in $(seq 40); do echo \"a$i: &a$i [*a$((i-1)), "
       "*a$((i-1))]\"; done >> x.yaml; systolab run x.yaml",
       "limit of 300000 values"},
      {"echo 'a: &a [*a]' > x.yaml; systolab run x.yaml", "inside what it stands for"},
      {"echo 'base: b.yaml' > a.yaml; echo 'base: a.yaml' > b.yaml; systolab run a.yaml",
       "break the cycle"},
      {"systolab run --set 'workload=[{type: fc, input: {features: 1}, outputs: 1, weights: "
       "[[1]]}, {type: reshape, shape: [1, 1, 1, 1]}, {type: resize, factor: 100000}]' --set "
       "dram=fixed --inputs x.npy",
       "limit of 8 GiB"},
      {"systolab run --preset textbook --gemm m=100000,k=100000,n=99 --set detail=register",
       "limit of 2^28"},
      {"systolab run --set batch=1000 --set dram=fixed --vcd x.vcd", "PE-cycles or more"},
      {"systolab run --set batch=1000 --set dram=fixed --set scratchpad=8K --trace x.json",
       "commands or more"},
      {"systolab run --set batch=20000 --set dram.channels=16 --dram-trace x.trace",
       "bursts or more"},
  }));
  const Scratch scratch;
  scratch.write("x.npy", Random(1).integers({1, 1}, 8));
  const Scratch::Exit exit = scratch.shell(memory_cap + command);
  CAPTURE(command);
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, Contains(message));
}

TEST_CASE("a .npy file with an empty header is refused") {
  const Scratch scratch;
  CHECK_THROWS_WITH(read_npy(scratch.write("x.npy", std::string("\x93NUMPY\1\0\0\0", 10))),
                    Contains("not a .npy file"));
}

TEST_CASE("a signal ends a run, and leaves no half file") {
  const Scratch scratch;
  const Scratch::Exit exit = scratch.shell(
      "set -m; systolab run --set batch=99 --set detail=register --trace x.json --out out &\nwhile "
      "kill -0 $! && ! [ -s x.json.*.partial ]; do sleep 0.02; done; kill -INT $!; wait $!");
  CHECK(exit.status == 130);
  CHECK(files_in(scratch).empty());
}

TEST_CASE("a long run shows its progress on a terminal") {
  const Scratch::Exit exit = Scratch().shell(
      "script -qfec 'systolab run --set detail=register --set batch=99' log &\nwhile kill -0 $! && "
      "! grep -s 'so far' log; do sleep 0.1; done; kill $!");
  CHECK_THAT(exit.out, Contains("Ctrl-C ends it"));
}

TEST_CASE("a file that cannot be written whole is an error, and the old one stays") {
  const Scratch scratch;
  scratch.write("x.trace", "old");
  const Scratch::Exit exit =
      scratch.shell("ulimit -f 4; systolab run --workload lenet5 --dram-trace x.trace >/dev/null");
  CHECK(exit.status == 1);
  CHECK_THAT(exit.err, Contains("x.trace: cannot be written"));
  CHECK(scratch.read("x.trace") == "old");
  CHECK(files_in(scratch).size() == 1);
}

TEST_CASE("an output may not replace an input, even one that a file names") {
  const Scratch scratch;
  scratch.write("net.csv", "Layer,M,N,K\na,2,2,2\n");
  scratch.write("x.yaml", "workload: net.csv");
  CHECK_THAT(scratch.shell("systolab run x.yaml --trace net.csv").err,
             Contains("also uses that file"));
  CHECK(scratch.read("net.csv") == "Layer,M,N,K\na,2,2,2\n");
}

}  // namespace systolab::test
