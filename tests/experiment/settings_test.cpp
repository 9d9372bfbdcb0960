#include "models/dataflow/array_model.h"
#include "sim/input/yaml.h"
#include "tests/support/support.h"

namespace systolab::test {
namespace {

std::string resolved(const std::string& yaml, const Sets& sets = {}, const fs::path& folder = {}) {
  return to_yaml(settings_of(yaml, sets, folder).resolve().describe());
}

}  // namespace

TEST_CASE("bad input is refused with its file, line, key and mend") {
  const std::string conv =
      "workload:\n  layers:\n    - type: conv\n      input: {height: 4, width: 4, channels: 1}\n   "
      "   filters: 2\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"array:\n  rowz: 4", "x.yaml:2: array.rowz: unknown key; did you mean `rows`?"},
      {"scrachpad: 1 KiB", "x.yaml:1: scrachpad: unknown key; did you mean `scratchpad`?"},
      {"sparsity: {density: {weight: 1e-999}}", "`1e-999` is not a number"},
      {"dataflow: os", "did you mean `array.dataflow`?"},
      {"array: {rows: 0}", "x.yaml:1: array.rows: 0 is out of range; use 1 to 4096"},
      {"array: {size: 8x-2}", "array.size: -2 is out of range"},
      {"array: {rows: 2.5}", "`2.5` is not a whole number"},
      {"array: {size: 8x8, rows: 4}", "keep one or the other"},
      {"array: {rows:4}", "a colon needs a space after it"},
      {"array: {dataflow: rs}", "unknown value `rs`"},
      {"batch: 1\nbatch: 2", "x.yaml:2: batch: this key is given twice"},
      {"batch:", "has no value"},
      {"clock_mhz: 1,5", "without commas"},
      {"array:\n\trows: 4", "indent with spaces"},
      {"batch: 1\n---\nbatch: 2", "second YAML document"},
      {"scratchpad: {input: 4 KiBs}", "is not a size"},
      {"technology_nm: 28", "65, 45, 32, 22, 16, 7"},
      {"technology: {multiply_pj: {int9: 1}}", "did you mean `int4`?"},
      {"base: textbok", "did you mean `textbook`?"},
      {"dram: ddr4_320", "did you mean `ddr4_3200`?"},
      {"dram: {bytes_per_cycle: 8}", "no effect on the DRAM `ddr4_3200`"},
      {"dram: {address_mapping: row-bank-column}", "name each of row, bank, group and column once"},
      {"dram: {overrides: {tRFCC: 1}}", "did you mean `tRFC`?"},
      {"precision: {input: fp16, accumulator: int32}", "does not go with fp16"},
      {"precision: {input: {bits: 8, frac: 4}}", "give both as {bits, frac}"},
      {"mapping: {layers: {conv0: {order: mnk}}}", "did you mean `conv1`?"},
      {"mapping: {layers: {conv1: {dataflow: os}}}", "set array.dataflow to `best`"},
      {"workload: resnet5", "did you mean `resnet50`?"},
      {"workload: [{type: gemm, m: 4, k: -1, n: 4}]", "workload[0].k: -1 is out of range"},
      {"workload: [{type: gemm, m: 4, k: 4}]", "`n` is missing"},
      {"workload: [{type: gem}]", "did you mean `gemm`?"},
      {"workload: [{type: gemm, m: 2000000000, k: 2000000000, n: 9}]", "past the limit"},
      {"workload: [{name: a, type: gemm, m: 1, k: 1, n: 1}, {type: add, from: [a, b]}]",
       "no earlier layer is named `b`"},
      {"workload: []", "nothing to run"},
      {conv + "      kernel: 5",
       "x.yaml:6: workload.layers[0].kernel: the kernel spans 5, which is larger than its input of "
       "4"},
      {conv + "      kernel: 3\n      strides: 2",
       "x.yaml:7: workload.layers[0].strides: unknown key; did you mean `stride`?"},
      {conv + "      kernel: 3\n      groups: 2", "2 groups do not divide 1 channels"},
      {conv + "      kernel: 1\n      weights: [1, 2]", "this layer needs (2, 1, 1, 1)"},
      {"workload: {blocks: {b: {layers: [{type: b}]}}, layers: [{type: b}]}",
       "does one use itself?"},
      {"a: &a [*a]", "inside what it stands for"},
  };
  for (const auto& [yaml, message] : cases) {
    CAPTURE(yaml);
    CHECK_THROWS_AS(run_yaml(yaml), InputError);
    CHECK_THROWS_WITH(run_yaml(yaml), Contains(message));
  }
}

TEST_CASE("files as people save and type them give the clean file's experiment") {
  const std::string clean = resolved(
      "array: {rows: 8, cols: 4, dataflow: os, overlap_folds: false}\nscratchpad: {input: 256 KiB, "
      "weight: 1536}\n");
  for (const char* yaml : {"\xEF\xBB\xBF"
                           "array:\r\n  size: 8 X 4\r\n  dataflow: OS\r\n  overlap_folds: "
                           "No\r\n\r\nscratchpad:\r\n  input: 256kB\r\n  weight: 1.5K\r\n",
                           "---\narray: {size: 8×4, dataflow: 'os', overlap_folds: "
                           "off}\nscratchpad.input: 262_144\nscratchpad.weight: 1536 bytes\n...\n",
                           "array: {<<: {rows: 1, cols: 4.0}, rows: +8, dataflow: os, "
                           "overlap_folds: FALSE}\nscratchpad: {weight: 1.536e3}"}) {
    CHECK(resolved(yaml) == clean);
  }
}

TEST_CASE("keys override their base's, and paths are relative to the file that names them") {
  const Scratch scratch;
  scratch.write("chips/a.yaml", "base: gemmini\narray: {cols: 8}\nworkload: ../nets/n.yaml");
  scratch.write("nets/n.yaml", "layers: [{type: gemm, m: 1, k: 2, n: 3, weights: w.npy}]");
  scratch.write("nets/w.npy", Random(1).integers({2, 3}, 8));
  const Experiment experiment =
      settings_of("base: chips/a.yaml\ndram: hbm2", {"array.dataflow=is"}, scratch.path())
          .resolve();
  CHECK(experiment.machine.array.pes() == 16 * 8);
  CHECK(experiment.machine.dataflows.at(0)->name() == "is");
  CHECK(experiment.machine.dram.device.tRFC == 260);
  CHECK(run(experiment).total.counters.array.macs == 6);

  scratch.write("b.yaml", "base: c.yaml");
  scratch.write("c.yaml", "base: ./b.yaml");
  CHECK_THROWS_WITH(resolved("base: b.yaml", {}, scratch.path()), Contains("break the cycle"));
}

TEST_CASE("a description reads back as the same experiment") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const std::string described =
        resolved("precision: {bits: 12, frac: 5}\nworkload: {name: kws, params: {channels: 8}}",
                 Random(seed).machine(512));
    CHECK(resolved(described) == described);
  }
}

TEST_CASE("outputs have the inputs' format unless they are given one") {
  const auto output_of = [](const std::string& yaml, const Sets& sets) {
    return settings_of(yaml, sets).resolve().precision.formats.output.name();
  };
  CHECK(output_of("", {"precision.input=bf16", "precision.weight=int4"}) == "bf16");
  CHECK(output_of("precision: {output: int8}", {"precision.input=fp32"}) == "int8");
  CHECK(run_yaml(gemm(4096, 64, 4096), {"precision.input=fp32", "precision.weight=fp32"})
            .total.dram_bytes() ==
        run_yaml(gemm(4096, 64, 4096), {"precision=fp32"}).total.dram_bytes());
  // A preset's own go with its own operands.
  for (const std::string base : {"base: fpga", "base: eyeriss"}) {
    CHECK(output_of(base, {"precision.bits=16", "precision.frac=12"}) == "fixed<16,12>");
    CHECK(output_of(base, {"precision.input=fp16", "precision.weight=fp16"}) == "fp16");
    CHECK(output_of(base, {"precision.input=int8"}) == "int16");
    CHECK_THROWS_WITH(output_of(base, {"precision=fp32", "precision.accumulator=int32"}),
                      Contains("does not go with"));
  }
}

TEST_CASE("a change to the workload is kept when the workload is named after it") {
  const Count changed = run_yaml("", {"workload=kws", "workload.params.channels=16"}).total.macs;
  CHECK(changed != run_yaml("workload: kws").total.macs);
  CHECK(run_yaml("", {"workload.params.channels=16", "workload=kws"}).total.macs == changed);
  CHECK(run_yaml("workload: {params: {channels: 16}}", {"workload=kws"}).total.macs == changed);
  CHECK_THROWS_WITH(run_yaml("", {"workload.params.x=1", "workload=kws"}),
                    Contains("no parameter `x`"));
  CHECK_NOTHROW(run_yaml("workload: {name: kws, params: {channels: 16}}", {"workload=xor"}));
}

TEST_CASE("a parameter's word is the same in any letter case") {
  const auto macs_in = [](const std::string& phase) {
    return run_yaml("workload: gpt2", {"workload.params.phase=" + phase}).total.macs;
  };
  CHECK(macs_in("Prefill") == macs_in("prefill"));
  CHECK(macs_in("DECODE") == macs_in("decode"));
}

TEST_CASE("the option --gemm keeps the letter case of a file's name") {
  const Scratch scratch;
  scratch.write("W.npy", NdArray{{'i', 1}, {1, 1}, {3}});
  scratch.write("w.npy", NdArray{{'i', 1}, {1, 1}, {5}});
  scratch.shell(
      "systolab run --gemm M=1,k=1,n=1,weights=W.npy --inputs w.npy --save-outputs y.npy");
  CHECK(read_npy(scratch.path() / "y.npy").values() == std::vector<double>{15});
}

}  // namespace systolab::test
