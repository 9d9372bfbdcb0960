#include "models/array/plain/plain_array.h"

#include "models/array/plain/elements.h"

namespace systolab::plain {
namespace {

// As parts of a cycle. The controller has acted at its very start.
constexpr double drive_time = 0.25, clock_time = 0.5, collect_time = 0.75;

}  // namespace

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
  SC_METHOD(drive_edges);
  sensitive << time_to_drive_;
  dont_initialize();
  SC_METHOD(raise_clock);
  sensitive << time_to_clock_;
  dont_initialize();
  SC_METHOD(collect_sums);
  sensitive << time_to_collect_;
  dont_initialize();
}

// An sc_clock would tick for ever, and the simulation would never end. So this module drives the
// PEs' clock itself, and only while it has work.
void PlainArray::run(const Compute& compute, const FoldLaws& /*laws*/, Counters& counters) {
  if (folds_.is_idle()) notify_at(time_to_drive_, drive_time);
  folds_.add(compute, counters);
}

void PlainArray::notify_at(sc_core::sc_event& event, double part_of_cycle) {
  event.notify(clock_.until_exact(static_cast<double>(clock_.now()) + part_of_cycle));
}

// Whether a fold can follow the latest one without running into it.
bool PlainArray::can_start(const Fold& fold) const {
  const Running& latest = in_array_.back();
  const Count idle_cycles = latest.cycles - latest.fold->size[flow_->time];
  // Every preload takes `rows` cycles. So the next fold may start when the latest has preloaded,
  // and has run for as many cycles as it has words to stream.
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
  notify_at(time_to_clock_, clock_time);
}

void PlainArray::raise_clock() {
  grid_->clock.write(true);
  notify_at(time_to_collect_, collect_time);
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
  grid_->clock.write(false);
  if (const Fold* fold = grid_->bottom[0]->read().fold)
    collect_word(*std::ranges::find(in_array_, fold, &Running::fold));
  if (grid_->corner->read().is_last)
    std::ranges::find(in_array_, false, &Running::has_crossed)->has_crossed = true;

  finish_oldest();
  if (!folds_.is_idle()) notify_at(time_to_drive_, 1 + drive_time);
}

// A fold ends when its last word has crossed the array, and all its sums have left.
void PlainArray::finish_oldest() {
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
