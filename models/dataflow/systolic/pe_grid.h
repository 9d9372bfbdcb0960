// The registers of the PEs and of the edges, and the clock that steps them (docs/timing.md).
#pragma once

#include <boost/align/aligned_allocator.hpp>

#include <optional>
#include <vector>

#include "models/dataflow/systolic/bundles.h"
#include "models/spec/arithmetic.h"
#include "models/spec/machine.h"
#include "models/spec/trace.h"

namespace systolab {

// One word from a scratchpad, before the skew registers.
struct EdgeWord {
  bool present = false;
  const Word* values = nullptr;
  Count lanes = 0;     // that hold a value; the others are zero and not valid
  bool first = false;  // of its fold
  bool last = false;
};

// What left the last column in a cycle.
struct BottomWord {
  bool present = false;
  bool last = false;  // the fold's end marker
};

// Rows of 32-bit registers, padded to whole vectors. Where every row passes its values to the next
// on each clock, advance() renumbers the rows instead of copying them.
class Plane {
 public:
  Plane(Count rows, Count cols);
  Word* row(Count index) const {
    index += top_;
    return words_.data() + (index < rows_ ? index : index - rows_) * pitch_;
  }
  // `count` rows from `index` on, as two stretches of memory; the second is often empty.
  struct Stretch {
    Word* row;
    Count first, count;  // counted from `index`
  };
  std::array<Stretch, 2> stretches(Count index, Count count) const {
    index = (index + top_) - (index + top_ < rows_ ? 0 : rows_);
    const Count before_end = std::min(count, rows_ - index);
    return {{{words_.data() + index * pitch_, 0, before_end},
             {words_.data(), before_end, count - before_end}}};
  }
  void advance() { top_ = (top_ == 0 ? rows_ : top_) - 1; }
  Count pitch() const { return pitch_; }

 private:
  Count rows_, pitch_, top_ = 0;
  mutable std::vector<Word, boost::alignment::aligned_allocator<Word, 64>> words_;
};

// Rows of registers in which every value moves one place to the right on each clock. The rows slide
// through a longer buffer, so that too needs no copy.
class ShiftRows {
 public:
  ShiftRows(Count rows, Count length);
  Word* row(Count index) { return words_.data() + index * pitch_ + head_; }
  // Rows from `used` on must never have held anything but zeros.
  void advance(Count used) {
    if (head_ == 0) move_back(used);
    --head_;
  }
  Count pitch() const { return pitch_; }

 private:
  void move_back(Count used);

  Count length_, pitch_, head_;
  std::vector<Word> words_;
};

// One bit of each PE. Word w holds columns 64w to 64w + 63 of a row, and the rows follow each
// other.
class BitPlane {
 public:
  BitPlane(Count rows, Count cols) : rows_(rows), bits_(rows * ceil_div(cols, 64)) {}
  std::uint64_t* word(Count index) { return bits_.data() + index * rows_; }
  bool at(Count row, Count col) const {
    return (bits_[col / 64 * rows_ + row] >> col % 64 & 1) != 0;
  }

 private:
  Count rows_;
  std::vector<std::uint64_t> bits_;
};

struct PeGrid {
  PeGrid(const ArrayConfig& array, bool output_stationary);

  // One cycle of every register.
  BottomWord clock(const EdgeWord& left_word, const EdgeWord& top_word);
  // The word that clock() has just announced, out of the de-skew registers.
  void read_bottom(Word* word, Count lanes) const;
  // Fills in the PEs and the ports.
  void show(ArrayFrame& frame);

  const ArrayConfig config;
  const bool outputs_stay;

  // Row r of `left` has r skew registers, then the PEs. Column c of `top` has c skew registers, up
  // to row cols - 1, where the PEs begin. `bottom` has the PEs, then the de-skew registers.
  ShiftRows left{config.rows, config.rows + round_up(config.cols, 16)};
  Plane top{config.cols + config.rows, config.cols};
  Plane bottom{config.rows + config.cols, config.cols};
  Plane held{config.rows, config.cols};  // the stationary operand
  Plane shadow{config.rows, config.cols};
  std::vector<Word> padded_top =
      std::vector<Word>(config.cols);  // as read, with zeros in its unused lanes

  // The control that is skewed with each edge word: a row each of lanes, first and last.
  ShiftRows left_control{3, config.rows};
  ShiftRows top_lanes{1, round_up(config.cols, 64)};
  BitPlane top_present{1, config.cols}, top_last{1, config.cols};

  BitPlane left_valid{config.rows, config.cols};
  BitPlane first{config.rows, config.cols};  // travels with a fold's first input: the swap bit
  BitPlane last{config.rows, config.cols};   // travels with its last: the end marker
  BitPlane falling_valid{config.rows, config.cols};  // partial sums, or the top operand under OS
  BitPlane held_valid{config.rows, config.cols};
  BitPlane shadow_valid{config.rows, config.cols};
  BitPlane moving{config.rows, config.cols};      // the shadow register is on its way down
  BitPlane drain_last{config.rows, config.cols};  // it holds a fold's last result to leave
  BitPlane drained{1, config.cols};               // the column has just let a result out
  bool sums_leaving = false;
  Count used_rows = 0;     // the most that any word has had
  Count since_marker = 0;  // cycles

  // Only while the PEs select their inputs.
  struct Selection {
    Bundles left, top;
    bool weights_on_top;
  };
  std::optional<Selection> selection;

  const Arithmetic* arithmetic = nullptr;
  Count overflows = 0;

  // Counted from the valid bits.
  Count macs = 0;
  Count results = 0;
};

}  // namespace systolab
