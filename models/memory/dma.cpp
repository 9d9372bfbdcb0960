#include "models/memory/dma.h"

#include <cmath>
#include <stdexcept>

namespace systolab {
namespace {

// Sends accumulators, packed in the order of `from`, through a Store's output stage.
void finish_outputs(const Store& store, const Strided& from, const std::byte* accumulators,
                    std::byte* outputs, Count& overflows) {
  std::vector<Word> words(from.elements());
  unpack(from.precision, accumulators, 0, from.elements(), words.data());
  Word* word = words.data();
  const Runs runs(from);
  const int bits = precision_bits[from.precision];
  for_each_offset({runs.dims.data(), runs.dims.size()}, from.first * bits, [&](Count start) {
    Count channel = start / bits % store.channels;  // the slot holds [position][channel]
    for (Count left = runs.length / bits; left > 0; channel = 0) {
      const Count count = std::min(left, store.channels - channel);
      store.stage->apply({word, word + count}, store.first_channel + channel, overflows);
      word += count;
      left -= count;
    }
  });
  pack(store.to.precision, words.data(), 1, from.elements(), outputs, 0);
}

// Sets a request up for a tile in DRAM, and gives the bytes that cross the bus.
Count address_dram(BusRequest& request, const Strided& tile, const Packing* packing,
                   Counters& counters) {
  request.runs = Runs(tile);
  if (packing == nullptr) return tile.bytes();
  // Less a trifle, so that a share such as 0.1 of 80 bits is 1 byte and not 2.
  const auto bytes = [&](double bits_each) {
    return static_cast<Count>(
        std::ceil(static_cast<double>(tile.elements()) * bits_each / 8 - 1e-6));
  };
  const Count metadata = std::max<Count>(1, bytes(packing->metadata_bits));
  counters.metadata_bytes += metadata;
  if (packing->is_coded) counters.coded_bytes += tile.bytes();
  return request.packed_bytes = bytes(packing->values * precision_bits[tile.precision]) + metadata;
}

}  // namespace

Dma::Dma(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
         const std::byte* input_scratchpad)
    : sc_module(name),
      dram("dram", [this] { retire(); }),
      clock_(clock),
      machine_(machine),
      input_scratchpad_(input_scratchpad) {
  scratchpads.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
  payload_.set_extension(&tile_);
  SC_METHOD(end_moves);
  sensitive << moves_.get_event();
  dont_initialize();
}

void Dma::issue(const Load& load, Counters& counters) {
  const int index_bits = load.packing ? load.packing->index_bits : 0;
  counters.dma_writes[load.slot.scratchpad] +=
      bytes_of(load.to.elements(), precision_bits[load.to.precision] + index_bits);
  loads_.push_back({&load, &counters, buffer_for(load.from), {}});
  auto& transfer = loads_.back();
  counters.dram_reads[load.traffic] +=
      address_dram(transfer.request, load.from, load.packing, counters);
  transfer.request.data = transfer.data.data();
  dram.send(transfer.request);
}

void Dma::issue(const Store& store, Counters& counters) {
  if (store.over_link) {
    counters.link_bytes += store.to.bytes();
    const LinkConfig& link = machine_.link;
    const double arrival = static_cast<double>(clock_.now() + link.latency_cycles) +
                           static_cast<double>(store.to.bytes()) / link.bytes_per_cycle;
    stores_.push_back({&store, &counters, {}, {}});
    return moves_.notify(stores_.back().request, clock_.until_exact(arrival));
  }
  stores_.push_back({&store, &counters, read_out(store, counters), {}});
  auto& transfer = stores_.back();
  if (observer_) observer_(store, transfer.data.data());
  if (store.to_slot) {
    counters.dma_writes[store.to_slot->scratchpad] += store.to.bytes();
    moving_until_ = std::max(moving_until_, clock_.exact_cycle_after(sc_core::SC_ZERO_TIME)) +
                    machine_.on_chip_cycles(store.to.elements(), store.to.bytes());
    return moves_.notify(transfer.request, clock_.until_exact(moving_until_));
  }
  counters.dram_writes[store.traffic] +=
      address_dram(transfer.request, store.to, store.packing, counters);
  transfer.request.write = true;

  transfer.request.data = transfer.data.data();
  dram.send(transfer.request);
}

std::vector<std::byte> Dma::buffer_for(const Strided& tile) const {
  return std::vector<std::byte>(with_values() ? tile.bytes() : 0);
}

std::vector<std::byte> Dma::read_out(const Store& store, Counters& counters) {
  std::vector<std::byte> data = buffer_for(store.to);
  if (const auto* window = std::get_if<Im2col>(&store.from)) {
    counters.dma_reads[Operand::input] +=
        bytes_of(window->stored_elements(), precision_bits[window->precision]);
    if (with_values()) {
      std::vector<Word> matrix(store.to.elements(), window->padding);
      window->read(input_scratchpad_, 0, matrix.data(), {window->columns(), 1, window->taps()});
      pack(store.to.precision, matrix.data(), 1, store.to.elements(), data.data(), 0);
    }
    return data;
  }

  const auto& from = std::get<Strided>(store.from);
  counters.dma_reads[store.slot.scratchpad] += from.bytes();
  std::vector<std::byte> held = buffer_for(from);
  access(tlm::TLM_READ_COMMAND, store.slot.scratchpad, from, held.data());
  if (store.stage == nullptr) return held;
  if (with_values()) finish_outputs(store, from, held.data(), data.data(), counters.overflows);
  return data;
}

void Dma::access(tlm::tlm_command command, Operand scratchpad, const Strided& tile,
                 std::byte* data) {
  tile_.runs = Runs(tile);
  tile_.data = data;
  payload_.set_command(command);
  payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay;
  scratchpads[static_cast<int>(scratchpad)]->nb_transport_fw(payload_, phase, delay);
  if (!payload_.is_response_ok()) {
    throw std::logic_error("a tile overflows the " + std::string(operand_names[scratchpad]) +
                           " scratchpad");
  }
}

tlm::tlm_sync_enum Dma::nb_transport_bw(tlm::tlm_generic_payload&, tlm::tlm_phase&,
                                        sc_core::sc_time&) {
  throw std::logic_error("a scratchpad answered late");
}

void Dma::end_moves() {
  while (BusRequest* request = moves_.get_next_transaction()) request->done = true;
  retire();
}

// Data lands only now, so a command that did not wait for it computes a wrong answer.
void Dma::retire() {
  for (; !loads_.empty() && loads_.front().request.done; loads_.pop_front()) {
    auto& [load, counters, data, request] = loads_.front();
    access(tlm::TLM_WRITE_COMMAND, load->slot.scratchpad, load->to, data.data());
    counters->dram += request.counters;
    controller->reach(Milestone::load_done);
  }
  for (; !stores_.empty() && stores_.front().request.done; stores_.pop_front()) {
    auto& [store, counters, data, request] = stores_.front();
    if (store->to_slot) {
      access(tlm::TLM_WRITE_COMMAND, store->to_slot->scratchpad, store->to, data.data());
    }
    counters->dram += request.counters;
    controller->reach(Milestone::store_done);
  }
}

}  // namespace systolab
