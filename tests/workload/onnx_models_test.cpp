// Whole models, against what onnxruntime gave for them.
#include "sim/workload/load.h"
#include "tests/support/support.h"

namespace systolab::test {
namespace {

NdArray first_samples(const PackedArray& all, Count samples) {
  NdArray array = all.unpacked();
  samples = std::min(samples, array.shape[0]);
  array.values.resize(array.values.size() / array.shape[0] * samples);
  array.shape[0] = samples;
  return array;
}

Result infer(const fs::path& models, const std::string& name, Sets sets, Count samples = 1000) {
  sets.push_back("workload=" + (models / (name + ".onnx")).string());
  RunOptions options{
      {{"", "inputs", first_samples(read_npy(models / (name + ".inputs.npy")), samples)}}};
  if (const fs::path labels = models / (name + ".labels.npy"); fs::exists(labels))
    options.labels = {"", "labels", first_samples(read_npy(labels), samples)};
  return run(settings_of("", sets).resolve(), options);
}

}  // namespace

TEST_CASE("each reference graph gives the GEMMs of its table") {
  const auto models = reference("models");
  if (!models) return;
  int graphs = 0;
  for (const auto& entry : fs::recursive_directory_iterator(*models)) {
    const fs::path table = fs::path(entry.path()).replace_extension(".layers.csv");
    if (entry.path().extension() != ".onnx" || !fs::exists(table)) continue;
    CAPTURE(table);
    const Result result = run_yaml("", {"workload=" + entry.path().string()});
    std::vector<std::string> ours;
    std::vector<std::string> theirs;
    for (std::size_t i = 0; i < result.figures.size(); ++i) {
      const Layer& layer = result.layers()[i];
      if (layer.macs() > 0)
        ours.push_back(fmt::format("{} {} {}", layer.groups, fmt::join(layer.shape.items, " "),
                                   result.figures[i].counters.array.macs));
    }
    for (const Row& row : read_csv(table))
      theirs.push_back(fmt::format("{} {} {} {} {}", row.at("groups"), row.at("M"), row.at("K"),
                                   row.at("N"), row.at("macs")));
    CHECK(ours == theirs);
    ++graphs;
  }
  CHECK(graphs >= 14);
}

TEST_CASE("each int8 model gives its logits bit for bit") {
  const auto models = reference("models");
  if (!models) return;
  const std::string name = GENERATE("resnet8", "kws", "digits", "housing", "avgpool");
  CAPTURE(name);
  const NdArray logits = read_npy(*models / (name + ".logits.npy")).unpacked();
  const Result all = infer(*models, name, {});
  CHECK(all.inference->note.empty());
  CHECK(all.inference->outputs[0].shape == logits.shape);
  CHECK(all.inference->outputs[0].values() == logits.values);
  CHECK(all.total.cycles() == run(all.experiment).total.cycles());
  if (name == "resnet8") CHECK(all.inference->correct == 86);
  if (name == "digits") CHECK(all.inference->correct == 195);
  if (name == "housing") CHECK(all.inference->rmse.value() == Approx(0.4545).margin(1e-4));

  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Random random(seed);
    Sets sets = random.machine(2560);
    sets.insert(sets.end(), {seed % 2 == 0 ? "detail=event" : "detail=register",
                             fmt::format("batch={}", random.between(1, 2))});
    CAPTURE(sets);
    CHECK(infer(*models, name, sets, 3).inference->outputs[0].values() ==
          first_samples(logits, 3).values);
  }
}

TEST_CASE("a float model runs in fp32, whatever precision is timed") {
  const auto models = reference("models");
  if (!models) return;
  const NdArray logits = read_npy(*models / "housing_float.logits.npy").unpacked();
  const Result floats = infer(*models, "housing_float", {"precision=fp32"});
  CHECK(largest_difference(floats.inference->outputs[0].values(), logits.values) < 1e-5);
  CHECK(floats.inference->note.empty());
  const Result timed_as_int8 = infer(*models, "housing_float", {});
  CHECK(largest_difference(timed_as_int8.inference->outputs[0].values(), logits.values) < 1e-5);
  CHECK_THAT(timed_as_int8.inference->note, Contains("computed in fp32") && Contains("for int8"));
  CHECK(timed_as_int8.total.cycles() == run(timed_as_int8.experiment).total.cycles());
}

TEST_CASE("fewer bits cost less energy, and more error") {
  const auto models = reference("models");
  if (!models) return;
  const auto with = [&](int bits) {
    return infer(*models, "housing_float",
                 {fmt::format("precision={{bits: {}, frac: {}}}", bits, bits - 4)});
  };
  const Result wide = with(16);
  const Result narrow = with(7);
  CHECK(wide.inference->rmse.value() == Approx(0.4473).margin(1e-3));
  CHECK(narrow.inference->rmse.value() > 0.46);
  CHECK(narrow.total.error->rms > 100 * wide.total.error->rms);
  CHECK(narrow.total.energy.by_component[Component::mac] <
        wide.total.energy.by_component[Component::mac]);
}

}  // namespace systolab::test
