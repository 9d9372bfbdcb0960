// The way into the bank-level DRAM for single bursts, as an address trace has them.
#pragma once

#include "models/dram/banked_dram.h"

namespace systolab {

// Reads go straight to their channel. Writes wait in its write queue and go as a batch, which saves
// turning the bus around for each; a DMA transfer is such a batch already.
class RequestPort {
 public:
  explicit RequestPort(const DramConfig& config)
      : config_(config), dram_(config_), writes_(config.channels) {}

  void offer(Count address, bool write, Count earliest_clock);

  struct Totals {
    Count clocks = 0;  // to the end of the last burst
    DramCounters counters;
    DramStandby standby;
  };
  // Serves the writes that still wait.
  Totals finish();

 private:
  struct WriteQueue {
    std::vector<Count> addresses;
    Count latest_arrival = 0;
  };

  void serve(Count address, bool write, Count arrival);
  void drain(WriteQueue& queue);

  const DramConfig config_;
  BankedDram dram_;
  std::vector<WriteQueue> writes_;  // by channel
  Count arrival_ = -1;
  DramCounters counters_;
};

}  // namespace systolab
