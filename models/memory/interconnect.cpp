#include "models/memory/interconnect.h"

#include "models/memory/sideband_extension.h"

namespace systolab {

using sc_core::sc_time;
using sc_core::SC_ZERO_TIME;

namespace {

bool is_atomic(const tlm::tlm_generic_payload& payload) {
  const auto* sideband = payload.get_extension<SidebandExtension>();
  return sideband != nullptr && sideband->is_atomic;
}

}  // namespace

Interconnect::Interconnect(const sc_core::sc_module_name& name, Clock clock, Count core_count,
                           double bytes_per_cycle)
    : sc_module(name), clock_(clock), bytes_per_cycle_(bytes_per_cycle), waiting_(core_count) {
  for (Count core = 0; core < core_count; ++core) ports_.emplace_back(*this, core);
  dram.register_nb_transport_bw(this, &Interconnect::from_dram);
  SC_METHOD(arbitrate);
  sensitive << wake_;
  dont_initialize();
}

tlm::tlm_sync_enum Interconnect::from_core(Count core, tlm::tlm_generic_payload& payload,
                                           tlm::tlm_phase& phase, sc_time& delay) {
  if (phase != tlm::BEGIN_REQ) return tlm::TLM_COMPLETED;
  waiting_[core] = &payload;
  if (requesting_ == nullptr) wake_.notify(std::max(delay, clock_.until_exact(free_at_)));
  return tlm::TLM_ACCEPTED;
}

void Interconnect::arbitrate() {
  // The bus is granted only when nothing else is left to happen at this time. Which core wins then
  // does not depend on the order in which the kernel ran them.
  if (sc_core::sc_pending_activity_at_current_time()) return wake_.notify(SC_ZERO_TIME);
  if (requesting_ != nullptr || (locked_by_ && waiting_[*locked_by_] == nullptr)) return;
  if (sc_core::sc_time_stamp() < next_request_)
    return wake_.notify(next_request_ - sc_core::sc_time_stamp());
  const Count count = std::ssize(waiting_);
  Count core = locked_by_.value_or(next_core_);
  while (waiting_[core] == nullptr) {
    if ((core = (core + 1) % count) == next_core_) return;
  }
  next_core_ = (core + 1) % count;
  tlm::tlm_generic_payload& payload = *(requesting_ = std::exchange(waiting_[core], nullptr));

  if (is_atomic(payload)) locked_by_ = core;
  const auto* tile = payload.get_extension<StridedExtension>();
  const Count bytes = tile == nullptr          ? payload.get_data_length()
                      : tile->packed_bytes > 0 ? tile->packed_bytes
                                               : tile->runs.bytes();
  free_at_ = std::max(free_at_, clock_.exact_cycle_after(SC_ZERO_TIME)) +
             static_cast<double>(bytes) / bytes_per_cycle_;
  routes_[&payload] = {core, free_at_};

  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_time delay;
  const tlm::tlm_sync_enum status = dram->nb_transport_fw(payload, phase, delay);
  if (status == tlm::TLM_ACCEPTED) return;
  if (status == tlm::TLM_UPDATED && phase == tlm::BEGIN_RESP) {
    tlm::tlm_phase end = tlm::END_RESP;
    dram->nb_transport_fw(payload, end, delay);
  }
  pass_back(payload, status == tlm::TLM_COMPLETED ? tlm::tlm_phase(tlm::BEGIN_RESP) : phase, delay);
}

tlm::tlm_sync_enum Interconnect::from_dram(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                           sc_time& delay) {
  pass_back(payload, phase, delay);
  return phase == tlm::BEGIN_RESP ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
}

// A tile flows through the bus and the DRAM at once, and is done when the slower of them is.
void Interconnect::pass_back(tlm::tlm_generic_payload& payload, tlm::tlm_phase phase,
                             sc_time delay) {
  const Route route = routes_.at(&payload);
  const sc_time crossed = std::max(delay, clock_.until_exact(route.crossed));
  const bool unlocks = phase == tlm::BEGIN_RESP && payload.is_write() && is_atomic(payload);
  if (&payload == requesting_ || unlocks) {
    if (&payload == requesting_) requesting_ = nullptr;
    if (unlocks) locked_by_.reset();
    next_request_ = std::max(next_request_, sc_core::sc_time_stamp() + delay);
    wake_.notify(crossed);
  }
  ports_[route.core].socket->nb_transport_bw(payload, phase,
                                             phase == tlm::BEGIN_RESP ? (delay = crossed) : delay);
}

}  // namespace systolab
