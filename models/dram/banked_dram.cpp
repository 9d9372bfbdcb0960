#include "models/dram/banked_dram.h"

#include <numeric>
#include <utility>

namespace systolab {

BankedDram::BankedDram(const DramConfig& config)
    : burst_bits_(config.device.burst_bytes * 8),
      map_(config),
      channels_(config.channels, Channel(config.device)),
      lane_steps_(map_.lanes() + 1),
      shares_(config.channels) {}

Count BankedDram::transfer(const Runs& runs, bool write, Count arrival, DramCounters& counters) {
  write_ = write;
  arrival_ = end_ = arrival;
  counters_ = &counters;
  last_burst_ = stripe_ = -1;

  // Runs with gaps of less than a burst between them touch every burst of their span.
  std::span<const Stride> dims(runs.dims.data(), runs.dims.size());
  Count length = runs.length;
  while (!dims.empty() && dims.back().step >= length && dims.back().step - length < burst_bits_) {
    length += (dims.back().count - 1) * dims.back().step;
    dims = dims.first(dims.size() - 1);
  }
  if (dims.empty()) {
    add_run(runs.first, length);
  } else {
    for_each_offset(dims.first(dims.size() - 1), runs.first,
                    [&](Count start) { add_runs(start, length, dims.back()); });
  }
  enter_stripe(-1);
  return end_;
}

// Evenly spaced runs fall on the same lanes again after a period, so within a stripe only one
// period of them is looked at.
void BankedDram::add_runs(Count start, Count length, const Stride& stride) {
  const Count turn_bits = map_.lanes() * burst_bits_;
  const Count period = turn_bits / std::gcd(stride.step, turn_bits);
  for (Count done = 0; done < stride.count;) {
    add_run(start + done++ * stride.step, length);
    if (stride.step < length) continue;
    const Count next = start + done * stride.step;
    const Count room = (stripe_ + 1) * map_.stripe_bursts() * burst_bits_ - next - length;
    if (room < 0) continue;
    const Count within = std::min(stride.count - done, room / stride.step + 1);
    for (Count i = 0; i < std::min(within, period); ++i) {
      const Count bit = next + i * stride.step;
      const Count first = bit / burst_bits_;
      add_bursts(first, (bit + length - 1) / burst_bits_ - first + 1, ceil_div(within - i, period));
    }
    done += within;
    last_burst_ = (start + (done - 1) * stride.step + length - 1) / burst_bits_;
  }
}

void BankedDram::add_run(Count start, Count length) {
  Count first = start / burst_bits_;
  if (first == last_burst_) ++first;  // shared with the run before
  last_burst_ = (start + length - 1) / burst_bits_;
  while (first <= last_burst_) {
    enter_stripe(first / map_.stripe_bursts());
    const Count end = std::min(last_burst_ + 1, (stripe_ + 1) * map_.stripe_bursts());
    add_bursts(first, end - first, 1);
    first = end;
  }
}

void BankedDram::add_bursts(Count first, Count count, Count times) {
  const Count lanes = map_.lanes();
  const Count begin = first % lanes;
  Count end = begin + count % lanes;
  all_lanes_ += count / lanes * times;
  if (end > lanes) {  // the odd bursts wrap around: every lane has one, but for those between
    end -= lanes;
    all_lanes_ += times;
  }
  lane_steps_[begin] += times;
  lane_steps_[end] -= times;
}

void BankedDram::enter_stripe(Count stripe) {
  if (stripe == stripe_) return;
  if (stripe_ >= 0) visit_stripe();
  stripe_ = stripe;
}

void BankedDram::visit_stripe() {
  const DramLocation base = map_.of_stripe(stripe_);
  Count bursts = std::exchange(all_lanes_, 0);
  for (Count lane = 0; lane < map_.lanes(); ++lane) {
    bursts += std::exchange(lane_steps_[lane], 0);
    const DramLocation& at = map_.of_lane(lane);
    if (bursts > 0) shares_[base.channel + at.channel].push_back({base.bank + at.bank, bursts});
  }
  for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
    auto& shares = shares_[channel];
    if (shares.empty()) continue;
    end_ =
        std::max(end_, channels_[channel].serve({base.row, write_, shares}, arrival_, *counters_));
    shares.clear();
  }
}

DramStandby BankedDram::standby_until(Count clock) const {
  DramStandby total;
  for (const Channel& channel : channels_) {
    const DramStandby standby = channel.standby_until(clock);
    total.clocks += standby.clocks;
    total.open_clocks += standby.open_clocks;
    total.refreshes += standby.refreshes;
  }
  return total;
}

void for_each_burst(const Runs& runs, Count burst_bytes, const std::function<void(Count)>& visit) {
  const Count burst_bits = burst_bytes * 8;
  Count last = -1;
  for_each_offset({runs.dims.data(), runs.dims.size()}, runs.first, [&](Count start) {
    Count burst = start / burst_bits;
    if (burst == last) ++burst;
    last = (start + runs.length - 1) / burst_bits;
    for (; burst <= last; ++burst) visit(burst * burst_bytes);
  });
}

}  // namespace systolab
