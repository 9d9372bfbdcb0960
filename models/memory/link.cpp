#include "models/memory/link.h"

namespace systolab {

Link::Link(const sc_core::sc_module_name& name, Clock clock, const LinkConfig& config)
    : sc_module(name), clock_(clock), config_(config) {
  SC_METHOD(deliver);
  sensitive << arrivals_.get_event();
  dont_initialize();
}

void Link::issue(const Send& send, Counters& counters) {
  counters.link_bytes += send.bytes;
  const double arrival = static_cast<double>(clock_.now() + config_.latency_cycles) +
                         static_cast<double>(send.bytes) / config_.bytes_per_cycle;
  arrivals_.notify(send, clock_.until_exact(arrival));
}

void Link::deliver() {
  while (arrivals_.get_next_transaction() != nullptr) controller->reach(Milestone::send_done);
}

}  // namespace systolab
