#include "models/dataflow/systolic/sequencer.h"

#include <stdexcept>
#include <utility>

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

Sequencer::Sequencer(const ArrayConfig& array, const SystolicFlow& flow)
    : array_(array),
      flow_(flow),
      left_word_(array.rows),
      top_word_(array.cols),
      bottom_word_(array.cols) {}

// The interlocks that keep one fold from overtaking another.
bool Sequencer::can_start(const Fold& fold) const {
  if (flow_.outputs_stay()) {
    // A column drains one result a cycle, and must be clear when this fold's are complete.
    return !streaming_ && since_stream_ + fold.size[flow_.time] >= array_.rows;
  }
  // The left edge must be free by the time that this fold's preload ends.
  return !preloading_ && (!streaming_ || streaming_->time - streaming_->words <= array_.rows);
}

void Sequencer::start(Fold& fold) {
  if (!grid_) {
    grid_.emplace(array_, flow_.outputs_stay());
    if (const Count bundle = fold.copy().bundle(); bundle > 1)
      grid_->selection = {{array_, array_.rows, bundle},
                          {array_, array_.cols, bundle},
                          flow_.top == Operand::weight};
  }
  grid_->arithmetic = &fold.copy().arithmetic();
  (flow_.outputs_stay() ? streaming_ : preloading_) = leaving_.emplace_back(
      Passage{&fold, fold.first[flow_.rows], fold.first[flow_.cols], fold.size[flow_.rows],
              fold.size[flow_.cols], fold.size[flow_.time]});
}

void Sequencer::clock() {
  EdgeWord left;
  EdgeWord top;
  left_place_ = top_place_ = bottom_place_ = {};
  ++since_stream_;
  if (streaming_) stream_words(left, top);
  if (preloading_) top = preload_word();
  const BottomWord bottom = grid_->clock(left, top);
  if (bottom.present) collect(bottom.last);
  ends_fold_ = bottom.present && bottom.last;
}

void Sequencer::show(ArrayFrame& frame) {
  frame.left_word = left_place_;
  frame.top_word = top_place_;
  frame.bottom_word = bottom_place_;
  frame.ends_fold = ends_fold_;
  grid_->show(frame);
}

const Word* Sequencer::edge_word(const Fold& fold, Operand operand, Count row, Count first,
                                 Count lanes) {
  if (!grid_->selection) return fold.copy().matrix(operand).row(row) + first;
  return bundled_word(fold, operand, row, first, lanes);
}

// Under N:M, each lane holds the number of a bundle.
const Word* Sequencer::bundled_word(const Fold& fold, Operand operand, Count row, Count first,
                                    Count lanes) {
  const Matrix& matrix = fold.copy().matrix(operand);
  Bundles& bundles = operand == flow_.left ? grid_->selection->left : grid_->selection->top;
  std::vector<Word>& word = operand == flow_.left ? left_word_ : top_word_;
  const Count width = fold.copy().bundle();
  const bool rows_are_k = fold.copy().rows_of(operand) == Dim::k;
  for (Count lane = 0; lane < lanes; ++lane)
    word[lane] = rows_are_k ? bundles.admit(matrix.row(row * width) + first + lane, matrix.cols)
                            : bundles.admit(matrix.row(row) + (first + lane) * width, 1);
  return word.data();
}

EdgeWord Sequencer::preload_word() {
  Passage& passage = *preloading_;
  Fold& fold = *passage.fold;
  const Count row = array_.rows - ++passage.words;  // the bottom row's goes in first
  EdgeWord word{true, nullptr, 0, passage.words == 1, row == 0};
  if (row < passage.rows) {
    top_place_ = {passage.first_row + row, passage.first_col, passage.cols};
    word.values = edge_word(fold, flow_.top, top_place_.row, passage.first_col, passage.cols);
    word.lanes = passage.cols;
    count_entry(fold.counters(), flow_.top, word.lanes, row + 1, array_.overlap_folds);
    if (array_.overlap_folds) fold.counters().pe_writes[flow_.top] += word.lanes;  // the swap
  }
  if (word.last) {
    fold.release(flow_.top);
    passage.words = 0;
    streaming_ = std::exchange(preloading_, std::nullopt);
  }
  return word;
}

void Sequencer::stream_words(EdgeWord& left, EdgeWord& top) {
  Passage& passage = *streaming_;
  Fold& fold = *passage.fold;
  const Count step = passage.words++;
  left = {true, edge_word(fold, flow_.left, step, passage.first_row, passage.rows), passage.rows,
          step == 0, passage.words == passage.time};
  count_entry(fold.counters(), flow_.left, passage.rows, array_.cols, true);
  left_place_ = {step, passage.first_row, passage.rows};
  macs_fed_ += passage.rows * passage.cols;
  if (flow_.outputs_stay()) {
    top = {true, edge_word(fold, flow_.top, step, passage.first_col, passage.cols), passage.cols,
           left.first, left.last};
    top_place_ = {step, passage.first_col, passage.cols};
    count_entry(fold.counters(), flow_.top, passage.cols, array_.rows, true);
    fold.counters().pe_writes[Operand::output] += passage.rows * passage.cols;
    if (left.last) fold.release(flow_.top);
  }
  if (left.last) {
    fold.release(flow_.left);
    since_stream_ = 0;
    streaming_.reset();
  }
}

void Sequencer::collect(bool is_last) {
  constexpr Operand output = Operand::output;
  Passage& passage = leaving_.front();
  Fold& fold = *passage.fold;
  Count& overflows = fold.whole().counters.overflows;
  const bool stays = flow_.outputs_stay();
  const bool shifts = array_.drain == Drain::shift;
  const Count word = passage.words++;
  const Count pe_row = shifts ? array_.rows - 1 - word : word;  // under os
  if (!stays || pe_row < passage.rows) {
    const Count lanes = passage.cols;
    bottom_place_ = {stays ? passage.first_row + pe_row : word, passage.first_col, lanes};
    Word* sums = fold.copy().matrix(output).row(bottom_place_.row) + passage.first_col;
    grid_->read_bottom(bottom_word_.data(), lanes);
    grid_->arithmetic->add_to(sums, bottom_word_.data(), lanes, overflows);
    const Count hops = array_.rows - 1 - (stays ? pe_row : 0);
    Count writes = hops + 1;
    if (stays) writes = shifts ? hops + (array_.overlap_folds ? 1 : 0) : 0;
    results_collected_ += lanes;
    ArrayCounters& counters = fold.counters();
    counters.edge[output] += lanes;
    counters.hops[output] += lanes * hops;
    counters.pe_writes[output] += lanes * writes;
    counters.skew_writes[output] += lanes * (array_.cols - 1) - skew_registers(lanes);
    if (fold.adds_to_sums()) counters.output_reads += lanes;
  }

  if (!is_last) return;
  overflows += std::exchange(grid_->overflows, 0);
  fold.finish();
  leaving_.pop_front();
  if (leaving_.empty() && (grid_->macs != macs_fed_ || grid_->results != results_collected_))
    throw std::logic_error("the PEs' valid bits disagree with the words at the array's edges");
}

}  // namespace systolab
