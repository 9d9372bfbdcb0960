#include "sim/run/activation_zeros.h"

namespace systolab {

void ActivationZeros::count(TensorId id, const std::byte* data, Count elements) {
  const NumberFormat& format = plan_.tensors[id].format;
  std::vector<Word> words(elements);
  unpack(format.storage, data, 0, elements, words.data());
  for (const Word word : words) zeros_[id].add(format.decode(word) == 0);
}

void ActivationZeros::count_inputs(const std::byte* dram) {
  for (const Port& port : plan_.network.inputs) {
    const TensorId id = port.view.tensor;
    if (const std::optional<Placement>& placement = plan_.tensors[id].dram)
      count(id, dram + placement->address, plan_.tensors[id].elements());
  }
}

// A tile that goes both to DRAM and to the chip counts once.
void ActivationZeros::count(const WrittenTile& tile) {
  const PlannedTensor& tensor = plan_.tensors[tile.tensor];
  if (!tensor.holds_partial_sums && tile.is_on_chip == tensor.chip.has_value())
    count(tile.tensor, tile.data, tile.to.elements());
}

std::vector<Packing> ActivationZeros::packings(const Plan& timed, Codec codec) const {
  std::vector<Packing> all;
  for (const PlannedTensor& tensor : timed.tensors) {
    const std::size_t id = all.size();
    const bool is_counted = id < zeros_.size() && !tensor.is_constant();
    all.push_back(is_counted ? zeros_[id].packing(codec, precision_bits[tensor.format.storage])
                             : tensor.packing);
  }
  return all;
}

}  // namespace systolab
