#include "sim/run/dram_trace.h"

#include <fmt/compile.h>

#include <boost/algorithm/string/predicate.hpp>
#include <charconv>

#include "models/dram/request_port.h"
#include "sim/cost/dram_energy.h"

namespace systolab {
namespace {

constexpr Count latest_clock = Count{1} << 50;

std::string_view take_field(std::string_view& line) {
  constexpr std::string_view separators = " \t\r,;";
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(separators)));
  const std::string_view field = line.substr(0, line.find_first_of(separators));
  line.remove_prefix(field.size());
  return field;
}

std::optional<Count> whole_number(std::string_view text, int base) {
  Count value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc{} && end == text.end() && value >= 0 ? std::optional(value)
                                                                 : std::nullopt;
}

}  // namespace

void require_dram_device(const Experiment& experiment, std::string_view purpose) {
  if (experiment.machine.dram.kind == DramKind::banked) return;
  experiment.value_of("dram.device")
      .fail("`{}` has no banks or bursts, which {} needs; use a device such as `ddr4_3200`",
            experiment.dram_device, purpose);
}

Replay replay_trace(std::istream& trace, const std::string& name, const Experiment& experiment) {
  require_dram_device(experiment, "an address trace");
  const DramConfig& config = experiment.machine.dram;
  RequestPort port(config);
  Replay replay;
  std::array<char, 1024> buffer{};
  for (Count number = 1; trace.getline(buffer.data(), buffer.size()) || !trace.eof(); ++number) {
    const auto fail = [&](const std::string& problem) {
      throw InputError("{}:{}: {}; a line is `0xADDRESS READ|WRITE EARLIEST_CLOCK`", name, number,
                       problem);
    };
    if (!trace) fail("this line is too long");
    std::string_view line(buffer.data(), trace.gcount() - (trace.eof() ? 0 : 1));
    if (number == 1 && line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (line.find('\0') != line.npos) fail("this is not UTF-8 text");
    line = line.substr(0, line.find('#'));
    const std::string_view address_text = take_field(line);
    if (address_text.empty()) continue;
    const std::string_view command = take_field(line);
    const std::string_view clock_text = take_field(line);

    const std::optional<Count> address = boost::istarts_with(address_text, "0x")
                                             ? whole_number(address_text.substr(2), 16)
                                             : std::nullopt;
    const std::optional<Count> clock = whole_number(clock_text, 10);
    const bool write =
        command == "WRITE" || (command != "READ" && boost::iequals(command, "WRITE"));
    if (!address)
      fail(fmt::format("`{}` is not a hexadecimal address that starts with 0x", address_text));
    if (!write && command != "READ" && !boost::iequals(command, "READ"))
      fail(fmt::format("`{}` is neither READ nor WRITE", command));
    if (!clock || *clock > latest_clock)
      fail(fmt::format("`{}` is not a clock from 0 to 2^50", clock_text));
    if (!take_field(line).empty()) fail("there is more after the clock");
    if (const Count channels = *address / config.device.capacity_bytes() + 1;
        channels > config.channels) {
      throw InputError(
          "{}:{}: {} is past the end of the DRAM; {} channels would hold it, so set dram.channels",
          name, number, address_text, channels);
    }
    port.offer(*address, write, *clock);
    ++replay.requests;
  }
  if (replay.requests == 0)
    throw InputError("{}: there are no requests; a line is `0xADDRESS READ|WRITE EARLIEST_CLOCK`",
                     name);

  const RequestPort::Totals totals = port.finish();
  const DramEnergy energy(config.device);
  return {replay.requests, totals.clocks, totals.counters, totals.standby.refreshes,
          energy.of(totals.counters) + energy.of(totals.standby)};
}

void write_trace_line(std::ostream& trace, Count address, bool write, Count clock) {
  std::array<char, 64> line{};
  const char* end = fmt::format_to(line.data(), FMT_COMPILE("0x{:X} {} {}\n"), address,
                                   write ? "WRITE" : "READ", clock);
  trace.write(line.data(), end - line.data());
}

}  // namespace systolab
