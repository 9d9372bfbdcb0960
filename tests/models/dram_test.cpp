#include <sstream>

#include "models/dram/banked_dram.h"
#include "sim/run/dram_trace.h"
#include "tests/support/support.h"

namespace systolab::test {
namespace {

struct Request {
  Count address;
  bool write = false;
};
using Pattern = std::function<Request(Count)>;

// The patterns that DRAMsim3 was given, as functions of the request's number.
std::map<std::string, Pattern> patterns() {
  std::map<std::string, Pattern> all{
      {"seq_write",
       [](Count i) {
         return Request{64 * i, true};
       }},
      {"tile_read",
       [](Count i) {
         return Request{64 * (i % 2) + 4096 * (i / 2 % 128) + 128 * (i / 256 % 32) +
                        524288 * (i / 8192)};
       }},
      {"tile_write",
       [](Count i) {
         return Request{
             64 * (i % 8) + 16384 * (i / 8 % 64) + 512 * (i / 512 % 32) + 1048576 * (i / 16384),
             true};
       }},
      {"two_reads", [](Count i) { return Request{16777216 * (i % 2) + 64 * (i / 2)}; }},
      {"read_write",
       [](Count i) {
         return Request{16777216 * (i % 2) + 64 * (i / 2), i % 2 == 1};
       }},
      {"gemm_three_streams",
       [](Count i) {
         if (i / 16 % 3 == 0)
           return Request{64 * (i % 4) + 2048 * (i / 48 % 32 * 4 + i % 16 / 4) +
                          256 * (i / 1536 % 8) + 262144 * (i / 12288)};
         return Request{(i / 16 % 3 == 1 ? 20000768 : 50003968) + 64 * (i / 48 * 16 + i % 16),
                        i / 16 % 3 == 2};
       }},
      {"bank_conflict", [](Count i) { return Request{131072 * (i % 4096) + 64 * (i / 4096)}; }},
      {"random_read", [state = std::uint32_t{1015568748}](Count) mutable {
         return Request{Count{64} * (std::exchange(state, 1664525 * state + 1013904223) / 1024)};
       }}};
  for (const auto& stride : std::map<std::string, Count>{{"seq_read", 64},
                                                         {"stride_256", 256},
                                                         {"stride_1k", 1024},
                                                         {"stride_4k", 4096},
                                                         {"stride_8256", 8256}}) {
    all[stride.first] = [step = stride.second](Count i) { return Request{step * i}; };
  }
  return all;
}

Replay replay(const std::string& trace, const Sets& sets) {
  std::istringstream in(trace);
  return replay_trace(in, "trace", settings_of("", sets).resolve());
}

std::string trace_of(const Pattern& pattern, Count requests) {
  std::ostringstream trace;
  for (Count i = 0; i < requests; ++i) {
    const Request request = pattern(i);
    write_trace_line(trace, request.address, request.write, 0);
  }
  return trace.str();
}

}  // namespace

TEST_CASE("the DRAM's clocks and energy are near DRAMsim3's") {
  std::vector<double> clocks;
  std::vector<double> energy;
  for (const Row& row : read_csv(source("tests/data/dramsim3.csv"))) {
    const std::string mapping =
        row.at("device") == "hbm2" ? "row-group-bank-column" : "row-bank-group-column";
    const Replay ours =
        replay(trace_of(patterns().at(row.at("pattern")), std::stol(row.at("requests"))),
               {"dram.device=" + row.at("device"), "dram.address_mapping=" + mapping});
    clocks.push_back(std::abs(static_cast<double>(ours.clocks) / std::stod(row.at("clocks")) - 1));
    energy.push_back(std::abs(ours.energy_pj / std::stod(row.at("energy_pj")) - 1));
  }
  REQUIRE(clocks.size() == 52);
  for (const std::vector<double>& errors : {clocks, energy}) {
    CHECK(median(errors) <= 0.03);
    CHECK(std::ranges::count_if(errors, [](double error) { return error > 0.15; }) <= 5);
  }
}

TEST_CASE("single requests take their JEDEC timings") {
  // DDR4-3200: tRCD = tRP = CL = 22, CWL = 16, tRAS = 52, tCCD_L = 8, and a burst is 4 clocks.
  const Sets plain{"dram.address_mapping=row-bank-group-column"};
  CHECK(replay("0x0 READ 0", plain).clocks == 22 + 22 + 4);
  CHECK(replay("0x0 WRITE 100", plain).clocks == 100 + 22 + 16 + 4);
  CHECK(replay("0x0 READ 0\n0x40 READ 0", plain).clocks == 22 + 8 + 22 + 4);
  CHECK(replay("0x0 READ 0\n0x2000 READ 0", plain).clocks == 22 + 4 + 22 + 4);
  CHECK(replay("0x0 READ 0\n0x20000 READ 0", plain).clocks == 52 + 22 + 22 + 22 + 4);
  CHECK(replay("0x0 READ 0\n0x40 READ 1000", plain).clocks == 1000 + 22 + 4);
  // The refresh at 12480 closes the row, and takes tRP + tRFC.
  const Replay refreshed = replay("0x0 READ 0\n0x40 READ 12500", plain);
  CHECK(refreshed.clocks == 12480 + 22 + 560 + 22 + 22 + 4);
  CHECK(refreshed.counters.activates == 2);
}

TEST_CASE("a plain stream reaches 90% of each device's peak") {
  const std::string device = GENERATE("ddr3_1600", "ddr4_3200", "lpddr4_2400", "hbm2");
  const Count channels = GENERATE(1, 3);
  const Sets sets{"dram.device=" + device, fmt::format("dram.channels={}", channels)};
  const DramConfig config = settings_of("", sets).resolve().machine.dram;
  constexpr Count bursts = 49152;
  const auto peak =
      static_cast<double>(bursts * config.device.burst_clocks) / static_cast<double>(channels);
  DramCounters counters;
  const auto whole = static_cast<double>(BankedDram(config).transfer(
      Runs(Strided::dense(0, Precision::int8, bursts * 64)), false, 0, counters));
  CHECK(peak / whole >= 0.9);
  CHECK(peak / whole <= 1);
  if (channels == 1)
    CHECK(static_cast<double>(replay(trace_of(patterns().at("seq_read"), bursts), sets).clocks) ==
          Approx(whole).epsilon(0.01));
}

TEST_CASE("a strided transfer has the bursts that a walk over it finds") {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    Random random(seed);
    const DramConfig config =
        settings_of("", {"dram.device=hbm2", fmt::format("dram.channels={}", random.between(1, 3)),
                         "dram.address_mapping=" +
                             random.one_of({"auto", "row-bank-group-column",
                                            "column-row-bank-group", "row-column-bank-group"})})
            .resolve()
            .machine.dram;
    Strided tile{random.between(0, 9999),
                 random.flip() ? Precision::int8 : Precision::int4,
                 0,
                 {{random.between(1, 300), 1}}};
    for (Count span = tile.dims[0].count, more = random.between(0, 2); more > 0; --more) {
      tile.dims.insert(tile.dims.begin(), {random.between(1, 40), span + random.between(0, 700)});
      span = tile.dims[0].count * tile.dims[0].step;
    }
    Count bursts = 0;
    for_each_burst(Runs(tile), 64, [&](Count) { ++bursts; });
    DramCounters counters;
    BankedDram(config).transfer(Runs(tile), false, 0, counters);
    CAPTURE(seed);
    REQUIRE(counters.read_bursts == bursts);
    REQUIRE(counters.row_hits + counters.activates == bursts);
  }
}

TEST_CASE("a run's own trace replays to about the same time") {
  const Experiment experiment = settings_of(gemm(8, 1024, 1024)).resolve();
  std::ostringstream trace;
  RunOptions options;
  options.probes.bursts = [&](Count address, bool write, Count clock) {
    write_trace_line(trace, address, write, clock);
  };
  const Figures total = run(experiment, options).total;
  const Replay again = replay(trace.str(), {});
  CHECK(again.counters.read_bursts == total.counters.dram.read_bursts);
  CHECK(again.counters.write_bursts == total.counters.dram.write_bursts);
  CHECK(static_cast<double>(again.clocks) * 0.63 == Approx(total.cycles()).epsilon(0.02));
}

TEST_CASE("traces are read as people save them, and faults are named by line") {
  CHECK(replay("\xEF\xBB\xBF"
               "0x0\tread\t0\r\n\r\n# comment\r\n0X40,Write,5\r\n",
               {})
            .clocks == replay("0x0 READ 0\n0x40 WRITE 5", {}).clocks);
  CHECK_THROWS_WITH(replay("0x0 READ 0\n0x40 RED 0", {}), Contains("trace:2: `RED` is neither"));
  CHECK_THROWS_WITH(replay("64 READ 0", {}),
                    Contains("trace:1: `64` is not a hexadecimal address"));
  CHECK_THROWS_WITH(replay("0x0 READ", {}), Contains("not a clock"));
  CHECK_THROWS_WITH(replay("0x400000000 READ 0", {}), Contains("3 channels would hold it"));
  CHECK_THROWS_WITH(replay("", {}), Contains("no requests"));
  CHECK_THROWS_WITH(replay("0x0 READ 0", {"dram=fixed"}), Contains("no banks"));
}

}  // namespace systolab::test
