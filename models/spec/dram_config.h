// The parameters of the DRAM.
#pragma once

#include <algorithm>
#include <limits>

#include "models/spec/count.h"

namespace systolab {

enum class AddressField : std::uint8_t { row, bank, group, column, channel };
using AddressMapping = std::array<AddressField, 5>;  // from the high bits to the low

// One channel of one rank. Timings are in DRAM clocks and carry their JEDEC names.
struct DramDevice {
  Count bank_groups = 1, banks_per_group = 1, rows = 1, row_bytes = 1;
  Count burst_bytes = 1, burst_clocks = 1;
  double tCK_ns = 1;
  Count CL = 0, CWL = 0, tRCD = 0, tRP = 0, tRAS = 0, tRTP = 0, tWR = 0;
  Count tCCD_S = 0, tCCD_L = 0, tRRD_S = 0, tRRD_L = 0, tWTR_S = 0, tWTR_L = 0;
  Count tFAW = 0, tRTRS = 0, tRFC = 0, tREFI = 0;
  Count request_queue = 1, bank_queue = 1;  // of the controller, in bursts
  Count chips = 1;                          // in the rank; the currents are one chip's
  double VDD_v = 0, IDD0_ma = 0, IDD2N_ma = 0, IDD3N_ma = 0;
  double IDD4R_ma = 0, IDD4W_ma = 0, IDD5AB_ma = 0;
  double io_pj_per_bit = 0;

  Count banks() const { return bank_groups * banks_per_group; }
  Count capacity_bytes() const { return banks() * rows * row_bytes; }
  Count tRC() const { return tRAS + tRP; }
};

enum class DramKind : std::uint8_t { ideal, fixed, banked };

struct DramConfig {
  DramKind kind = DramKind::ideal;
  Count channels = 1;
  double bytes_per_cycle = 1;  // fixed: of each channel
  Count latency_cycles = 0;    // fixed
  DramDevice device;           // banked
  AddressMapping address_mapping{};

  double cycles_per_clock(double clock_mhz) const { return device.tCK_ns * clock_mhz / 1000; }

  double peak_bytes_per_cycle(double clock_mhz) const {
    if (kind == DramKind::ideal) return std::numeric_limits<double>::infinity();
    if (kind == DramKind::fixed) return bytes_per_cycle * static_cast<double>(channels);
    return static_cast<double>(channels * device.burst_bytes) /
           (static_cast<double>(device.burst_clocks) * cycles_per_clock(clock_mhz));
  }
};

}  // namespace systolab
