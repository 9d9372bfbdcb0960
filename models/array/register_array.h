// `detail: register`: a sequencer feeds a grid of clocked PEs word by word, and collects what
// leaves it. Time is found by clocking; nothing here knows the laws.
#pragma once

#include <deque>
#include <memory>

#include "models/array/freivalds.h"
#include "models/array/operands.h"
#include "models/array/pe_array.h"
#include "models/array/pe_grid.h"

namespace systolab {

class RegisterArray : public PeArray {
 public:
  RegisterArray(const sc_core::sc_module_name& name, Clock clock, const ArrayConfig& config,
                const EdgeMemories& memories);

 private:
  SC_HAS_PROCESS(RegisterArray);

  // One GEMM of a Compute. A row of each matrix holds the words of one edge.
  struct Job {
    const Compute& compute;
    Count index;
    ArrayCounters& counters;
    Count& overflows;
    PackedGemm gemm = PackedGemm::at(compute, compute.pack, index);
    const DataflowSpec& flow = dataflow_specs[gemm.compute.mode.dataflow];
    GemmShape shape = gemm.shape();
    Matrix left{}, top{}, outputs{};

    Dim top_rows() const { return other_dim(flow.top, flow.cols); }
    Dim output_rows() const { return other_dim(Operand::output, flow.cols); }
    bool ends_compute() const { return index + 1 == PackedGemm::count(compute, compute.pack); }
  };

  // A fold on its way through one edge.
  struct Fold {
    std::shared_ptr<Job> job;
    Count first_row = 0, first_col = 0;
    Count rows = 0, cols = 0;  // that it uses
    bool ends_job = false;
    Count words = 0;  // that have passed this edge

    Count time() const { return job->shape[job->flow.time]; }
  };

  void run(const Compute& compute, Counters& counters) override;
  void advance();
  void clock_cycle();

  Fold fold_at(std::shared_ptr<Job> job, Count first_row, Count first_col) const;
  bool may_launch(const Fold& fold) const;
  void launch();
  void read_operands(Job& job);
  const Word* edge_word(const Job& job, bool is_left, Count row, Count first, Count lanes);
  EdgeWord preload_word();
  void stream_words(EdgeWord& left, EdgeWord& top);
  void collect(bool last);
  void finish(Job& job);
  void release(const Fold& fold, Operand operand);
  void report_next_cycle(Milestone milestone);

  std::deque<Fold> waiting_;  // the next fold of each Compute that has not launched them all
  std::optional<Fold> preloading_;
  std::optional<Fold> streaming_;
  std::deque<Fold> in_flight_;
  std::unique_ptr<PeGrid> grid_;
  Compute::Mode grid_mode_;
  Count cycle_ = 0;
  Count stream_ended_ = 0;  // the cycle after the last word of the latest fold
  bool reported_ = false;
  Count macs_fed_ = 0, results_collected_ = 0;
  std::vector<Word> left_word_, top_word_, bottom_word_;
  ArrayFrame frame_;
  SeededValues seeded_;
  const Arithmetic seeded_arithmetic_{};
  sc_core::sc_event wake_;
};

}  // namespace systolab
