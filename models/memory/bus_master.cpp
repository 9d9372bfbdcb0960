#include "models/memory/bus_master.h"

#include <stdexcept>

namespace systolab {

using sc_core::sc_time;
using sc_core::SC_ZERO_TIME;

BusMaster::BusMaster(const sc_core::sc_module_name& name, std::function<void()> on_done)
    : sc_module(name), on_done_(std::move(on_done)) {
  socket.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
  SC_METHOD(resume);
  sensitive << request_ended_ << responses_.get_event();
  dont_initialize();
}

void BusMaster::send(BusRequest& request) {
  waiting_.push_back(&request);
  begin_requests();
}

void BusMaster::resume() {
  while (Transaction* transaction = responses_.get_next_transaction()) finish(*transaction);
  begin_requests();
}

void BusMaster::begin_requests() {
  while (requesting_ == nullptr && !waiting_.empty()) {
    if (sc_core::sc_time_stamp() < next_request_) {
      return request_ended_.notify(next_request_ - sc_core::sc_time_stamp());
    }
    Transaction& transaction = next_transaction(*waiting_.front());
    requesting_ = &transaction;
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_time delay;
    const tlm::tlm_sync_enum status = socket->nb_transport_fw(transaction, phase, delay);
    if (status == tlm::TLM_ACCEPTED) return;
    end_request(delay);
    if (status == tlm::TLM_UPDATED) {
      if (phase == tlm::END_REQ) continue;
      phase = tlm::END_RESP;
      socket->nb_transport_fw(transaction, phase, delay);
    }
    respond(transaction, delay);
  }
}

BusMaster::Transaction& BusMaster::next_transaction(BusRequest& request) {
  if (unused_.empty()) {
    pool_.push_back(std::make_unique<Transaction>(static_cast<tlm::tlm_mm_interface*>(this)));
    unused_.push_back(pool_.back().get());
  }
  Transaction& transaction = *unused_.back();
  unused_.pop_back();

  const Runs& runs = request.runs;
  const Count within_run = request.bits_sent % runs.length;
  const Count start = runs.start_of(request.bits_sent / runs.length) + within_run;
  transaction.request = &request;
  transaction.packed_bit = request.bits_sent;
  transaction.plain_bit = start % 8;
  transaction.bits =
      std::min(runs.length - within_run, plain_bytes * 8 - start % (plain_bytes * 8));
  if (request.write && request.data != nullptr) {
    copy_bits(request.data, transaction.packed_bit, transaction.plain.data(), transaction.plain_bit,
              transaction.bits);
  }

  transaction.tile.served = false;
  transaction.tile.counters = {};
  if (request.bits_sent == 0) {
    transaction.tile.runs = runs;
    transaction.tile.runs.first = transaction.plain_bit;
    transaction.tile.data = request.data;
    transaction.tile.packed_bytes = request.packed_bytes;
    transaction.set_extension(&transaction.tile);
  } else {
    transaction.clear_extension(&transaction.tile);
  }

  const auto length = static_cast<unsigned>(ceil_div(transaction.plain_bit + transaction.bits, 8));
  transaction.set_command(request.write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  transaction.set_address(start / 8);
  transaction.set_data_ptr(reinterpret_cast<unsigned char*>(transaction.plain.data()));
  transaction.set_data_length(length);
  transaction.set_streaming_width(length);
  transaction.set_dmi_allowed(false);
  transaction.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  transaction.acquire();
  ++request.in_flight;
  return transaction;
}

void BusMaster::end_request(const sc_time& delay) {
  const Transaction& transaction = *std::exchange(requesting_, nullptr);
  BusRequest& request = *transaction.request;
  const Count bits = request.runs.count() * request.runs.length;
  request.bits_sent = transaction.tile.served ? bits : request.bits_sent + transaction.bits;
  if (request.bits_sent == bits) waiting_.pop_front();
  next_request_ = sc_core::sc_time_stamp() + delay;
}

tlm::tlm_sync_enum BusMaster::nb_transport_bw(tlm::tlm_generic_payload& payload,
                                              tlm::tlm_phase& phase, sc_time& delay) {
  if (phase != tlm::END_REQ && phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
  if (&payload == requesting_) {  // a response ends the request phase too
    end_request(delay);
    request_ended_.notify(delay);
  }
  if (phase == tlm::END_REQ) return tlm::TLM_ACCEPTED;
  respond(static_cast<Transaction&>(payload), delay);
  return tlm::TLM_COMPLETED;
}

void BusMaster::respond(Transaction& transaction, const sc_time& delay) {
  if (delay == SC_ZERO_TIME) return finish(transaction);
  responses_.notify(transaction, delay);
}

void BusMaster::finish(Transaction& transaction) {
  if (transaction.is_response_error()) {
    throw std::runtime_error("the memory refused a transfer at address " +
                             std::to_string(transaction.get_address()) + ": " +
                             transaction.get_response_string());
  }
  BusRequest& request = *transaction.request;
  if (!transaction.tile.served && !request.write && request.data != nullptr) {
    copy_bits(transaction.plain.data(), transaction.plain_bit, request.data, transaction.packed_bit,
              transaction.bits);
  }
  request.counters += transaction.tile.counters;
  transaction.release();
  request.done =
      --request.in_flight == 0 && request.bits_sent == request.runs.count() * request.runs.length;
  if (request.done) on_done_();
}

void BusMaster::free(tlm::tlm_generic_payload* payload) {
  payload->reset();
  unused_.push_back(static_cast<Transaction*>(payload));
}

}  // namespace systolab
