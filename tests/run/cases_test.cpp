// Small cases whose answers were counted by hand.
#include "sim/report/metrics.h"
#include "tests/support/support.h"

namespace systolab::test {
namespace {

Result textbook(const std::string& workload, const std::string& size, const std::string& dataflow,
                Sets sets = {}) {
  sets.insert(sets.end(), {"array.size=" + size, "array.dataflow=" + dataflow});
  return run_yaml("base: textbook\n" + workload, sets);
}

std::string conv(const std::string& keys) {
  return "workload: {layers: [{type: conv, " + keys + "}]}\n";
}

std::vector<double> outputs_of(const std::string& yaml, const Sets& sets, const NdArray& inputs) {
  return run(settings_of(yaml, sets).resolve(), {{{"", "inputs", inputs}}})
      .inference->outputs[0]
      .values();
}

}  // namespace

TEST_CASE("small GEMMs take the cycles of the textbook") {
  const Sets detail{GENERATE("detail=event", "detail=register")};
  const Result one = textbook(gemm(1, 1, 1), "1x1", "os", detail);
  CHECK(one.total.cycles() == 1);
  CHECK(utilization_of(one, one.total) == 1);
  CHECK(textbook(gemm(2, 2, 2), "2x2", "os", detail).total.cycles() == 4);
  const Result four = textbook(gemm(4, 4, 4), "4x4", "os", detail);
  CHECK(four.total.cycles() == 10);
  CHECK(four.total.counters.array.edge[Operand::output] == 16);
  CHECK(textbook(gemm(4, 4, 4), "4x4", "os", {detail[0], "array.drain=shift"}).total.cycles() ==
        14);
  CHECK(textbook(gemm(1, 256, 72), "1x72", "os", detail).total.cycles() == 327);
  CHECK(textbook(gemm(256, 768, 256), "128x128", "ws", detail).total.cycles() == 7656);
  CHECK(textbook(gemm(1, 768, 256), "128x128", "ws", detail).total.cycles() == 4596);
  CHECK(textbook(gemm(256, 256, 128), "256x256", "ws", detail).total.cycles() == 1022);
}

TEST_CASE("overlapped folds start max(T, R) apart") {
  const Sets sets{GENERATE("detail=event", "detail=register"), "array.overlap_folds=true"};
  // 3 x 2 folds of 2R + C + T - 2.
  CHECK(textbook(gemm(10, 12, 6), "4x3", "ws", sets).total.cycles() == 5 * 10 + 19);
  CHECK(textbook(gemm(2, 12, 6), "4x3", "ws", sets).total.cycles() == 5 * 4 + 11);
  CHECK(textbook(gemm(6, 12, 10), "4x3", "is", sets).total.cycles() == 5 * 10 + 19);
  CHECK(textbook(gemm(12, 2, 6), "4x3", "os", sets).total.cycles() == 5 * 4 + 7);
}

TEST_CASE("a huge GEMM overflows nothing") {
  const Result result = textbook(gemm(16384, 16384, 16384), "128x128", "ws");
  CHECK(result.total.cycles() == 274'694'144);
  CHECK(result.total.counters.array.macs == Count{1} << 42);
  CHECK(result.total.counters.tiles == 1);
}

TEST_CASE("convolutions become the right GEMMs") {
  const Result small = textbook(
      conv("input: {height: 4, width: 4, channels: 1}, filters: 5, kernel: 3"), "4x4", "os");
  CHECK(small.total.cycles() == 30);
  CHECK(small.total.counters.array.macs == 180);

  const Result strided = textbook(
      conv("input: {height: 224, width: 224, channels: 3}, filters: 96, kernel: 11, stride: 4"),
      "32x32", "ws");
  CHECK(strided.layers()[0].output == Shape{1, 96, 54, 54});
  CHECK(strided.total.counters.array.macs == 101'616'768);
  CHECK(strided.total.cycles() == 108'360);

  const Result padded = run_yaml("base: small_cnn");
  CHECK(padded.layers()[0].shape == GemmShape{{400, 75, 100}});
  CHECK(padded.layers()[1].output == Shape{1, 100, 10, 10});

  const Result oblong = textbook(
      conv("input: {height: 9, width: 14, channels: 2}, filters: 1, kernel: [3, 5]"), "4x4", "ws");
  CHECK(oblong.layers()[0].output == Shape{1, 1, 7, 10});
}

TEST_CASE("a depthwise layer uses at most the diagonal") {
  const std::string layer = conv(
      "input: {height: 112, width: 112, channels: 32}, filters: 32, groups: 32, kernel: 3, "
      "padding: 1");
  const Result apart = textbook(layer, "32x32", "ws");
  CHECK(apart.total.counters.array.macs == 3'612'672);
  CHECK(apart.total.cycles() == 32 * (94 + 12544));
  const Result packed = textbook(layer, "32x32", "ws", {"mapping.pack_groups=true"});
  CHECK(packed.total.cycles() == 11 * (94 + 12544));
  CHECK(utilization_of(packed, packed.total) <= 27.0 / 1024);
}

TEST_CASE("an outer product is the same under every dataflow") {
  const Sets sets{GENERATE("detail=event", "detail=register"),
                  GENERATE("array.dataflow=ws", "array.dataflow=os", "array.dataflow=is"),
                  "array.size=4x4"};
  CHECK(outputs_of(
            "base: textbook\nworkload: [{type: gemm, m: 4, k: 1, n: 4, weights: [[0, 2, 2, 3]]}]",
            sets, {{'i', 1}, {4, 1}, {3, 0, 1, 2}}) ==
        std::vector<double>{0, 6, 6, 9, 0, 0, 0, 0, 0, 2, 2, 3, 0, 4, 4, 6});
}

TEST_CASE("accumulators saturate when they are requantised, and are stored whole when not") {
  const NdArray inputs{{'i', 1}, {1, 2}, {100, 1}};
  const std::string layer =
      "workload: [{type: gemm, m: 1, k: 2, n: 4, weights: [[4, 0, -16, -1], [5, 79, -41, -29]]";
  CHECK(outputs_of(layer + ", scale: 1}]", {}, inputs) == std::vector<double>{127, 79, -128, -128});
  CHECK(outputs_of(layer + "}]", {}, inputs) == std::vector<double>{405, 79, -1641, -129});
  CHECK(run_yaml(layer + ", scale: 1}]").total.counters.dram_writes.sum() == 4);
  CHECK(run_yaml(layer + "}]").total.counters.dram_writes.sum() == 16);
}

TEST_CASE("a layer takes at least as long as its weights") {
  const std::string size = GENERATE("8x8", "32x32", "256x256");
  const Result result =
      textbook(conv("input: {height: 7, width: 7, channels: 1024}, filters: 1024, kernel: 1"), size,
               "ws", {"dram={device: fixed, bytes_per_cycle: 10}"});
  CHECK(result.total.cycles() >= 104'858);
}

TEST_CASE("one tile loads, computes and stores in turn") {
  // 32 + 32 bytes in at 4 a cycle, a fold of 2 * 8 + 4 + 4 - 2, and 16 bytes out.
  const Result result =
      run_yaml(gemm(4, 8, 4) +
               "array: {size: 8x4}\ndram: {device: fixed, bytes_per_cycle: 4, latency_cycles: "
               "10}\nmapping: {layers: {g: {tile: {m: 4, k: 8, n: 4}}}}");
  CHECK(result.total.counters.cycles == PerCause<Count>{{22, 0, 16 + 10, 4 + 10}});
}

TEST_CASE("16 bits move twice the bytes, and cost more") {
  const Result narrow = run_yaml("base: textbook\nworkload: lenet5");
  const Result wide = run_yaml("base: textbook\nworkload: lenet5\nprecision: int16");
  CHECK(wide.total.dram_bytes() == 2 * narrow.total.dram_bytes());
  CHECK(wide.total.energy.total() > narrow.total.energy.total());
}

TEST_CASE("explicit im2col writes the matrix out and reads it back") {
  const std::string layer =
      conv("input: {height: 20, width: 20, channels: 3}, filters: 100, kernel: 5, padding: 2");
  const Counters implicit = textbook(layer, "32x32", "ws").total.counters;
  const Counters written = textbook(layer, "32x32", "ws", {"lowering=explicit"}).total.counters;
  CHECK(implicit.dram_reads.sum() == 1200 + 7500);
  CHECK(written.dram_reads.sum() == 1200 + 7500 + 400 * 75);
  CHECK(written.dram_writes.sum() == implicit.dram_writes.sum() + 400 * 75);
  CHECK(written.cycles == implicit.cycles);
}

TEST_CASE("SCALE-Sim's 120 results are met at both levels") {
  const std::string detail = GENERATE("detail=event", "detail=register");
  const std::vector<Row> rows = read_csv(source("tests/data/scalesim.csv"));
  REQUIRE(rows.size() == 120);
  for (const Row& row : rows) {
    CAPTURE(row);
    const auto number = [&](const char* column) { return std::stol(row.at(column)); };
    std::string workload = gemm(number("m"), number("k"), number("n"));
    if (row.at("kind") == "conv") {
      // SCALE-Sim rounds its outputs up, as if the input were padded below and to the right.
      const Count stride = number("stride");
      const auto after = [&](const char* size, const char* kernel) {
        return (stride - (number(size) - number(kernel)) % stride) % stride;
      };
      workload =
          conv(fmt::format("input: {{height: {}, width: {}, channels: {}}}, filters: {}, kernel: "
                           "[{}, {}], stride: {}, padding: [[0, {}], [0, {}]]",
                           number("ifmap_h"), number("ifmap_w"), number("channels"),
                           number("filters"), number("filter_h"), number("filter_w"), stride,
                           after("ifmap_h", "filter_h"), after("ifmap_w", "filter_w")));
    }
    const Result result =
        textbook(workload, row.at("rows") + "x" + row.at("cols"), row.at("dataflow"), {detail});
    const ArrayCounters& array = result.total.counters.array;
    // It gives the last cycle's index, and under OS it counts R + C writes too many for each fold.
    CHECK(result.total.cycles() == number("total_cycles") + 1);
    CHECK(array.edge[Operand::input] == number("ifmap_sram_reads"));
    CHECK(array.edge[Operand::weight] == number("filter_sram_reads"));
    const Count excess =
        row.at("dataflow") == "os" ? array.folds * (number("rows") + number("cols")) : 0;
    CHECK(array.edge[Operand::output] == number("ofmap_sram_writes") - excess);
    CHECK(100.0 * static_cast<double>(array.occupied_pes) /
              static_cast<double>(array.folds * number("rows") * number("cols")) ==
          Approx(std::stod(row.at("mapping_efficiency"))));
  }
}

}  // namespace systolab::test
