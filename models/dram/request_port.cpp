#include "models/dram/request_port.h"

namespace systolab {

void RequestPort::offer(Count address, bool write, Count earliest_clock) {
  const DramDevice& device = config_.device;
  arrival_ = std::max(arrival_, earliest_clock);
  const Count channel = dram_.map().decode(address / device.burst_bytes).channel;
  WriteQueue& queue = writes_[channel];

  // Writes go when their queue is full, or when there are enough of them and the channel is idle.
  const bool idle = dram_.channel(channel).busy_until() < arrival_;
  if (idle && std::ssize(queue.addresses) > device.bank_queue) drain(queue);
  if (!write) return serve(address, false, arrival_);
  queue.addresses.push_back(address);
  queue.latest_arrival = arrival_;
  if (std::ssize(queue.addresses) >= device.request_queue) drain(queue);
}

void RequestPort::serve(Count address, bool write, Count arrival) {
  dram_.transfer(Runs(Strided::dense(address, Precision::int8, 1)), write, arrival, counters_);
}

void RequestPort::drain(WriteQueue& queue) {
  for (const Count address : queue.addresses) serve(address, true, queue.latest_arrival);
  queue.addresses.clear();
}

RequestPort::Totals RequestPort::finish() {
  Count clocks = 0;
  for (Count channel = 0; channel < config_.channels; ++channel) {
    drain(writes_[channel]);
    clocks = std::max(clocks, dram_.channel(channel).busy_until());
  }
  return {clocks, counters_, dram_.standby_until(clocks)};
}

}  // namespace systolab
