#include "models/array/register_array.h"

#include <stdexcept>

#include "models/array/useful_work.h"

namespace systolab {

RegisterArray::RegisterArray(const sc_core::sc_module_name& name, Clock clock,
                             const Machine& machine, const MemoryContents& memories)
    : ArrayUnit(name, clock, machine, memories), folds_(config_, [this](Milestone milestone) {
        report(milestone, cycle_ + 1);
        has_reported_ = true;
      }) {
  SC_METHOD(advance);
  sensitive << wake_;
  dont_initialize();
}

// The array is clocked in the middle of a cycle, when the controller has finished with it.
void RegisterArray::run(const Compute& compute, Counters& counters) {
  count_useful_work(compute, {compute.mode.dataflow, config_}, memories_, counters.array);
  if (folds_.is_idle()) {
    cycle_ = clock_.now();
    wake_.notify(clock_.until_middle_of(cycle_));
  }
  folds_.add(compute, counters);
}

// No Compute can arrive before the kernel's next event or the array's next report, so the cycles
// until then are clocked in one activation.
void RegisterArray::advance() {
  const Count horizon =
      clock_.cycle_at(sc_core::sc_time_stamp() + sc_core::sc_time_to_pending_activity());
  has_reported_ = false;
  do {
    clock_cycle();
  } while (!has_reported_ && cycle_ < horizon);
  if (!folds_.is_idle()) wake_.notify(clock_.until_middle_of(cycle_));
}

void RegisterArray::clock_cycle() {
  if (const Fold* next = folds_.next();
      next != nullptr && (folds_.is_array_empty() || array_->can_start(*next)))
    start(folds_.start_next());
  array_->clock();
  folds_.drop_finished();
  if (observer_.show && cycle_ >= observer_.first_cycle && cycle_ <= observer_.last_cycle) {
    frame_.cycle = cycle_;
    frame_.dataflow = built_for_.first;
    array_->show(frame_);
    observer_.show(frame_);
  }
  if (++cycle_ > deadline_)
    throw std::logic_error("a fold has not ended in many times the cycles that its model gives it");
}

void RegisterArray::start(Fold& fold) {
  const FoldLaws laws(fold.compute().mode.dataflow, config_);
  RunningGemm& whole = fold.whole();
  if (!whole.copy) whole.copy.emplace(whole.gemm, laws.streamed, memories_, seeded_);
  const std::pair wanted(&laws.model, whole.copy->bundle());
  if (std::exchange(built_for_, wanted) != wanted) array_ = laws.model.clocked(config_);
  array_->start(fold);
  // This only stops an array that never calls finish(). No figure depends on it.
  deadline_ = std::max(deadline_, cycle_ + 16 * laws.length(laws.words(fold.size)) + 4096);
}

}  // namespace systolab
