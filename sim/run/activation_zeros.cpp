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
    if (const std::optional<Home>& home = plan_.tensors[id].dram)
      count(id, dram + home->address, plan_.network.tensors[id].elements());
  }
}

void ActivationZeros::count(const Store& store, const std::byte* data) {
  if (store.traffic == Traffic::output &&
      store.to_slot.has_value() == plan_.tensors[store.tensor].chip.has_value())
    count(store.tensor, data, store.to.elements());
}

void ActivationZeros::set_packings(Plan& timed, Codec codec) const {
  for (std::size_t id = 0; id < std::min(zeros_.size(), timed.tensors.size()); ++id) {
    Tensor& tensor = timed.network.tensors[id];
    if (!tensor.is_constant())
      tensor.packing = zeros_[id].packing(codec, precision_bits[timed.tensors[id].format.storage]);
  }
}

}  // namespace systolab
