// A result says what was simulated, and its caveats go wherever it goes.
#include "sim/run/notes.h"
#include "sim/experiment/keys.h"
#include "sim/report/header.h"
#include "tests/support/support.h"

namespace systolab::test {
namespace {

std::string header_of(const std::string& yaml, const Sets& sets = {}) {
  const Experiment experiment = settings_of(yaml, sets).resolve();
  const Network network = network_for(experiment, {});
  return header_text(experiment, network, network.layers.size());
}

const std::string mlp = fmt::format(
    "--workload {0}.onnx --inputs {0}.inputs.npy --labels {0}.labels.npy ", fault("imports/mlp"));

}  // namespace

TEST_CASE("the header names the workload, and says when it is the default") {
  CHECK_THAT(header_of(""), Contains("resnet50 (the default)") && !Contains("Settings"));
  CHECK_THAT(header_of("workload: resnet50"), Contains("resnet50") && !Contains("default"));
  CHECK_THAT(header_of("workload: lenet5", {"workload.layers.c1.filters=7"}),
             Contains("lenet5") && Contains("workload.layers.c1.filters=7"));
  CHECK_THAT(header_of("workload: gpt2", {"workload.params.phase=decode"}),
             Contains("workload.params.phase=decode"));
  const Scratch scratch;
  CHECK_THAT(scratch.shell("touch empty.yaml; systolab run empty.yaml").out,
             Contains("resnet50 (the default)"));
}

TEST_CASE("the header shows every key that is not at its default") {
  const std::map<std::string_view, std::string> others{
      {"technology_nm", "7"},
      {"technology", "{idle_pe_pj: 1}"},
      {"detail", "register"},
      {"array.dataflow", "os"},
      {"array.drain", "direct"},
      {"precision.rounding", "down"},
      {"precision.overflow", "wrap"},
      {"precision.layers", "{g: {weight: int4}}"},
      {"dram.device", "hbm2"},
      {"dram.address_mapping", "bank-row-group-column"},
      {"dram.overrides", "{CL: 9}"},
      {"lowering", "explicit"},
      {"sparsity.pattern", "2:4"},
      {"sparsity.block", "4x4"},
      {"sparsity.dense_layers", "[g]"},
      {"mode", "training"},
      {"training.loss", "cross_entropy"},
      {"mapping.split", "k"},
      {"mapping.objective", "edp"},
      {"mapping.layers", "{g: {order: mnk}}"},
      {"mapping.commands", "own.txt"},
      {"workload", "xor"}};
  for (const Key& key : keys()) {
    const std::string value = others.contains(key.path)                      ? others.at(key.path)
                              : key.path.starts_with("sparsity.compression") ? "bitmap"
                              : key.path.starts_with("sparsity.density")     ? "0.5"
                              : key.binding.values.starts_with("int4")       ? "int16"
                              : key.default_value == "true"                  ? "false"
                              : key.default_value == "false"                 ? "true"
                                                                             : "7";
    const std::string base = gemm(8, 8, 8) + (key.help.starts_with("For `fixed`") ? "dram: fixed"
                                              : key.path == "chips"               ? "mode: training"
                                                                                  : "");
    CAPTURE(key.path, value);
    CHECK(header_of(base, {fmt::format("{}={}", key.path, value)}) != header_of(base));
  }
  CHECK(header_of(gemm(8, 8, 8), {"array.zero_gating=no", "batch=1.0"}) ==
        header_of(gemm(8, 8, 8)));
}

TEST_CASE("a note reaches the JSON, the pages, a sweep, a comparison and an explanation") {
  const auto [options, words] = GENERATE(table<std::string, std::string>(
      {{"--gemm m=8,k=8,n=8 --set sparsity.density.blocks=0.5",
        "does nothing without sparsity.block"},
       {"--gemm m=8,k=8,n=8 --set lowering=winograd", "Winograd only widens"},
       {"--skip-unsupported --workload " + fault("imports/skip_weights.onnx"),
        "Every total is partial"},
       {mlp, "computed in fp32"}}));
  const Scratch scratch;
  CHECK_THAT(scratch.shell("systolab run --out one " + options).out, Contains(words));
  CHECK_THAT(nlohmann::json::parse(scratch.read("one/result.json"))["notes"].dump(),
             Contains(words));
  CHECK_THAT(scratch.shell("systolab explain " + options).out, Contains(words));
  CHECK_THAT(scratch.shell("systolab compare one one --out both.html").out, Contains(words));
  CHECK_THAT(scratch.shell("systolab sweep --vary array.rows=4,8 --out many " + options).out,
             Contains(words) && Contains("(2 points)"));
  for (const Row& row : parse_csv(scratch.read("many/sweep.csv")))
    CHECK_THAT(row.at("notes"), Contains(words));
  for (const char* page : {"one/report.html", "both.html", "many/report.html"})
    CHECK(scratch.read(page).find(words) != std::string::npos);
}

TEST_CASE("a sweep says what its designs are mapped for, and which precisions they share") {
  const auto summary = [](const std::string& options) {
    return Scratch()
        .shell("systolab sweep --workload kws --out s --vary precision.weight=int4,int8 " + options)
        .out;
  };
  CHECK_THAT(summary(""), Contains("mapped for latency") && Contains("int8 x (varied) into auto"));
  CHECK_THAT(summary("--minimize energy"),
             Contains("mapping.objective=energy") && !Contains("for latency"));
  CHECK_THAT(summary("--minimize energy --constraint 'latency<1'"), Contains("mapped for latency"));
  CHECK_THAT(summary("--minimize latency"), !Contains("mapp"));
}

TEST_CASE("a sweep's labels are the settings that ran") {
  const Scratch scratch;
  const std::string sweep = "systolab sweep --workload xor --out s ";
  CHECK_THAT(scratch.shell(sweep + "--vary array.rows=4,16 --vary array.size=8x8,32x32").err,
             Contains("`array.rows` changes nothing"));
  CHECK_THAT(scratch.shell(sweep + "--vary dram=ideal,fixed --set dram.bytes_per_cycle=4").out,
             Contains("dram.bytes_per_cycle=4"));
  CHECK_THAT(scratch.shell("systolab run --workload xor --out s").err, Contains("has a sweep"));
}

TEST_CASE("layers that differ in their samples are noted") {
  const Scratch scratch;
  scratch.write("t.csv", "Layer,M,N,K,Batch Size\na,4,4,4,2\nb,4,4,4,3\n");
  CHECK_THAT(scratch.shell("systolab run --workload t.csv").out,
             Contains("differ in their samples"));
}

TEST_CASE("a plain run has no notes, on any preset") {
  const std::string preset = GENERATE("default", "textbook", "eyeriss", "fpga", "gemmini", "tpu_v1",
                                      "datacentre", "microcontroller");
  CHECK(notes_on(run_yaml("workload: lenet5\nbase: " + preset)).empty());
}

TEST_CASE("a sweep or a comparison never gives one format the accuracy of another") {
  const Scratch scratch;
  const std::string summary =
      scratch
          .shell("systolab sweep " + mlp +
                 "--vary precision=int4,int8,fp32 --maximize accuracy --out acc")
          .out;
  CHECK_THAT(summary, Matches("[^]*Best accuracy +fp32[^]*"));
  for (const Row& row : parse_csv(scratch.read("acc/sweep.csv")))
    CHECK(row.at("accuracy").empty() == (row.at("precision") != "fp32"));
  CHECK_THAT(scratch.shell("systolab run --out a --set precision=int4 " + mlp).out,
             Contains("), in fp32"));
  CHECK_THAT(scratch.shell("systolab compare a a").out,
             !Contains("\naccuracy") && Contains("mlp.onnx"));
  CHECK(parse_csv(scratch.read("a/layers.csv")).back().at("accuracy").empty());
}

TEST_CASE("integer sums that can wrap around are noted") {
  const auto notes_with = [](double input) {
    const Experiment experiment = settings_of(
                                      "precision: int16\nworkload: [{type: gemm, m: 1, k: 3, n: 1, "
                                      "weights: [[30000], [30000], [30000]]}]")
                                      .resolve();
    return notes_on(
        run(experiment, {{{"", "x", NdArray{{'i', 2}, {1, 3}, {input, input, input}}}}}));
  };
  CHECK_THAT(notes_with(30000).at(0), Contains("wrapped around"));
  CHECK(notes_with(20000).empty());
}

}  // namespace systolab::test
