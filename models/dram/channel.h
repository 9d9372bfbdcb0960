// One DRAM channel and its controller, timed a row visit at a time (docs/dram.md).
#pragma once

#include <span>
#include <vector>

#include "models/spec/counters.h"
#include "models/spec/dram_config.h"

namespace systolab {

// Bursts to the same row of one bank, or of several banks that take turns.
struct RowVisit {
  struct Share {
    Count bank;  // group * banks_per_group + the bank in its group
    Count bursts;
  };
  Count row = 0;
  bool write = false;
  std::span<const Share> shares;
};

// A visit ends when the slowest of its resources lets it: its banks, their groups or the data bus.
// Each resource keeps the time until which it is booked, so nothing steps by clocks or bursts.
//
// Those times count working clocks: the DRAM's clocks, less those in which the channel refreshes.
class Channel {
 public:
  explicit Channel(const DramDevice& device);

  // Gives the clock at which the visit's last burst has ended.
  Count serve(const RowVisit& visit, Count arrival, DramCounters& counters);
  // The clock at which the last burst so far has ended.
  Count busy_until() const { return busy_until_; }
  DramStandby standby_until(Count clock) const;

 private:
  static constexpr Count never = -(Count{1} << 40);

  // A burst in a bank's queue.
  struct Queued {
    Count time = never;  // of its column command
    Count row = -1;
    bool write = false;
    Count precharge = never;  // the earliest, after it
  };
  struct Bank {
    Count group = 0;
    Count interval = -1;        // in which its row was open; a refresh closes it
    std::vector<Queued> queue;  // the latest bursts, in the order of their service
  };
  struct Group {
    Count column = 0, activate = 0;  // the next free slots
    Count readable = never;          // tWTR_L after its last write
  };
  // Bursts that wait in the request queue for room in a bank's.
  struct Waiting {
    Count until;  // the last of them; the others leave evenly before it
    Count bursts;
    double pace;
    bool operator<(const Waiting& other) const { return until > other.until; }
  };

  // Refresh intervals, and the two time scales.
  Count interval_of(Count time) const;
  Count start_of(Count interval) const;
  Count clock_of(Count time) const { return time + interval_of(time) * refresh_stall_; }
  Count time_of(Count clock) const;

  Count admit(Count arrival);
  void turn_around(bool write);
  Count book_columns(Count& next_free, Count from, Count bursts, Count spacing) const;
  Count activate(Bank& bank, Count from, Count interval, DramCounters& counters);
  bool overtake(Bank& bank, const RowVisit& visit, Count& end);
  Count schedule(const RowVisit& visit, Count bursts, DramCounters& counters);
  void note_open_row(Count time, Count interval);
  void wait_in_queue(Count until, Count bursts, double pace);
  Count recovery(bool write) const;

  const DramDevice& device_;
  const Count bus_spacing_, group_spacing_;  // between column commands
  const Count refresh_stall_;
  std::vector<Bank> banks_;
  std::vector<Group> groups_;
  std::vector<Count> activated_;  // by share of the visit being served

  std::vector<Waiting> waiting_;  // a heap, earliest first
  Count waiting_bursts_ = 0;
  Count admitted_ = never;

  Count bus_free_ = 0;
  bool writing_ = false;
  Count turned_ = 0;  // when the bus could first go in its present direction
  Count last_column_ = never;
  std::array<Count, 4> activates_{never, never, never, never};  // the latest, oldest first
  Count busy_until_ = 0;

  // For the background current: rows stay open from an interval's first activate to its refresh.
  Count open_interval_ = -1, open_since_ = 0, open_banks_ = 0, open_clocks_ = 0;
};

}  // namespace systolab
