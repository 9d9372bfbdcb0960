// The bank-level DRAM: it cuts transfers into row visits, and hands those to their channels.
#pragma once

#include <functional>

#include "models/dram/address_map.h"
#include "models/dram/channel.h"
#include "models/spec/strided.h"

namespace systolab {

class BankedDram {
 public:
  explicit BankedDram(const DramConfig& config);

  // Gives the DRAM clock at which the transfer's last burst has ended.
  Count transfer(const Runs& runs, bool write, Count arrival, DramCounters& counters);

  const AddressMap& map() const { return map_; }
  const Channel& channel(Count index) const { return channels_[index]; }
  DramStandby standby_until(Count clock) const;

 private:
  void add_runs(Count start, Count length, const Stride& stride);
  void add_run(Count start, Count length);
  void add_bursts(Count first, Count count, Count times);
  void enter_stripe(Count stripe);
  void visit_stripe();

  const Count burst_bits_;
  AddressMap map_;
  std::vector<Channel> channels_;

  // The transfer being served.
  bool write_ = false;
  Count arrival_ = 0, end_ = 0, last_burst_ = 0, stripe_ = 0;
  DramCounters* counters_ = nullptr;
  Count all_lanes_ = 0;            // bursts of the stripe that every lane has
  std::vector<Count> lane_steps_;  // and how many more a lane has than the one before it
  std::vector<std::vector<RowVisit::Share>> shares_;  // by channel
};

// Calls `visit` with the address of every burst that BankedDram::transfer() would make.
void for_each_burst(const Runs& runs, Count burst_bytes, const std::function<void(Count)>& visit);

}  // namespace systolab
