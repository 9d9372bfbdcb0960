#include "sim/input/builtin.h"
#include "sim/report/inspect.h"
#include "sim/workload/load.h"
#include "tests/support/support.h"

namespace systolab::test {
namespace {

NetworkFacts facts_of(const std::string& name, Sets sets = {}) {
  sets.insert(sets.begin(), "workload=" + name);
  return {load_workload(settings_of("", sets).resolve().workload(), false), 1};
}

}  // namespace

TEST_CASE("each built-in workload has its published MACs, and runs") {
  // Those of the ONNX and PyTorch models of the same names, or counted from the papers' tables.
  const std::map<std::string_view, Count> macs{
      {"xor", 6},
      {"housing", 1300},
      {"lenet5", 117'600 + 240'000 + 48'000 + 10'080 + 840},
      {"kws", 2'656'768},
      {"alexnet", 654'560'384},
      {"vgg16", 15'470'264'320},
      {"resnet18", 1'814'073'344},
      {"resnet50", 4'089'184'256},
      {"mobilenet_v1", 568'740'352},
      {"mobilenet_v2", 300'774'272},
      {"autoencoder", 2 * (640 * 128 + 3 * 128 * 128 + 128 * 8)},
      {"dcgan",
       16 * (100 * 512 + 16 * 512 * 256 + 64 * 256 * 128 + 256 * 128 * 64 + 1024 * 64 * 3)},
      {"lstm", 464'100'000},
      {"bert_base", 11'174'215'680},
      {"vit_b", 17'563'828'224},
      {"gpt2", Count{12} * 128 * (12 * 768 * 768 + 2 * 128 * 768) + Count{768} * 50257},
      {"llama_7b",
       Count{32} * (4 * 4096 * 4096 + 3 * 4096 * 11008 + 2 * 1024 * 4096) + Count{4096} * 32000}};
  for (const std::string_view name : workloads.names()) {
    CAPTURE(name);
    CHECK(facts_of(std::string(name)).macs == macs.at(name));
    CHECK(run_yaml(fmt::format("base: datacentre\nworkload: {}", name)).total.counters.array.macs ==
          macs.at(name));
  }
}

TEST_CASE("parameters are counted") {
  CHECK(facts_of("housing").weights == 1300);
  CHECK(facts_of("housing").biases == 69);
  CHECK(facts_of("vgg16").weights + facts_of("vgg16").biases == 138'357'544);
  CHECK(facts_of("llama_7b").weights == 6'738'415'616);
}

TEST_CASE("a workload's parameters can be set") {
  // 0.5 MobileNet-160 has 76 million MACs in its paper, and MobileNet v2 at 1.4 has 582 million.
  CHECK(
      facts_of("mobilenet_v1", {"workload.params={width_multiplier: 0.5, resolution: 160}"}).macs ==
      Approx(76e6).epsilon(0.01));
  CHECK(facts_of("mobilenet_v2", {"workload.params.width_multiplier=1.4"}).macs ==
        Approx(582e6).epsilon(0.01));
  CHECK(facts_of("lenet5", {"workload.layers.f6.outputs=100"}).macs == 416'520 + 16 * 130);
  CHECK_THROWS_WITH(facts_of("gpt2", {"workload.params.sequense=3"}),
                    Contains("did you mean `sequence`?"));
  CHECK_THROWS_WITH(facts_of("gpt2", {"workload.params.phase=decod"}),
                    Contains("did you mean `decode`?"));
}

TEST_CASE("decoding reads the whole KV cache, at its own precision") {
  const auto cache_bytes = [](const std::string& more) {
    const Result result = run_yaml(
        "workload: {name: gpt2, params: {phase: decode, sequence: 100, depth: 1" + more + "}}");
    const auto read = [&](const char* layer) {
      return result.figures[layer_named(result.plan.network, layer, "")]
          .counters.dram_reads[Traffic::weight];
    };
    return read("layer.attention.scores") + read("layer.attention.context");
  };
  CHECK(cache_bytes("") == 2 * 100 * 768);
  CHECK(cache_bytes(", kv_heads: 3") == 2 * 100 * 768 / 4);
  CHECK(cache_bytes(", kv_precision: int4") == 2 * 100 * 768 / 2);
}

TEST_CASE("attention's scores stay on chip where they fit") {
  const auto scores_written = [](const Sets& sets) {
    const Result result = run_yaml("workload: {name: bert_base, params: {depth: 1}}", sets);
    const auto written = [&](const char* layer) {
      return result.figures[layer_named(result.plan.network, layer, "")].counters.dram_writes.sum();
    };
    return written("layer.attention.scores") + written("layer.attention.softmax");
  };
  CHECK(scores_written({}) == 0);
  CHECK(scores_written({"batch=3"}) == 0);
  CHECK(scores_written({"scratchpad.input=8 KiB"}) == 2 * 12 * 128 * 128);
}

TEST_CASE("a recurrent layer's steps wait for each other, and keep their weights on chip") {
  const Result result = run_yaml(
      "dram: ideal\nworkload: [{type: lstm, input: {tokens: 10, features: 32}, hidden: 8}]");
  CHECK(result.total.cycles() >= 10 * (2 * 32 + 32 + 1 - 2));
  CHECK(result.total.counters.dram_reads[Traffic::weight] == 32 * (32 + 8));
}

TEST_CASE("XOR computes XOR") {
  const Result result = run(settings_of("workload: xor").resolve(),
                            {{{"", "x", NdArray{{'i', 1}, {4, 2}, {0, 0, 0, 1, 1, 0, 1, 1}}}}});
  CHECK(result.inference->outputs[0].values() == std::vector<double>{0, 1, 1, 0});
}

}  // namespace systolab::test
