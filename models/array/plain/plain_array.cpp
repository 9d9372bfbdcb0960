#include "models/array/plain/plain_array.h"

#include "models/array/plain/elements.h"

namespace systolab::plain {

PlainArray::PlainArray(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
                       const MemoryContents& memories)
    : ArrayUnit(name, clock, machine, memories),
      folds_(config_, [this](Milestone milestone) { report(milestone, clock_.now() + 1); }) {
  ArrayConfig array = config_;
  array.zero_gating = array.zero_gating && memories.has_values();  // or else every word is zero
  for (const Dataflow dataflow : machine.dataflows) {
    const bool outputs_stay = systolic_flow(dataflow)->outputs_stay();
    std::optional<Grid>& grid = outputs_stay ? accumulating_grid_ : preloading_grid_;
    if (!grid) grid.emplace(sc_core::sc_gen_unique_name("grid"), array, outputs_stay);
  }
  SC_METHOD(on_quarter);
  sensitive << next_quarter_;
  dont_initialize();
}

// The clock runs only while there is work, so that the simulation can end.
void PlainArray::run(const Compute& compute, const FoldLaws& /*laws*/, Counters& counters) {
  if (folds_.is_idle())
    next_quarter_.notify(clock_.until_exact(static_cast<double>(clock_.now()) + 0.25));
  folds_.add(compute, counters);
}

// The controller acts at the start of a cycle, and the array at the three quarters after that.
void PlainArray::on_quarter() {
  quarter_ = quarter_ % 3 + 1;
  if (quarter_ == 1) drive_edges();
  grid_->clock.write(quarter_ == 2);
  if (quarter_ == 3) collect_sums();
  if (folds_.is_idle()) return;
  const double next = quarter_ < 3 ? (quarter_ + 1) / 4.0 : 1.25;
  next_quarter_.notify(clock_.until_exact(static_cast<double>(clock_.now()) + next));
}

// Whether a fold can follow the latest one without running into it.
bool PlainArray::can_start(const Fold& fold) const {
  const Running& latest = in_array_.back();
  const Count idle_cycles = latest.cycles - latest.fold->size[flow_->time];
  // Both preload for as long, so one word follows another at the left edge, and at the top too.
  if (!flow_->outputs_stay()) return idle_cycles >= 0 && latest.cycles >= config_.rows;
  // A column needs a cycle for each row to let one fold's sums out, before the next fold's are
  // done.
  return idle_cycles >= 0 && idle_cycles + fold.size[flow_->time] >= config_.rows;
}

void PlainArray::drive_edges() {
  if (const Fold* next = folds_.next();
      next != nullptr && (in_array_.empty() || can_start(*next))) {
    flow_ = systolic_flow(next->compute().mode.dataflow);
    grid_ = &*(flow_->outputs_stay() ? accumulating_grid_ : preloading_grid_);
    in_array_.push_back({&folds_.start_next()});
  }
  // Of several writes to a signal, the last counts. So a lane is empty unless a fold drives it.
  for (Wire* lane : grid_->left) lane->write({});
  for (Wire* lane : grid_->top) lane->write({});
  for (Running& running : in_array_) {
    if (running.cycles < preload_cycles()) {
      preload(running);
    } else if (running.cycles < preload_cycles() + running.fold->size[flow_->time]) {
      stream(running);
    }
    ++running.cycles;
  }
}

// A row of the stationary operand enters at the top. The bottom row's goes first.
void PlainArray::preload(const Running& running) {
  Fold& fold = *running.fold;
  const Count row = config_.rows - 1 - running.cycles;
  std::optional<GemmShape> first;
  if (row < fold.size[flow_->rows]) first.emplace(fold.first)[flow_->rows] += row;
  drive(grid_->top, fold, flow_->top, flow_->cols, first, {.is_last = row == 0, .is_moving = true});
}

void PlainArray::stream(const Running& running) {
  Fold& fold = *running.fold;
  const Count word = running.cycles - preload_cycles();
  GemmShape first = fold.first;
  first[flow_->time] += word;
  const Value control{.is_first = word == 0, .is_last = word == fold.size[flow_->time] - 1};
  drive(grid_->left, fold, flow_->left, flow_->rows, first, control);
  if (flow_->outputs_stay()) drive(grid_->top, fold, flow_->top, flow_->cols, first, control);
}

// Puts a word on an edge: the operand's elements from `first` on, along the dimension `across`.
// Lanes that the fold does not use get only the control bits.
void PlainArray::drive(const std::vector<Wire*>& edge, Fold& fold, Operand operand, Dim across,
                       std::optional<GemmShape> first, const Value& control) {
  for (Count lane = 0; lane < std::ssize(edge); ++lane) {
    Value value;
    if (first && lane < fold.size[across]) {
      GemmShape index = *first;
      index[across] += lane;
      value = read_element(fold, operand, index, memories_);
      if (operand == flow_->stationary && !value.is_filler) ++fold.counters().occupied_pes;
    }
    value.is_first = control.is_first;
    value.is_last = control.is_last;
    value.is_moving = control.is_moving;
    edge[lane]->write(value);
  }
  if (control.is_last) fold.release(operand);
}

void PlainArray::collect_sums() {
  if (const Fold* fold = grid_->bottom[0]->read().fold)
    collect_word(*std::ranges::find(in_array_, fold, &Running::fold));
  if (grid_->corner->read().is_last)
    std::ranges::find(in_array_, false, &Running::has_crossed)->has_crossed = true;

  const Running& oldest = in_array_.front();
  const Count words = oldest.fold->size[other_dim(Operand::output, flow_->cols)];
  if (!oldest.has_crossed || oldest.words_out < words) return;
  oldest.fold->finish();
  in_array_.pop_front();
  folds_.drop_finished();
}

void PlainArray::collect_word(Running& running) {
  Fold& fold = *running.fold;
  const Dim along = other_dim(Operand::output, flow_->cols);
  const bool is_bottom_first = flow_->outputs_stay() && config_.drain == Drain::shift;
  GemmShape index = fold.first;
  index[along] += is_bottom_first ? fold.size[along] - 1 - running.words_out : running.words_out;
  ++running.words_out;
  for (const Wire* lane : grid_->bottom) {
    if (!lane->read().is_valid()) break;
    add_to_output(fold, index, lane->read().word, memories_);
    if (flow_->outputs_stay()) ++fold.counters().occupied_pes;
    ++index[flow_->cols];
  }
}

}  // namespace systolab::plain
