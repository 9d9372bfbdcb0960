#include "models/array/register_array.h"

#include <stdexcept>

namespace systolab {
namespace {

// Lane i of a word passes i skew registers.
constexpr Count skew_registers(Count lanes) { return lanes * (lanes - 1) / 2; }

// A word enters at an edge, and each of its lanes passes through `pes` PEs.
void count_entry(ArrayCounters& counters, Operand operand, Count lanes, Count pes, bool skewed) {
  counters.edge[operand] += lanes;
  counters.pe_writes[operand] += lanes * pes;
  counters.hops[operand] += lanes * (pes - 1);
  if (skewed) counters.skew_writes[operand] += skew_registers(lanes);
}

}  // namespace

RegisterArray::RegisterArray(const sc_core::sc_module_name& name, Clock clock,
                             const ArrayConfig& config, const EdgeMemories& memories)
    : PeArray(name, clock, config, memories),
      left_word_(config.rows),
      top_word_(config.cols),
      bottom_word_(config.cols) {
  SC_METHOD(advance);
  sensitive << wake_;
  dont_initialize();
}

// The grid is clocked in the middle of a cycle, when the controller has finished with it.
void RegisterArray::run(const Compute& compute, Counters& counters) {
  if (waiting_.empty() && in_flight_.empty()) {
    cycle_ = clock_.now();
    wake_.notify(clock_.until_middle_of(cycle_));
  }

  waiting_.push_back(
      fold_at(std::make_shared<Job>(Job{compute, 0, counters.array, counters.overflows}), 0, 0));
}

// No Compute can arrive before the kernel's next event or the array's next report, so the cycles
// until then are clocked in one activation.
void RegisterArray::advance() {
  const Count horizon =
      clock_.cycle_at(sc_core::sc_time_stamp() + sc_core::sc_time_to_pending_activity());
  reported_ = false;
  do {
    clock_cycle();
  } while (!reported_ && cycle_ < horizon);
  if (!waiting_.empty() || !in_flight_.empty()) wake_.notify(clock_.until_middle_of(cycle_));
}

void RegisterArray::clock_cycle() {
  if (!waiting_.empty() && may_launch(waiting_.front())) launch();
  EdgeWord left;
  EdgeWord top;
  frame_.left_word = frame_.top_word = frame_.bottom_word = {};
  if (streaming_) stream_words(left, top);
  if (preloading_) top = preload_word();
  const BottomWord bottom = grid_->clock(left, top);
  if (bottom.present) collect(bottom.last);
  if (observer_.show && cycle_ >= observer_.first_cycle && cycle_ <= observer_.last_cycle) {
    frame_.cycle = cycle_;
    frame_.ends_fold = bottom.present && bottom.last;
    grid_->show(frame_);
    observer_.show(frame_);
  }
  ++cycle_;
}

RegisterArray::Fold RegisterArray::fold_at(std::shared_ptr<Job> job, Count first_row,
                                           Count first_col) const {
  const Count rows_left = job->shape[job->flow.rows] - first_row;
  const Count cols_left = job->shape[job->flow.cols] - first_col;
  return {std::move(job),
          first_row,
          first_col,
          std::min(rows_left, config_.rows),
          std::min(cols_left, config_.cols),
          rows_left <= config_.rows && cols_left <= config_.cols};
}

// The interlocks that keep one fold from overtaking another.
bool RegisterArray::may_launch(const Fold& fold) const {
  if (in_flight_.empty()) return true;
  if (!config_.overlap_folds || in_flight_.back().job->compute.mode != fold.job->compute.mode)
    return false;
  if (fold.job->flow.outputs_stay()) {
    // A column drains one result a cycle, and must be clear when this fold's are complete.
    return !streaming_ && cycle_ - stream_ended_ + fold.time() >= config_.rows;
  }
  // The left edge must be free by the time that this fold's preload ends.
  return !preloading_ && (!streaming_ || streaming_->time() - streaming_->words <= config_.rows);
}

void RegisterArray::launch() {
  const Fold fold = waiting_.front();
  Job& job = *fold.job;
  if (fold.first_row == 0 && fold.first_col == 0) read_operands(job);
  const Count bundle = with_values() ? job.gemm.bundle() : 1;
  const bool selects = bundle > 1 || (grid_ && grid_->selection);
  if (!grid_ || grid_->outputs_stay != job.flow.outputs_stay() ||
      (selects && grid_mode_ != job.compute.mode)) {
    grid_ = std::make_unique<PeGrid>(config_, job.flow.outputs_stay());
    if (bundle > 1)
      grid_->selection = {{config_, config_.rows, bundle},
                          {config_, config_.cols, bundle},
                          job.flow.top == Operand::weight};
    macs_fed_ = results_collected_ = 0;
  }
  grid_mode_ = job.compute.mode;
  grid_->arithmetic = with_values() ? job.compute.arithmetic : &seeded_arithmetic_;
  frame_.dataflow = job.compute.mode.dataflow;
  ++job.counters.folds;
  (job.flow.outputs_stay() ? streaming_ : preloading_) = fold;
  in_flight_.push_back(fold);

  if (fold.first_row + fold.rows < job.shape[job.flow.rows]) {
    waiting_.front() = fold_at(fold.job, fold.first_row + fold.rows, fold.first_col);
  } else if (!fold.ends_job) {
    waiting_.front() = fold_at(fold.job, 0, fold.first_col + fold.cols);
  } else if (!job.ends_compute()) {
    waiting_.front() = fold_at(
        std::make_shared<Job>(Job{job.compute, job.index + 1, job.counters, job.overflows}), 0, 0);
  } else {
    waiting_.pop_front();
  }
}

void RegisterArray::read_operands(Job& job) {
  const auto read = [&](Operand operand, Dim along_rows) {
    if (with_values()) return job.gemm.read(operand, along_rows, memories_[operand]);
    const Arithmetic& arithmetic = *job.compute.arithmetic;
    const NumberFormat& format = operand == Operand::input ? arithmetic.input : arithmetic.weight;
    return seeded_.draw(job.shape[along_rows], job.shape[other_dim(operand, along_rows)],
                        format.storage);
  };
  job.left = read(job.flow.left, job.flow.time);
  job.top = read(job.flow.top, job.top_rows());
}

const Word* RegisterArray::edge_word(const Job& job, bool is_left, Count row, Count first,
                                     Count lanes) {
  const Matrix& matrix = is_left ? job.left : job.top;
  if (!grid_->selection) return matrix.row(row) + first;
  Bundles& bundles = is_left ? grid_->selection->left : grid_->selection->top;
  std::vector<Word>& word = is_left ? left_word_ : top_word_;
  const Count width = job.gemm.bundle();
  const bool rows_are_k = (is_left ? job.flow.time : job.top_rows()) == Dim::k;
  for (Count lane = 0; lane < lanes; ++lane)
    word[lane] = rows_are_k ? bundles.admit(matrix.row(row * width) + first + lane, matrix.cols)
                            : bundles.admit(matrix.row(row) + (first + lane) * width, 1);
  return word.data();
}

EdgeWord RegisterArray::preload_word() {
  Fold& fold = *preloading_;
  Job& job = *fold.job;
  const Count row = config_.rows - ++fold.words;  // the bottom row's goes in first
  EdgeWord word{true, nullptr, 0, fold.words == 1, row == 0};
  if (row < fold.rows) {
    word.values = edge_word(job, false, fold.first_row + row, fold.first_col, fold.cols);
    word.lanes = fold.cols;
    frame_.top_word = {fold.first_row + row, fold.first_col, fold.cols};
    count_entry(job.counters, job.flow.top, word.lanes, row + 1, config_.overlap_folds);
    if (config_.overlap_folds) job.counters.pe_writes[job.flow.top] += word.lanes;  // the swap
  }
  if (word.last) {
    release(fold, job.flow.top);
    fold.words = 0;
    streaming_ = std::exchange(preloading_, std::nullopt);
  }
  return word;
}

void RegisterArray::stream_words(EdgeWord& left, EdgeWord& top) {
  Fold& fold = *streaming_;
  Job& job = *fold.job;
  const Count step = fold.words++;
  left = {true, edge_word(job, true, step, fold.first_row, fold.rows), fold.rows, step == 0,
          fold.words == fold.time()};
  count_entry(job.counters, job.flow.left, fold.rows, config_.cols, true);
  frame_.left_word = {step, fold.first_row, fold.rows};
  macs_fed_ += fold.rows * fold.cols;
  if (job.flow.outputs_stay()) {
    top = {true, edge_word(job, false, step, fold.first_col, fold.cols), fold.cols, left.first,
           left.last};
    frame_.top_word = {step, fold.first_col, fold.cols};
    count_entry(job.counters, job.flow.top, fold.cols, config_.rows, true);
    job.counters.pe_writes[Operand::output] += fold.rows * fold.cols;
    if (left.last) release(fold, job.flow.top);
  }
  if (left.last) {
    release(fold, job.flow.left);
    stream_ended_ = cycle_ + 1;
    streaming_.reset();
  }
}

void RegisterArray::collect(bool last) {
  constexpr Operand output = Operand::output;
  Fold& fold = in_flight_.front();
  Job& job = *fold.job;
  ArrayCounters& counters = job.counters;
  if (job.outputs.words.empty()) {  // only now has the Compute before written its sums
    job.outputs = with_values() ? job.gemm.read(output, job.output_rows(), memories_[output])
                                : Matrix(job.shape[job.output_rows()], job.shape[job.flow.cols]);
  }

  const bool stays = job.flow.outputs_stay();
  const bool shifts = config_.drain == Drain::shift;
  const Count word = fold.words++;
  const Count pe_row = shifts ? config_.rows - 1 - word : word;  // under OS
  if (!stays || pe_row < fold.rows) {
    frame_.bottom_word = {stays ? fold.first_row + pe_row : word, fold.first_col, fold.cols};
    Word* sums = job.outputs.row(frame_.bottom_word.row) + fold.first_col;
    grid_->read_bottom(bottom_word_.data(), fold.cols);
    grid_->arithmetic->add_to(sums, bottom_word_.data(), fold.cols, job.overflows);
    const Count hops = config_.rows - 1 - (stays ? pe_row : 0);
    Count writes = hops + 1;
    if (stays) writes = shifts ? hops + (config_.overlap_folds ? 1 : 0) : 0;
    results_collected_ += fold.cols;
    counters.edge[output] += fold.cols;
    counters.hops[output] += fold.cols * hops;
    counters.pe_writes[output] += fold.cols * writes;
    counters.skew_writes[output] += fold.cols * (config_.cols - 1) - skew_registers(fold.cols);
    if (job.compute.accumulate || (!stays && fold.first_row > 0)) {
      counters.output_reads += fold.cols;
    }
  }

  if (!last) return;
  job.overflows += std::exchange(grid_->overflows, 0);
  if (fold.ends_job) finish(job);
  in_flight_.pop_front();
  if (in_flight_.empty() && (grid_->macs != macs_fed_ || grid_->results != results_collected_)) {
    throw std::logic_error("the PEs' valid bits disagree with the words at the array's edges");
  }
}

void RegisterArray::finish(Job& job) {
  if (with_values()) {
    job.gemm.write_outputs(job.outputs, job.output_rows(), memories_[Operand::output]);
  } else if (!seeded_.is_product(job.left, job.flow.outputs_stay(), job.top, job.outputs)) {
    throw std::logic_error("the array's outputs failed Freivalds' test");
  }
  if (job.ends_compute()) report_next_cycle(Milestone::compute_done);
}

void RegisterArray::release(const Fold& fold, Operand operand) {
  if (fold.ends_job && fold.job->ends_compute()) report_next_cycle(last_read_of(operand));
}

void RegisterArray::report_next_cycle(Milestone milestone) {
  report(milestone, cycle_ + 1);
  reported_ = true;
}

}  // namespace systolab
