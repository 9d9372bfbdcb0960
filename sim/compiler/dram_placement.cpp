#include "sim/compiler/dram_placement.h"

#include <map>

namespace systolab {
namespace {

constexpr Count alignment = 64;

// First fit. Memory is used again once its last reader has gone by: the Stores that would overwrite
// it are behind that reader's in their queue.
class Allocator {
 public:
  Count allocate(Count bytes) {
    bytes = round_up(bytes, alignment);
    Count address = floor_;
    for (auto used = used_.begin(); used != used_.end() && used->first - address < bytes; ++used)
      address = used->second;
    used_[address] = address + bytes;
    peak_ = std::max(peak_, address + bytes);
    return address;
  }
  Count allocate_for_good(Count bytes) {
    peak_ += round_up(bytes, alignment);
    return std::exchange(floor_, peak_);
  }
  void release(Count address) { used_.erase(address); }
  Count peak() const { return peak_; }

 private:
  std::map<Count, Count> used_;  // begin to end
  Count floor_ = 0, peak_ = 0;
};

void place_together(Plan& plan, const std::vector<Count>& spill_bytes) {
  const Network& network = plan.network;
  std::vector<bool> lasts(plan.tensors.size());
  for (const Port& port : network.outputs) lasts[port.view.tensor] = true;
  Allocator allocator;
  for (const Lookup& lookup : network.lookups) {
    if (!plan.tensors[lookup.table].dram)
      allocator.allocate_for_good(plan.tensors[lookup.table].bytes);
  }
  for (std::size_t id = 0; id < plan.tensors.size(); ++id) {
    lasts[id] = lasts[id] || network.tensors[id].role != Tensor::Role::activation;
    if (lasts[id] && plan.tensors[id].dram)
      plan.tensors[id].dram->address = allocator.allocate_for_good(plan.tensors[id].bytes);
  }

  std::vector<std::size_t> last_use(plan.tensors.size());
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    for (const TensorId input : network.ops[i].inputs()) last_use[input] = i;
    last_use[network.ops[i].output()] = i;
  }
  std::vector<bool> live(plan.tensors.size());
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    const TensorId output = network.ops[i].output();
    if (plan.tensors[output].dram && !lasts[output] && !live[output]) {
      live[output] = true;
      plan.tensors[output].dram->address = allocator.allocate(plan.tensors[output].bytes);
    }
    if (spill_bytes[i] > 0)
      allocator.release(plan.steps[i].spill_address = allocator.allocate(spill_bytes[i]));
    for (const TensorId input : network.ops[i].inputs()) {
      if (last_use[input] != i || !live[input]) continue;
      live[input] = false;
      allocator.release(plan.tensors[input].dram->address);
    }
  }
  plan.dram_bytes = allocator.peak();
}

// Separate layers need not fit together, as each can have the DRAM to itself.
void place_layer_by_layer(Plan& plan, const std::vector<Count>& spill_bytes) {
  const std::vector<Op>& ops = plan.network.ops;
  std::vector<bool> placed(plan.tensors.size());
  Allocator allocator;
  plan.dram_bytes = 0;
  for (std::size_t i = 0; i < ops.size(); ++i) {
    if (i > 0 && ops[i].layer != ops[i - 1].layer) allocator = {};
    const auto put = [&](TensorId id) {
      if (plan.tensors[id].dram && !placed[id])
        plan.tensors[id].dram->address = allocator.allocate(plan.tensors[id].bytes);
      placed[id] = true;
    };
    std::ranges::for_each(ops[i].inputs(), put);
    put(ops[i].output());
    if (spill_bytes[i] > 0) plan.steps[i].spill_address = allocator.allocate(spill_bytes[i]);
    plan.dram_bytes = std::max(plan.dram_bytes, allocator.peak());
  }
}

}  // namespace

void place_in_dram(Plan& plan, const std::vector<Count>& spill_bytes, const DramConfig& dram) {
  place_together(plan, spill_bytes);
  if (plan.network.separate_layers &&
      plan.dram_bytes > dram.device.capacity_bytes() * dram.channels)
    place_layer_by_layer(plan, spill_bytes);
}

}  // namespace systolab
