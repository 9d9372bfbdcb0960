#include "sim/input/builtin.h"
#include "tests/support/support.h"

namespace systolab::test {
namespace {

double energy(const Result& result, Component component) {
  return result.total.energy.by_component[component];
}

}  // namespace

TEST_CASE("registers and hops are counted as by hand") {
  const std::string detail = GENERATE("detail=event", "detail=register");
  const auto counts = [&](const std::string& array) {
    return run_yaml("base: textbook\n" + gemm(5, 2, 2), {"array=" + array, detail})
        .total.counters.array;
  };
  using Counts = PerOperand<Count>;

  // 10 inputs cross 4 columns, and 10 sums fall 3 rows. The second row's weights pass the first's.
  const ArrayCounters ws = counts("{size: 3x4}");
  CHECK(ws.pe_writes == Counts{{40, 6, 30}});
  CHECK(ws.hops == Counts{{30, 2, 20}});
  CHECK(ws.skew_writes == Counts{{5, 0, 5 * (3 + 2)}});
  const ArrayCounters shadowed = counts("{size: 3x4, overlap_folds: true}");
  CHECK(shadowed.pe_writes[Operand::weight] == 6 + 4);
  CHECK(shadowed.skew_writes[Operand::weight] == 2);

  // Two folds, of 3 rows and of 2. Results in rows 0, 1, 2, 0 and 1 fall 2, 1, 0, 2 and 1.
  const ArrayCounters os = counts("{size: 3x4, dataflow: os, drain: shift}");
  CHECK(os.pe_writes == Counts{{40, 8 * 3, 20 + 12}});
  CHECK(os.hops == Counts{{30, 8 * 2, 12}});
}

TEST_CASE("energy is counts times the technology's entries") {
  const Result result = run_yaml("base: textbook\n" + gemm(5, 2, 2) + R"(array: {size: 3x4}
clock_mhz: 500
technology:
  multiply_pj: {int8: 2}
  add_pj: {int32: {value: 1, source: my synthesis}}
  register_pj_per_bit: 0.5
  wire_pj_per_bit_mm: 0
  idle_pe_pj: 0.25
  dram_pj_per_bit: 10
  logic_leakage_mw_per_mm2: 0
  sram:
    input: {read_pj: 3, write_pj: 6, leakage_mw: 1}
    weight: {read_pj: 4, write_pj: 8, leakage_mw: 1}
    output: {read_pj: 16, write_pj: 32, leakage_mw: 1}
)");
  REQUIRE(result.total.cycles() == 13);
  CHECK(energy(result, Component::mac) == 20 * 3);
  CHECK(energy(result, Component::registers) ==
        0.5 * (8 * (40 + 5 + 6) + 32 * (30 + 25)) + 0.25 * (13 * 12 - 20));
  // A byte costs 1 pJ to read and 2 to write, and each is written once and read once.
  CHECK(energy(result, Component::sram) == Approx(3 * (10 + 4 + 40)));
  CHECK(energy(result, Component::dram) == 80 * (10 + 4 + 10));
  CHECK(energy(result, Component::leakage) == Approx(3 * 13 * 2));
}

TEST_CASE("the skew registers are triangles, and each core has hardware of its own") {
  const auto hardware = [](const Sets& sets) {
    return Hardware(settings_of("array: 3x5\ndram: ideal", sets).resolve(), {});
  };
  // 0 + 1 + 2 inputs at the left, and 0 + ... + 4 weights at the top and sums at the bottom.
  CHECK(hardware({}).skew_register_bits == 3 * 8 + 10 * 8 + 10 * 32);
  CHECK(hardware({"array.overlap_folds=false"}).skew_register_bits == 3 * 8 + 10 * 32);
  CHECK(hardware({"cores=4"}).leakage_mw == Approx(4 * hardware({}).leakage_mw));
  CHECK(hardware({"cores=4"}).total_mm2() == Approx(4 * hardware({}).total_mm2()));
}

TEST_CASE("zero gating goes by the values, or else by the stated density") {
  const std::string layer =
      "array: {zero_gating: true}\nworkload: [{type: gemm, m: 2, k: 2, n: 2, weights: [[1, 0], [1, "
      "1]], density: {input: 0.5, weight: 0.5}}]";
  CHECK(run_yaml(layer).total.counters.array.gated_macs == 5);  // 8 x (1 - 1/2 x 3/4)
  CHECK(run_yaml(gemm(2, 2, 2),
                 {"array.zero_gating=true", "workload.layers.g.density={input: 0.5, weight: 0.5}"})
            .total.counters.array.gated_macs == 6);
  CHECK(run_yaml(layer, {"array.zero_gating=false"}).total.counters.array.gated_macs == 0);
  const Result counted =
      run(settings_of(layer).resolve(), {{{"", "x", NdArray{{'i', 1}, {2, 2}, {1, 1, 1, 0}}}}});
  CHECK(counted.total.counters.array.gated_macs == 4);
  CHECK(energy(counted, Component::mac) == Approx(4 * 0.3));
}

TEST_CASE("the SRAM model is near CACTI, also between its points, and rises with size") {
  const std::vector<Row> rows = read_csv(source("configs/technology/sram_cacti.csv"));
  REQUIRE(rows.size() == 336);
  for (const auto& figure :
       std::map<std::string, double SramCost::*>{{"read_pj", &SramCost::read_pj},
                                                 {"write_pj", &SramCost::write_pj},
                                                 {"leakage_mw", &SramCost::leakage_mw},
                                                 {"area_mm2", &SramCost::area_mm2}}) {
    CAPTURE(figure.first);
    std::vector<double> at_points;
    std::vector<double> between_points;
    for (const Row& row : rows) {
      const auto ours = [&](double factor) {
        return sram_cost(std::stoi(row.at("node_nm")), factor * std::stod(row.at("size_bytes")),
                         std::stod(row.at("word_bytes"))).*
               figure.second;
      };
      const double theirs = std::stod(row.at(figure.first));
      at_points.push_back(std::abs(ours(1) / theirs - 1));
      between_points.push_back(
          std::abs(std::sqrt(ours(0.5) * ours(2)) / theirs - 1));  // across a gap twice the table's
    }
    CHECK(median(at_points) <= 0.15);
    CHECK(median(between_points) <= 0.15);

    for (const int node : {65, 45, 32, 22}) {
      for (const double word : {0.5, 3.0, 8.0, 12.0, 56.0, 256.0, 1024.0, 16384.0}) {
        for (int step = 0; step < 120; ++step) {
          const double bytes = 16 * std::pow(1.2, step);
          const double rise = sram_cost(node, 1.2 * bytes, word).*figure.second /
                              sram_cost(node, bytes, word).*figure.second;
          if (rise <= 1 || rise > 1.3)
            FAIL(node << " nm, " << bytes << " B in words of " << word << ": " << rise);
        }
      }
    }
  }
}

TEST_CASE("an unbounded scratchpad costs as one of its peak occupancy") {
  const Result unbounded = run_yaml("base: textbook\n" + gemm(64, 128, 32));
  const Result sized =
      run_yaml("base: textbook\nscratchpad: {input: 8 KiB, weight: 4 KiB, output: 8 KiB}\n" +
               gemm(64, 128, 32));
  CHECK(unbounded.hardware.sram_mm2 == sized.hardware.sram_mm2);
  CHECK(unbounded.hardware.scratchpads[MemoryTable().holder[Operand::output]].word_bytes == 128);
}

TEST_CASE("smaller nodes and narrower numbers cost less") {
  const auto falls = [](const std::string& key, const Sets& values) {
    std::optional<Result> before;
    for (const std::string& value : values) {
      CAPTURE(key, value);
      Result result =
          run_yaml("dram: ideal\n" + gemm(64, 64, 64), {fmt::format("{}={}", key, value)});
      if (before) CHECK(result.hardware.array_mm2 < before->hardware.array_mm2);
      if (before) CHECK(energy(result, Component::mac) < energy(*before, Component::mac));
      if (before) CHECK(result.total.energy.total() < before->total.energy.total());
      before = std::move(result);
    }
  };
  falls("technology_nm", {"65", "45", "32", "22", "16", "7"});
  falls("precision", {"fp32", "int32", "int16", "int8", "int4"});
  falls("precision", {"fp32", "fp16", "bf16", "int8"});
  falls("precision", {"{bits: 20, frac: 4}", "{bits: 16, frac: 4}", "{bits: 11, frac: 4}",
                      "{bits: 6, frac: 4}", "{bits: 3, frac: 1}"});
  CHECK(run_yaml(gemm(8, 8, 8), {"array.overlap_folds=false"}).hardware.array_mm2 <
        run_yaml(gemm(8, 8, 8)).hardware.array_mm2);
}

TEST_CASE("every preset runs, and the FPGA's counts its parts") {
  for (const std::string_view name : presets.names())
    CHECK(run_yaml(fmt::format("base: {}\nworkload: lenet5", name)).total.counters.array.macs ==
          416'520);
  const Hardware fpga = run_yaml("base: fpga\nworkload: xor").hardware;
  CHECK(fpga.dsp_slices == 12 * 12 + 12);
  CHECK(fpga.block_rams == 3 * 24);
}

}  // namespace systolab::test
