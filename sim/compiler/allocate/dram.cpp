#include "sim/compiler/allocate/dram.h"

#include "sim/compiler/allocate/allocator.h"

namespace systolab {
namespace {

constexpr std::size_t forever = Allocator::forever;

// Something that needs DRAM from one step to another.
struct Lifetime {
  std::size_t first_step, last_step;
  Count bytes;
  Count* address;  // to set; null if nothing reads it by its address
};

class Lifetimes {
 public:
  explicit Lifetimes(Plan& plan) : plan_(plan), is_listed_(plan.tensors.size()) {}

  // Only the first call for a tensor counts.
  void add_tensor(TensorId id, std::size_t first_step, std::size_t last_step) {
    PlannedTensor& tensor = plan_.tensors[id];
    if (!tensor.dram || is_listed_[id]) return;
    is_listed_[id] = true;
    list.push_back({first_step, last_step, tensor.bytes, &tensor.dram->address});
  }

  void add_spills(std::size_t step, std::size_t last_step) {
    auto* matrix = plan_.steps[step].as<MatrixStep>();
    if (const Count bytes = matrix != nullptr ? matrix->spill_bytes() : 0; bytes > 0)
      list.push_back({step, last_step, bytes * matrix->op.cores(), &matrix->spill_address});
  }

  std::vector<Lifetime> list;  // in the order of their first steps

 private:
  Plan& plan_;
  std::vector<bool> is_listed_;
};

// What the host writes or reads stays for the whole run. Any other tensor's bytes are used again
// after its last reader. That is safe, since a Store that overwrites them comes after that reader's
// own Stores in their queue.
std::vector<Lifetime> lifetimes_together(Plan& plan) {
  Lifetimes lifetimes(plan);
  for (const Lookup& lookup : plan.network.lookups) {
    const PlannedTensor& table = plan.tensors[lookup.table];
    if (!table.dram) lifetimes.list.push_back({0, forever, table.bytes, nullptr});
  }
  std::vector<bool> is_result(plan.tensors.size());
  for (const Port& port : plan.network.outputs) is_result[port.view.tensor] = true;
  for (TensorId id = 0; id < std::ssize(plan.tensors); ++id) {
    if (is_result[id] || plan.tensors[id].role != Tensor::Role::activation)
      lifetimes.add_tensor(id, 0, forever);
  }

  std::vector<std::size_t> last_step(plan.tensors.size());
  for (std::size_t step = 0; step < plan.steps.size(); ++step) {
    last_step[plan.steps[step]->output] = forever;  // unless this step or a later one reads it
    for (const TensorId input : plan.steps[step]->inputs) last_step[input] = step;
  }
  for (std::size_t step = 0; step < plan.steps.size(); ++step) {
    const TensorId output = plan.steps[step]->output;
    lifetimes.add_tensor(output, step, last_step[output]);
    lifetimes.add_spills(step, step);
  }
  return std::move(lifetimes.list);
}

// Everything lasts until the end of the layer that first uses it.
std::vector<Lifetime> lifetimes_by_layer(Plan& plan) {
  Lifetimes lifetimes(plan);
  const std::vector<Step>& steps = plan.steps;
  for (std::size_t step = 0, last = 0; step < steps.size(); ++step) {
    last = std::max(last, step);
    while (last + 1 < steps.size() && steps[last + 1]->layer == steps[step]->layer) ++last;
    for (const TensorId input : steps[step]->inputs) lifetimes.add_tensor(input, step, last);
    lifetimes.add_tensor(steps[step]->output, step, last);
    lifetimes.add_spills(step, last);
  }
  return std::move(lifetimes.list);
}

void place(Plan& plan, const std::vector<Lifetime>& lifetimes) {
  constexpr Count alignment = 64;
  Allocator allocator(std::numeric_limits<Count>::max(), alignment);
  for (const Lifetime& lifetime : lifetimes) {
    allocator.begin_step(lifetime.first_step);
    const Count address = allocator.place_low(lifetime.bytes, lifetime.last_step);
    if (lifetime.address != nullptr) *lifetime.address = address;
  }
  plan.dram_bytes = allocator.peak();
}

}  // namespace

// Separate layers need not fit the DRAM together, as each can have it to itself.
void place_in_dram(Plan& plan, const DramConfig& dram) {
  place(plan, lifetimes_together(plan));
  if (plan.network.separate_layers &&
      plan.dram_bytes > dram.device.capacity_bytes() * dram.channels)
    place(plan, lifetimes_by_layer(plan));
}

}  // namespace systolab
