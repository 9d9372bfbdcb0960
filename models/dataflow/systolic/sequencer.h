// The systolic array at the register level. The sequencer feeds a grid of clocked PEs word by word,
// and collects what leaves it. Time is found by clocking; nothing here knows the laws.
#pragma once

#include <deque>

#include "models/dataflow/systolic/pe_grid.h"
#include "models/dataflow/systolic/systolic_model.h"

namespace systolab {

class Sequencer : public ClockedArray {
 public:
  Sequencer(const ArrayConfig& array, const SystolicFlow& flow);

  bool can_start(const Fold& fold) const override;
  void start(Fold& fold) override;
  void clock() override;
  void show(ArrayFrame& frame) override;

 private:
  // A fold on its way through one edge of the array.
  struct Passage {
    Fold* fold;
    Count first_row, first_col;  // in its GEMM
    Count rows, cols, time;      // that it uses
    Count words = 0;             // that have passed this edge
  };

  const Word* edge_word(const Fold& fold, Operand operand, Count row, Count first, Count lanes);
  const Word* bundled_word(const Fold& fold, Operand operand, Count row, Count first, Count lanes);
  EdgeWord preload_word();
  void stream_words(EdgeWord& left, EdgeWord& top);
  void collect(bool is_last);

  const ArrayConfig array_;
  const SystolicFlow flow_;
  std::optional<PeGrid> grid_;  // built for the first fold
  std::optional<Passage> preloading_;
  std::optional<Passage> streaming_;
  std::deque<Passage> leaving_;  // every fold in the array
  Count since_stream_ = 0;       // cycles since the latest fold's last word entered
  Count macs_fed_ = 0, results_collected_ = 0;
  std::vector<Word> left_word_, top_word_, bottom_word_;
  WordPlace left_place_, top_place_, bottom_place_;  // of this cycle's words
  bool ends_fold_ = false;
};

}  // namespace systolab
