#include "models/dram/address_map.h"

namespace systolab {

AddressMap::AddressMap(const DramConfig& config) : order_(config.address_mapping) {
  const DramDevice& device = config.device;
  sizes_[AddressField::row] = device.rows;
  sizes_[AddressField::bank] = device.banks_per_group;
  sizes_[AddressField::group] = device.bank_groups;
  sizes_[AddressField::column] = device.row_bytes / device.burst_bytes;
  sizes_[AddressField::channel] = config.channels;

  Count lanes = 1;
  auto field = order_.rbegin();
  for (; *field != AddressField::column && *field != AddressField::row; ++field) {
    lanes *= sizes_[*field];
  }
  stripe_bursts_ = *field == AddressField::column ? lanes * sizes_[*field] : lanes;
  for (Count lane = 0; lane < lanes; ++lane) lanes_.push_back(decode(lane));
}

// Division, not bit fields, so that the number of channels need not be a power of two.
DramLocation AddressMap::decode(Count burst) const {
  EnumArray<AddressField, Count, 5> at;
  for (auto field = order_.rbegin(); field != order_.rend(); ++field) {
    at[*field] = burst % sizes_[*field];
    burst /= sizes_[*field];
  }
  return {at[AddressField::channel],
          at[AddressField::group] * sizes_[AddressField::bank] + at[AddressField::bank],
          at[AddressField::row]};
}

}  // namespace systolab
