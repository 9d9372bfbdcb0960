#include "tests/support/dram_patterns.h"

#include <sstream>

namespace systolab::test {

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

DramErrors compare_with_dramsim3() {
  DramErrors errors;
  for (const Row& row : read_csv(source("tests/data/dramsim3.csv"))) {
    const std::string mapping =
        row.at("device") == "hbm2" ? "row-group-bank-column" : "row-bank-group-column";
    const Replay ours =
        replay(trace_of(patterns().at(row.at("pattern")), std::stol(row.at("requests"))),
               {"dram.device=" + row.at("device"), "dram.address_mapping=" + mapping});
    errors.names.push_back(row.at("device") + " " + row.at("pattern"));
    errors.clocks.push_back(
        std::abs(static_cast<double>(ours.clocks) / std::stod(row.at("clocks")) - 1));
    errors.energy.push_back(std::abs(ours.energy_pj / std::stod(row.at("energy_pj")) - 1));
  }
  return errors;
}

}  // namespace systolab::test
