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
void RegisterArray::run(const Compute& compute, const FoldLaws& laws, Counters& counters) {
  count_useful_work(compute, laws, memories_, counters.array);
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
    throw std::logic_error(
        "a fold has not had finish() called, in many times the cycles that its model gives it");
}

void RegisterArray::start(Fold& fold) {
  if (!fold.whole().copy) start_gemm(fold.whole());
  array_->start(fold);
  deadline_ = cycle_ + patience_;
}

void RegisterArray::start_gemm(RunningGemm& whole) {
  const FoldLaws laws(whole.gemm.compute.mode.dataflow, config_);
  const OperandCopy& copy = whole.copy.emplace(whole.gemm, laws.streamed, memories_, seeded_);
  const std::pair wanted(&laws.model, copy.bundle());
  if (std::exchange(built_for_, wanted) != wanted) array_ = laws.model.clocked(config_);
  patience_ = std::max(patience_, 16 * laws.length(laws.words(whole.shape)) + 4096);
}

}  // namespace systolab
