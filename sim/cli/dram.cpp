#include <iostream>

#include "sim/cli/experiment_options.h"
#include "sim/input/files.h"
#include "sim/report/json.h"
#include "sim/report/text.h"

namespace systolab {
namespace {

void add_options(po::options_description& options) {
  add_set_option(options);
  options.add_options()("json", "print the result as JSON");
}

void execute(const Arguments& arguments) {
  const Experiment experiment = read_settings(arguments, {}).resolve();
  const std::string& name = arguments.positional[0];
  std::ifstream file = name == "-" ? std::ifstream() : open_file(name);
  const Replay replay = replay_trace(name == "-" ? std::cin : file, name, experiment);
  if (arguments.has("json")) return print(replay_json(replay, experiment));

  const DramConfig& dram = experiment.machine.dram;
  const auto requests = static_cast<double>(replay.requests);
  const double seconds = static_cast<double>(replay.clocks) * dram.device.tCK_ns / 1e9;
  const double busy = requests * static_cast<double>(dram.device.burst_clocks) /
                      static_cast<double>(replay.clocks * dram.channels);
  Table table("ll");
  table.add({"DRAM", fmt::format("{} x{}, mapped {}", experiment.dram_device, dram.channels,
                                 experiment.describe().at("dram").at("address_mapping").text)});
  table.add({"Requests", fmt::format("{} reads, {} writes", grouped(replay.counters.read_bursts),
                                     grouped(replay.counters.write_bursts))});
  table.add({"Clocks", fmt::format("{} ({})", grouped(replay.clocks), with_unit(seconds, "s"))});
  table.add(
      {"Bandwidth",
       fmt::format(
           "{}, {} of the peak",
           with_unit(requests * static_cast<double>(dram.device.burst_bytes) / seconds, "B/s"),
           percent(busy))});
  table.add({"Rows", fmt::format("{} hits ({}), {} activates, {} refreshes",
                                 grouped(replay.counters.row_hits),
                                 percent(static_cast<double>(replay.counters.row_hits) / requests),
                                 grouped(replay.counters.activates), grouped(replay.refreshes))});
  table.add({"Energy", with_unit(replay.energy_pj / 1e12, "J") + ", without I/O"});
  print(table.text());
}

}  // namespace

const Subcommand dram_command{
    "dram",
    "TRACE [OPTIONS]",
    "Replay lines of `0xADDRESS READ|WRITE EARLIEST_CLOCK` through the DRAM model.",
    "  systolab run --workload lenet5 --dram-trace lenet5.trace\n"
    "  systolab dram lenet5.trace --set dram.device=hbm2\n",
    1,
    1,
    add_options,
    execute};

}  // namespace systolab
