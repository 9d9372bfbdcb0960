#include "models/memory/dma.h"

#include <cmath>
#include <stdexcept>

#include "models/memory/output_path.h"

namespace systolab {
namespace {

// Counts a compressed tile's metadata and its way through the codec. Gives its bytes in DRAM.
Count count_packed(const Strided& tile, const Packing& packing, Counters& counters) {
  // Less a trifle, so that a share such as 0.1 of 80 bits is 1 byte and not 2.
  const auto bytes = [&](double bits_each) {
    return static_cast<Count>(
        std::ceil(static_cast<double>(tile.elements()) * bits_each / 8 - 1e-6));
  };
  const Count metadata = std::max<Count>(1, bytes(packing.metadata_bits));
  counters.metadata_bytes += metadata;
  if (packing.is_coded) counters.coded_bytes += tile.bytes();
  return bytes(packing.values * precision_bits[tile.precision]) + metadata;
}

}  // namespace

Dma::Dma(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
         const MemoryContents& memories)
    : sc_module(name),
      dram("dram", [this] { retire(); }),
      clock_(clock),
      machine_(machine),
      memories_(memories) {
  scratchpads.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
  payload_.set_extension(&tile_);
  SC_METHOD(end_moves);
  sensitive << moves_.get_event();
  dont_initialize();
}

void Dma::issue(const Load& load, Counters& counters) {
  const int index_bits = load.packing ? load.packing->index_bits : 0;
  counters.dma_writes[load.operand] +=
      bytes_of(load.to.elements(), precision_bits[load.to.precision] + index_bits);
  loads_.push_back({&counters, buffer_for(load.from), &load.slot, &load.to});
  counters.dram_reads[load.traffic] += send(loads_.back(), false, load.from, load.packing);
}

void Dma::issue(const Store& store, Counters& counters) {
  stores_.push_back({&counters, read_out(store.from, store.to.precision, counters)});
  if (observer_ && store.tensor >= 0)
    observer_({store.tensor, store.to, false, stores_.back().data.data()});
  counters.dram_writes[store.traffic] += send(stores_.back(), true, store.to, store.packing);
}

void Dma::issue(const Move& move, Counters& counters) {
  stores_.push_back(
      {&counters, read_out(move.from, move.to.precision, counters), &move.to_slot, &move.to});
  if (observer_) observer_({move.tensor, move.to, true, stores_.back().data.data()});
  counters.dma_writes[Operand::input] += move.to.bytes();
  moving_until_ = std::max(moving_until_, clock_.exact_cycle_after(sc_core::SC_ZERO_TIME)) +
                  machine_.on_chip_cycles(move.to.elements(), move.to.bytes());
  moves_.notify(stores_.back().request, clock_.until_exact(moving_until_));
}

void Dma::issue(const StoreIm2col& store, Counters& counters) {
  const Im2col& image = store.from;
  counters.dma_reads[Operand::input] +=
      bytes_of(image.stored_elements(), precision_bits[image.precision]);
  stores_.push_back({&counters, buffer_for(store.to)});
  if (memories_.has_values()) {
    std::vector<Word> matrix(store.to.elements(), image.padding);
    image.read(memories_.memory_of(store.slot), 0, matrix.data(),
               {image.columns(), 1, image.taps()});
    pack(store.to.precision, matrix.data(), 1, store.to.elements(), stores_.back().data.data(), 0);
  }
  counters.dram_writes[Traffic::im2col] += send(stores_.back(), true, store.to, nullptr);
}

std::vector<std::byte> Dma::buffer_for(const Strided& tile) const {
  return std::vector<std::byte>(memories_.has_values() ? tile.bytes() : 0);
}

std::vector<std::byte> Dma::read_out(const Readout& tile, Precision stored, Counters& counters) {
  counters.dma_reads[Operand::output] += tile.elements.bytes();
  std::vector<std::byte> held = buffer_for(tile.elements);
  access(tlm::TLM_READ_COMMAND, tile.slot.memory, tile.elements, held.data());
  if (tile.stage == nullptr || !memories_.has_values()) return held;
  return through_output_stage(tile, held.data(), stored, counters.overflows);
}

// Gives the bytes that cross the bus. An ideal DRAM may have ended the transfer by then.
Count Dma::send(Transfer& transfer, bool writes, const Strided& in_dram, const Packing* packing) {
  BusRequest& request = transfer.request;
  request.write = writes;
  request.runs = Runs(in_dram);
  request.data = transfer.data.data();
  if (packing != nullptr)
    request.packed_bytes = count_packed(in_dram, *packing, *transfer.counters);
  const Count bytes = packing != nullptr ? request.packed_bytes : in_dram.bytes();
  dram.send(request);
  return bytes;
}

void Dma::access(tlm::tlm_command command, MemoryId memory, const Strided& tile, std::byte* data) {
  tile_.runs = Runs(tile);
  tile_.data = data;
  payload_.set_command(command);
  payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay;
  scratchpads[static_cast<int>(memory)]->nb_transport_fw(payload_, phase, delay);
  if (!payload_.is_response_ok()) {
    throw std::logic_error("a tile overflows the " +
                           std::string(machine_.scratchpads[memory].name) + " scratchpad");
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

void Dma::retire() {
  retire(loads_, Milestone::load_done);
  retire(stores_, Milestone::store_done);
}

// Data lands only now, so a command that did not wait for it computes a wrong answer.
void Dma::retire(std::deque<Transfer>& transfers, Milestone done) {
  for (; !transfers.empty() && transfers.front().request.done; transfers.pop_front()) {
    auto& [counters, data, slot, elements, request] = transfers.front();
    if (slot != nullptr) access(tlm::TLM_WRITE_COMMAND, slot->memory, *elements, data.data());
    counters->dram += request.counters;
    controller->reach(done);
  }
}

}  // namespace systolab
