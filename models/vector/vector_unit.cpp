#include "models/vector/vector_unit.h"

#include <numeric>

#include "models/vector/evaluate.h"

namespace systolab {

VectorUnit::VectorUnit(const sc_core::sc_module_name& name, Clock clock, Count lanes,
                       const MemoryContents& memories)
    : sc_module(name), clock_(clock), lanes_(lanes), memories_(memories) {
  SC_METHOD(finish);
  sensitive << done_;
  dont_initialize();
}

void VectorUnit::issue(const Vector& vector, Counters& counters) {
  queue_.emplace_back(&vector, &counters);
  if (queue_.size() == 1) start();
}

void VectorUnit::start() {
  done_.notify(clock_.until(clock_.now() + ceil_div(queue_.front().first->operations, lanes_)));
}

void VectorUnit::finish() {
  const auto [vector, counters] = queue_.front();
  const VectorProgram& program = *vector->program;
  const Count outputs =
      std::accumulate(vector->extent.begin(), vector->extent.end(), Count{1}, std::multiplies{});
  counters->vector.operations += vector->operations;
  counters->vector.written_bytes += bytes_of(outputs, precision_bits[program.output.storage]);
  for (std::size_t i = 0; i < vector->inputs.size(); ++i) {
    counters->vector.read_bytes +=
        bytes_of(vector->inputs[i].elements, precision_bits[program.inputs[i].format.storage]);
  }
  if (memories_.has_values()) {
    const std::vector<Word> results = evaluate(*vector, memories_, counters->overflows);
    pack(program.output.storage, results.data(), 1, outputs, memories_.at(vector->output), 0);
  }
  queue_.pop_front();
  controller->reach(Milestone::vector_done);
  if (!queue_.empty()) start();
}

}  // namespace systolab
