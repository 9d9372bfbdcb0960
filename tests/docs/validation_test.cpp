// systolab beside published chips, Gemmini's RTL, DRAMsim3, CACTI and ONNX's tests.
#include "tests/docs/validation.h"

#include "tests/support/dram_patterns.h"
#include "tests/support/onnx_nodes.h"

namespace systolab::test {
namespace {

std::string cores() {
  const Scratch scratch;
  scratch.shell("systolab sweep one_or_sixteen --out out");
  const std::vector<Row> rows = read_csv(scratch.path() / "out/sweep.csv");
  std::string table =
      "| network | batch | cycles | energy | DRAM reads | area |\n|---|--:|--:|--:|--:|--:|\n";
  for (std::size_t i = 0; i < rows.size(); i += 2) {
    table += fmt::format("| `{}` | {} |", rows[i].at("workload"), rows[i].at("batch"));
    for (const char* metric : {"cycles", "energy_pj.total", "dram.read_bytes", "area_mm2.total"})
      table += fmt::format(" {:.2f}× |",
                           std::stod(rows[i + 1].at(metric)) / std::stod(rows[i].at(metric)));
    table += "\n";
  }
  return table;
}

std::string chips() {
  // Power is measured on the work that each paper measured it on, as near as there is.
  const std::string alexnet_convs = R"(batch: 4
workload:
  - {type: conv, input: {height: 227, width: 227, channels: 3}, filters: 96, kernel: 11, stride: 4}
  - {type: conv, input: {height: 27, width: 27, channels: 96}, filters: 256, kernel: 5, padding: 2, groups: 2}
  - {type: conv, input: {height: 13, width: 13, channels: 256}, filters: 384, kernel: 3, padding: 1}
  - {type: conv, filters: 384, kernel: 3, padding: 1, groups: 2}
  - {type: conv, filters: 256, kernel: 3, padding: 1, groups: 2})";
  const std::map<std::string, std::string> experiments{
      {"tpu_v1", "base: tpu_v1\nworkload: resnet50\nbatch: 8"},
      {"eyeriss", "base: eyeriss\n" + alexnet_convs},
      {"gemmini_default", "base: gemmini"}};
  std::string table = "| chip | figure | systolab | published | ratio |\n|---|---|--:|--:|--:|\n";
  for (const Row& chip : read_csv(source("tests/data/chips.csv"))) {
    const Result result = run_yaml(experiments.at(chip.at("chip")));
    const auto add = [&](const char* figure, double ours, const char* column) {
      if (chip.at(column).empty()) return;
      table += fmt::format("| {} | {} | {:.4g} | {} | {:.2f} |\n", chip.at("chip"), figure, ours,
                           chip.at(column), ours / std::stod(chip.at(column)));
    };
    const Machine& machine = result.experiment.machine;
    const Energy& energy = result.total.energy;
    add("peak, GOPS", 2 * static_cast<double>(machine.array.pes()) * machine.clock_mhz / 1000,
        "peak_gops");
    add("area, mm²", result.hardware.total_mm2(), "area_mm2");
    add("power without DRAM, W",
        (energy.total() - energy.by_component[Component::dram]) / 1e12 /
            result.seconds(result.total),
        "power_w");
  }
  return table;
}

std::string energy_ratios() {
  const Result result = run_yaml("base: eyeriss\n" + gemm(64, 64, 64));
  std::map<std::string_view, double> unit;
  result.energy_model(0).for_each_term(result.total.counters, [&](const EnergyTerm& term) {
    if (term.operand.value_or(Operand::input) == Operand::input) unit[term.action] = term.unit_pj;
  });
  const double mac = unit.at("MACs");
  return fmt::format(
      "| one 16-bit value | DRAM | buffer | hop | MAC |\n|---|--:|--:|--:|--:|\n| systolab | "
      "{:.0f} | {:.1f} | {:.2f} | 1 |\n| Eyeriss | 200 | 6 | 2 | 1 |\n",
      2 * unit.at("bytes moved") / mac, unit.at("elements read by the array") / mac,
      (unit.at("hops") + unit.at("PE register writes")) / mac);
}

// Our array cycles over the RTL's, less one, with the tiles that the RTL ran.
std::vector<std::pair<Row, double>> gemmini_errors(const std::string& kind) {
  std::vector<std::pair<Row, double>> errors;
  for (Row& row : read_csv(source("tests/data/gemmini_" + kind + ".csv"))) {
    const auto at = [&](const char* column) { return std::stol(row.at(column)); };
    const std::string work =
        kind == "gemm"
            ? gemm(at("m"), at("k"), at("n")) +
                  fmt::format("mapping: {{layers: {{g: {{tile: {{m: {}, k: {}, n: {}}}}}}}}}",
                              at("tile_m"), at("tile_k"), at("tile_n"))
            : fmt::format(
                  "workload: [{{name: g, type: conv, input: {{height: {0}, width: {0}, channels: "
                  "{1}}}, filters: {2}, kernel: {3}, stride: {4}, padding: {5}}}]\n"
                  "mapping: {{layers: {{g: {{tile: {{m: [1, {6}, {7}], k: [{8}, {3}, {3}], n: "
                  "{9}}}}}}}}}",
                  at("in_h"), at("in_c"), at("out_c"), at("kernel_h"), at("stride"), at("pad"),
                  at("tile_out_h"), at("tile_out_w"), at("tile_in_c"), at("tile_out_c"));
    const Count cycles = run_yaml("array: {size: 8x8}\ndram: ideal\nscratchpad: unbounded\n" + work)
                             .total.counters.cycles[Cause::array];
    row["ours"] = std::to_string(cycles);
    errors.emplace_back(row,
                        static_cast<double>(cycles) / static_cast<double>(at("rtl_cycles")) - 1);
  }
  return errors;
}

// The RTL runs the first layer on 3 of its 8 rows, which im2col does not.
double mean_error(const std::vector<std::pair<Row, double>>& errors) {
  double sum = 0;
  double count = 0;
  for (const auto& [row, error] : errors) {
    if (row.at("name") == "resnet18_conv1") continue;
    sum += std::abs(error);
    ++count;
  }
  return sum / count;
}

std::string gemmini(const std::string& kind) {
  const auto errors = gemmini_errors(kind);
  std::string table = "| layer | systolab | RTL | difference |\n|---|--:|--:|--:|\n";
  for (const auto& [row, error] : errors)
    table += fmt::format("| {} | {} | {} | {:+.1f}% |\n", row.at("name"), row.at("ours"),
                         row.at("rtl_cycles"), 100 * error);
  return table + fmt::format("| mean size{} | | | {:.1f}% |\n",
                             kind == "conv" ? ", without the first" : "", 100 * mean_error(errors));
}

std::string dram() {
  const DramErrors errors = compare_with_dramsim3();
  std::string table = "| error in | median | rows within 15% | worst |\n|---|--:|--:|---|\n";
  for (const std::vector<double>* list : {&errors.clocks, &errors.energy}) {
    const auto worst = std::ranges::max_element(*list);
    table += fmt::format("| {} | {:.1f}% | {} of {} | {:.0f}%, {} |\n",
                         list == &errors.clocks ? "clocks" : "energy", 100 * median(*list),
                         std::ranges::count_if(*list, [](double error) { return error <= 0.15; }),
                         list->size(), 100 * *worst, errors.names[worst - list->begin()]);
  }
  return table;
}

// All of a device's energy for each bit, in a run that streams weights at its peak.
double pj_per_bit(const std::string& device) {
  const Figures total = run_yaml(gemm(1, 4096, 8192), {"array=128x128", "dram=" + device}).total;
  return total.energy.by_component[Component::dram] / 8 / static_cast<double>(total.dram_bytes());
}

std::string dram_energy() {
  const std::array<std::pair<std::string, std::string>, 4> published{
      {{"ddr3_1600", "20 (Horowitz) | 70 (Accelergy)"},
       {"ddr4_3200", "20 (Horowitz) | 16.5 to 21 (Lee)"},
       {"lpddr4_2400", "8 (Accelergy) | about 12 (Lee)"},
       {"hbm2", "3.9 (O'Connor) | 3.9 to 7.0 (Jouppi)"}}};
  std::string table =
      "| device | I/O alone | all in | published | published |\n|---|--:|--:|---|---|\n";
  for (const auto& [device, totals] : published)
    table += fmt::format("| `{}` | {:.1f} | {:.1f} | {} |\n", device,
                         settings_of("dram: " + device).resolve().machine.dram.device.io_pj_per_bit,
                         pj_per_bit(device), totals);
  return table;
}

std::string onnx_nodes() {
  const std::optional<NodeTests> tests = run_node_tests();
  if (!tests || tests->total() != 1049) return "";  // the page is for the tests of ONNX 1.12
  return fmt::format(
      "| tests | outcome |\n|--:|---|\n| {} | pass |\n| {} | differ |\n| {} | are "
      "refused: they use a known operator in a way that [onnx.md](onnx.md) excludes |\n"
      "| {} | use an operator that is not known |\n| {} | have nothing for the machine: only "
      "constants, empty tensors, strings or sequences |\n",
      tests->passed, tests->failed.size(), tests->refused.size(), tests->unknown_operators,
      tests->without_values);
}

}  // namespace

std::string validation_table(const std::string& name) {
  if (name.starts_with("gemmini ")) return gemmini(name.substr(name.find(' ') + 1));
  return std::map<std::string, std::string (*)()>{{"chips", chips},
                                                  {"cores", cores},
                                                  {"energy ratios", energy_ratios},
                                                  {"dram", dram},
                                                  {"dram energy", dram_energy},
                                                  {"onnx nodes", onnx_nodes}}
      .at(name)();
}

TEST_CASE("array cycles are near those of Gemmini's RTL") {
  CHECK(mean_error(gemmini_errors("gemm")) <= 0.05);
  CHECK(mean_error(gemmini_errors("conv")) <= 0.10);
}

TEST_CASE("a DRAM's energy for each bit is within the published totals") {
  CHECK(pj_per_bit("hbm2") == Approx(4.5).margin(1));
  CHECK(pj_per_bit("ddr4_3200") == Approx(17).margin(5));
}

TEST_CASE("the DRAM's standby is shown apart") {
  const Scratch scratch;
  const auto total =
      scratch.shell("systolab run --workload kws --array 8x8 --json").json()["total"];
  // 8 chips at 1.2 V draw 37 mA with their rows closed and 52 mA with one open, and refresh adds 9.
  const double watts =
      total["dram"]["standby_pj"].get<double>() / 1e12 / total["seconds"].get<double>();
  CHECK(watts >= 8 * 1.2 * 0.037);
  CHECK(watts <= 8 * 1.2 * (0.052 + 0.009));
  CHECK_THAT(scratch.shell("systolab run --workload kws").out, Contains("standby and refresh"));
}

}  // namespace systolab::test
