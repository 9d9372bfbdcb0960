// Where in the DRAM each burst lies.
#pragma once

#include <vector>

#include "models/spec/dram_config.h"

namespace systolab {

struct DramLocation {
  Count channel = 0;
  Count bank = 0;  // group * banks_per_group + the bank in its group
  Count row = 0;
};

// Consecutive bursts take turns among `lanes()` banks and channels, and stay in one row of each for
// a whole stripe. Burst b is in stripe b / stripe_bursts() and lane b % lanes().
class AddressMap {
 public:
  explicit AddressMap(const DramConfig& config);

  Count lanes() const { return std::ssize(lanes_); }
  Count stripe_bursts() const { return stripe_bursts_; }

  // A burst's location is the sum of these two.
  DramLocation of_stripe(Count stripe) const { return decode(stripe * stripe_bursts_); }
  const DramLocation& of_lane(Count lane) const { return lanes_[lane]; }

  DramLocation decode(Count burst) const;

 private:
  AddressMapping order_;
  EnumArray<AddressField, Count, 5> sizes_;
  std::vector<DramLocation> lanes_;
  Count stripe_bursts_ = 1;
};

}  // namespace systolab
