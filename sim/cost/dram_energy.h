// The energy of a DRAM device's commands, from its IDD currents. Its I/O is not in these.
#pragma once

#include "models/spec/counters.h"
#include "models/spec/dram_config.h"

namespace systolab {

// In pJ, for the whole rank.
struct DramEnergy {
  explicit DramEnergy(const DramDevice& device) {
    const double per_ma_clock = device.VDD_v * static_cast<double>(device.chips) * device.tCK_ns;
    const auto over = [&](double current_ma, Count clocks) {
      return per_ma_clock * current_ma * static_cast<double>(clocks);
    };
    open_clock = over(device.IDD3N_ma, 1);
    closed_clock = over(device.IDD2N_ma, 1);
    activate = over(device.IDD0_ma, device.tRC()) - over(device.IDD3N_ma, device.tRAS) -
               over(device.IDD2N_ma, device.tRP);
    read_burst = over(device.IDD4R_ma - device.IDD3N_ma, device.burst_clocks);
    write_burst = over(device.IDD4W_ma - device.IDD3N_ma, device.burst_clocks);
    refresh = over(device.IDD5AB_ma - device.IDD3N_ma, device.tRFC);
  }

  double of(const DramCounters& counters) const {
    return activate * static_cast<double>(counters.activates) +
           read_burst * static_cast<double>(counters.read_bursts) +
           write_burst * static_cast<double>(counters.write_bursts);
  }
  double of(const DramStandby& standby) const {
    return refresh * static_cast<double>(standby.refreshes) +
           open_clock * static_cast<double>(standby.open_clocks) +
           closed_clock * static_cast<double>(standby.clocks - standby.open_clocks);
  }

  double activate, read_burst, write_burst, refresh, open_clock, closed_clock;
};

}  // namespace systolab
