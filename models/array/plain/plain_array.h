// `detail: pe`: a systolic array with a SystemC module for each PE (pe.h). This module drives its
// clock and its edges. It shares no formula with the other two levels: every count is of something
// that a register or an edge saw happen.
#pragma once

#include "models/array/array_unit.h"
#include "models/array/fold_queue.h"
#include "models/array/plain/grid.h"
#include "models/dataflow/systolic/systolic_model.h"

namespace systolab::plain {

class PlainArray : public ArrayUnit {
 public:
  PlainArray(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
             const MemoryContents& memories);

 private:
  SC_HAS_PROCESS(PlainArray);

  // A fold in the array, and how far it has come.
  struct Running {
    Fold* fold;
    Count cycles = 0;          // since it started
    Count words_out = 0;       // of sums
    bool has_crossed = false;  // its last word has passed the last PE
  };

  void run(const Compute& compute, const FoldLaws& laws, Counters& counters) override;
  // The three parts of a cycle. Each is a process, which has the next one run after it.
  void drive_edges();
  void raise_clock();
  void collect_sums();
  // Notifies the event so far into this cycle.
  void notify_at(sc_core::sc_event& event, double part_of_cycle);
  void finish_oldest();

  bool can_start(const Fold& fold) const;
  Count preload_cycles() const { return flow_->outputs_stay() ? 0 : config_.rows; }
  void preload(const Running& running);
  void stream(const Running& running);
  void drive(const std::vector<Wire*>& edge, Fold& fold, Operand operand, Dim across,
             std::optional<GemmShape> first, const Value& control);
  void collect_word(Running& running);

  std::optional<Grid> preloading_grid_, accumulating_grid_;  // those that its dataflows need
  Grid* grid_ = nullptr;                                     // of the latest fold
  const SystolicFlow* flow_ = nullptr;
  FoldQueue folds_;
  std::deque<Running> in_array_;
  sc_core::sc_event time_to_drive_, time_to_clock_, time_to_collect_;
};

}  // namespace systolab::plain
