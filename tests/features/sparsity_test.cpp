// Sparsity, against hand counts. levels_test.cpp checks its values on random machines.
#include "tests/support/support.h"

namespace systolab::test {

TEST_CASE("2:4 halves K, and pays for indices and selectors") {
  const std::string yaml = "base: textbook\narray: 4x4\n" + gemm(10, 32, 8);
  const Result dense = run_yaml(yaml);
  const Result sparse = run_yaml(yaml, {"sparsity=2:4"});
  const Counters& counters = sparse.total.counters;
  CHECK(sparse.total.cycles() == 4 * 2 * (2 * 4 + 4 + 10 - 2));
  CHECK(sparse.total.macs == 10 * 32 * 8);
  CHECK(counters.array.macs == 10 * 16 * 8);
  CHECK(counters.array.edge[Operand::input] == dense.total.counters.array.edge[Operand::input]);
  CHECK(counters.metadata_bytes == 16 * 8 * 2 / 8);
  CHECK(counters.dram_reads[Traffic::weight] == 16 * 8 + 32);
  CHECK(counters.dma_writes[Operand::weight] == 16 * 8 + 32);

  // Three multiplexers of 8 bits, 8 more bits of inputs, and 2 of the index.
  const Technology& technology = sparse.experiment.technology;
  CHECK(sparse.hardware.pe_um2 - dense.hardware.pe_um2 ==
        Approx(24 * technology.mux_um2_per_bit + 10 * technology.register_um2_per_bit));
  const double selector = 24 * technology.mux_um2_per_bit / technology.register_um2_per_bit *
                          technology.register_pj_per_bit;
  CHECK(sparse.total.energy.by_component[Component::mac] == Approx(1280 * (0.3 + selector)));
  CHECK(run_yaml(yaml, {"sparsity=2:4", "sparsity.dense_layers=g"}).total.cycles() ==
        dense.total.cycles());
  CHECK(run_yaml(yaml, {"sparsity=1:8"}).total.counters.metadata_bytes == 4 * 8 * 3 / 8);
}

TEST_CASE("all-zero blocks take no folds, and other zeros save no cycles") {
  const std::string layer =
      "base: textbook\narray: 2x2\nworkload: [{name: g, type: gemm, m: 3, k: 4, n: 4, weights: ";
  const std::string blocks = layer + "[[1, 2, 0, 0], [3, 0, 0, 0], [0, 0, 4, 5], [0, 0, 6, 7]]}]";
  const Result skipped = run_yaml(blocks, {"sparsity.block=2x2"});
  CHECK(skipped.total.cycles() == 2 * 7);
  CHECK(skipped.total.counters.dram_reads[Traffic::weight] == 8 + 1);
  CHECK(skipped.hardware.transfer_mm2 > 0);
  const std::string scattered =
      layer + "[[1, 0, 2, 0], [0, 0, 0, 3], [0, 4, 0, 5], [6, 0, 7, 0]]}]";
  const Result gated = run_yaml(
      scattered, {"sparsity.block=2x2", "sparsity.compression=bitmap", "array.zero_gating=true"});
  CHECK(gated.total.cycles() == 4 * 7);
  CHECK(gated.total.counters.array.gated_macs == 3 * 9);
  CHECK(run_yaml("base: textbook\narray: 4x4\n" + gemm(3, 32, 8),
                 {"sparsity.block=auto", "sparsity.density.blocks=0.25"})
            .total.counters.array.folds == 4);
}

TEST_CASE("compressed tiles have the bytes of their encodings") {
  // One weight in 40 is not zero, so each takes two entries: its run is longer than 31.
  const Scratch scratch;
  NdArray weights{{'i', 1}, {40, 8}, std::vector<double>(320)};
  for (int i = 39; i < 320; i += 40) weights.values[i] = 1;
  const std::string yaml =
      "base: textbook\nworkload: [{name: g, type: gemm, m: 8, k: 40, n: 8, density: {input: 0.25}, "
      "weights: " +
      scratch.write("w.npy", weights) + "}]";
  const Counters bitmap = run_yaml(yaml, {"sparsity.compression=bitmap"}).total.counters;
  CHECK(bitmap.dram_reads[Traffic::weight] == 8 + 40);
  CHECK(bitmap.dram_reads[Traffic::input] == 80 + 40);
  CHECK(bitmap.metadata_bytes == 80);
  CHECK(bitmap.coded_bytes == 640);
  CHECK(run_yaml(yaml, {"sparsity.compression=run_length"})
            .total.counters.dram_reads[Traffic::weight] == 16 * 13 / 8);

  // The inputs' own zeros take the place of the stated figure, and so do the outputs'.
  NdArray inputs{{'i', 1}, {8, 40}, std::vector<double>(320)};
  inputs.values[4] = inputs.values[5] = 3;
  const Experiment experiment = settings_of(yaml, {"sparsity.compression=bitmap"}).resolve();
  const Counters counted = run(experiment, {{{"", "x", inputs}}}).total.counters;
  CHECK(counted.dram_reads[Traffic::input] == 2 + 40);
  CHECK(counted.dram_writes[Traffic::output] == 4 + 8);

  const Sets slow{"dram={device: fixed, bytes_per_cycle: 1, latency_cycles: 0}",
                  "mapping.layers.g.tile={m: 8, k: 40, n: 8}"};
  CHECK(run_yaml(yaml, slow).total.cycles() -
            run_yaml(yaml, {slow[0], slow[1], "sparsity.compression=bitmap"}).total.cycles() ==
        640 - 168);
  CHECK(run_yaml(gemm(8, 8, 8), {"sparsity.compression=bitmap"}).total.counters.metadata_bytes ==
        0);
}

TEST_CASE("weights that break the pattern are refused, or pruned by magnitude") {
  const std::string yaml =
      "sparsity: 2:4\nworkload: [{name: g, type: gemm, m: 1, k: 4, n: 2, weights: [[5, 0], [1, 0], "
      "[-7, 0], [4, -1]]}]";
  CHECK_THROWS_WITH(run_yaml(yaml),
                    Contains("x.yaml:2") && Contains("filter 0 break the pattern 2:4"));
  const RunOptions options{{{"", "x", NdArray{{'i', 1}, {1, 4}, {1, 1, 1, 1}}}},
                           Feed{"", "labels", NdArray{{'i', 1}, {1}, {0}}}};
  const Inference pruned =
      run(settings_of(yaml, {"sparsity.prune=true"}).resolve(), options).inference.value();
  CHECK(pruned.outputs[0].values() == std::vector<double>{-2, -1});
  CHECK(pruned.pruning->accuracy_change == -1);
  CHECK(pruned.pruning->output_rms == Approx(std::sqrt(25.0 / 2)));
  const Sets unstructured{"sparsity=dense", "sparsity.prune=true", "sparsity.density.weight=0.375"};
  CHECK(run(settings_of(yaml, unstructured).resolve(), options).inference->outputs[0].values() ==
        std::vector<double>{2, 0});
  CHECK_THROWS_WITH(run_yaml(yaml, {"mode=training"}), Contains("fill the zeros in"));
  CHECK_THROWS_WITH(run_yaml(yaml, {"sparsity=5:4"}), Contains("smaller number first"));
}

TEST_CASE("sparse sums in floats and in fixed point have the same bits at both levels") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Scratch scratch;
    Random random(seed);
    const std::string yaml =
        "workload: [{type: conv, input: {height: 4, width: 3, channels: 9}, filters: 7, kernel: 2, "
        "weights: " +
        scratch.write("w.npy", random.floats({7, 9, 2, 2})) + "}]";
    Sets sets = random.machine(512);
    sets.insert(
        sets.end(),
        {"lowering=implicit",
         "sparsity={pattern: '2:3', block: 3x2, prune: true, density: {blocks: 0.6}}",
         seed % 2 == 0 ? "precision=fp32" : "precision={bits: 8, frac: 5}", "array.cols=3"});
    CAPTURE(seed, sets);
    const RunOptions options{{{"", "x", random.floats({1, 9, 4, 3})}}};
    const Result event = run(settings_of(yaml, sets).resolve(), options);
    sets.emplace_back("detail=register");
    const Result clocked = run(settings_of(yaml, sets).resolve(), options);
    CHECK(event.inference->outputs[0].bytes == clocked.inference->outputs[0].bytes);
    CHECK(ledger_of(event) == ledger_of(clocked));
  }
}

TEST_CASE("a quantised model keeps its outputs through skipping, compression and several cores") {
  const auto model = reference("models/digits.onnx");
  if (!model) return;
  const RunOptions options{{{"", "x", read_npy(*reference("models/digits.inputs.npy"))}}};
  const std::string yaml = "workload: " + model->string();
  const auto outputs = [&](const Sets& sets) {
    return run(settings_of(yaml, sets).resolve(), options).inference->outputs[0].bytes;
  };
  CHECK((outputs({"sparsity.block=4x4", "sparsity.compression=run_length", "cores=3",
                  "mapping.split=n"}) == outputs({})));
  CHECK((outputs({"cores=4", "mapping.split=k"}) == outputs({})));
}

TEST_CASE("under a bitmap, only the weights that are sent have an index") {
  // 2:4 keeps 128 of the 256 weights, and 64 of those are not zero.
  const Counters counters =
      run_yaml(gemm(4, 32, 8), {"sparsity=2:4", "sparsity.compression.weight=bitmap",
                                "sparsity.density.weight=0.25"})
          .total.counters;
  CHECK(counters.metadata_bytes == (128 + 64 * 2) / 8);
}

}  // namespace systolab::test
