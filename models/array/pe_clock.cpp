// One clock of a PeGrid: the register level's kernel.
#include <utility>

#include "models/array/pe_grid.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/array/pe_clock.cpp"
#include <hwy/foreach_target.h>  // compiles this file again for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace systolab::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Bits = std::uint64_t;
constexpr hn::CappedTag<Word, 16> tag;

HWY_INLINE Count lanes() { return static_cast<Count>(hn::Lanes(tag)); }
HWY_INLINE Count count_of(Bits bits) { return __builtin_popcountll(bits); }

// The bits of word `w` that are columns of the array.
HWY_INLINE Bits columns_in(const PeGrid& grid, Count w) {
  const Count cols = grid.config.cols - 64 * w;
  return cols >= 64 ? ~Bits{0} : (Bits{1} << cols) - 1;
}

// Calls `apply` for each vector of word `w`'s columns in which `enable` has a bit. The others are
// clock-gated.
template <class Apply>
HWY_INLINE void where(Bits enable, Count w, const Apply& apply) {
  for (Count col = 64 * w; enable != 0; col += lanes(), enable >>= lanes()) {
    const Bits part = enable & ((Bits{1} << lanes()) - 1);
    if (part != 0) apply(col, hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&part)));
  }
}

HWY_INLINE void copy_where(Bits enable, Count w, const Word* from, Word* to) {
  where(enable, w, [&](Count col, auto mask) HWY_ATTR {
    hn::Store(hn::IfThenElse(mask, hn::Load(tag, from + col), hn::Load(tag, to + col)), tag,
              to + col);
  });
}

HWY_INLINE Bits select(Bits enable, Bits chosen, Bits kept) {
  return (chosen & enable) | (kept & ~enable);
}

template <class Number>
HWY_INLINE void multiply_add_row(const Word* left, const Word* other, Word* sums, Count cols) {
  constexpr hn::CappedTag<Number, 16> number;
  for (Count col = 0; col < cols; col += lanes()) {
    const auto product = hn::Mul(hn::BitCast(number, hn::LoadU(tag, left + col)),
                                 hn::BitCast(number, hn::Load(tag, other + col)));
    const auto sum = hn::Add(hn::BitCast(number, hn::Load(tag, sums + col)), product);
    hn::Store(hn::BitCast(tag, sum), tag, sums + col);
  }
}

// Every PE's MAC. A register that is not valid holds zero, so none needs a mask.
HWY_INLINE void multiply_add(PeGrid& grid, const Plane& others, Count first_row,
                             const Plane& sums) {
  const Count rows = grid.config.rows;
  const Count cols = grid.config.cols;
  const Arithmetic& arithmetic = *grid.arithmetic;
  const NumberKind kind = arithmetic.kind();
  const Word* left = grid.left.row(0);
  const Count left_pitch = grid.left.pitch() + 1;  // past one more skew register
  Plane::Cursor other = others.cursor(first_row);
  Plane::Cursor sum = sums.cursor(0);
  for (Count r = 0; r < rows; ++r, left += left_pitch, other.next(), sum.next()) {
    if (kind == NumberKind::integer) {
      multiply_add_row<Word>(left, other.row, sum.row, cols);
    } else if (kind == NumberKind::floating) {
      multiply_add_row<float>(left, other.row, sum.row, cols);
    } else {
      for (Count c = 0; c < cols; ++c) {
        sum.row[c] = arithmetic.fixed_mac(sum.row[c], left[c], other.row[c], grid.overflows);
      }
    }
  }
}

// Moves each row's bits one column to the right, and takes column 0's from `entering`.
template <class Entering>
HWY_INLINE void shift_right(const PeGrid& grid, BitPlane& plane, Count rows,
                            const Entering& entering) {
  for (Count w = grid.words - 1; w > 0; --w) {
    Bits* HWY_RESTRICT bits = plane.word(w);
    const Bits* HWY_RESTRICT before = plane.word(w - 1);
    const Bits columns = columns_in(grid, w);
    for (Count r = 0; r < rows; ++r) bits[r] = (bits[r] << 1 | before[r] >> 63) & columns;
  }
  Bits* HWY_RESTRICT bits = plane.word(0);
  const Bits columns = columns_in(grid, 0);
  for (Count r = 0; r < rows; ++r) bits[r] = (bits[r] << 1 | entering(r)) & columns;
}

// Row r takes its lane of the left word, and the word's control, r cycles late.
HWY_INLINE void clock_left_operand(PeGrid& grid, const EdgeWord& word) {
  const Count rows = grid.config.rows;
  grid.left.advance();
  Word* entry = grid.left.row(0);
  const Count pitch = grid.left.pitch();
  for (Count r = 0; r < word.lanes; ++r) entry[r * pitch] = word.values[r];
  for (Count r = word.lanes; r < rows; ++r) entry[r * pitch] = 0;

  grid.left_control.advance();
  Word* used = grid.left_control.row(0);
  Word* first = grid.left_control.row(1);
  Word* last = grid.left_control.row(2);
  *used = static_cast<Word>(word.lanes);
  *first = word.first ? 1 : 0;
  *last = word.last ? 1 : 0;
  shift_right(grid, grid.left_valid, rows, [used](Count r) { return Bits{r < used[r]}; });
  shift_right(grid, grid.first, rows, [first](Count r) { return static_cast<Bits>(first[r]); });
  shift_right(grid, grid.last, rows, [last](Count r) { return static_cast<Bits>(last[r]); });
}

// Column c takes its lane of the top word c cycles late, or at once without skew.
HWY_INLINE void clock_top_edge(PeGrid& grid, const EdgeWord& word, bool skewed) {
  const Count cols = grid.config.cols;
  grid.top.advance();
  grid.top_lanes.advance();
  Word* used = grid.top_lanes.row(0);
  std::fill_n(used, skewed ? 1 : cols, static_cast<Word>(word.lanes));
  if (!word.present && !grid.outputs_stay) return;  // no register will take it
  Plane::Cursor entry = grid.top.cursor(skewed ? 0 : cols - 1);
  const Word* values = word.values;
  for (Count c = cols - 1, used_lanes = word.lanes; c >= 0; --c) {
    entry.row[c] = c < used_lanes ? values[c] : 0;
    if (skewed) entry.next();
  }
}

// The columns of word `w` whose top edge holds a value in this cycle.
HWY_INLINE Bits top_valid(PeGrid& grid, Count w) {
  const Word* used = grid.top_lanes.row(0);
  Bits valid = 0;
  for (Count col = 64 * w; col < std::min(64 * w + 64, grid.config.cols); col += lanes()) {
    Bits part = 0;
    hn::StoreMaskBits(tag,
                      hn::Lt(hn::Iota(tag, static_cast<Word>(col)), hn::LoadU(tag, used + col)),
                      reinterpret_cast<std::uint8_t*>(&part));
    valid |= part << col % 64;
  }
  return valid & columns_in(grid, w);
}

// The stationary operand descends its chain, bottom row first. All of a column reach their rows in
// the cycle in which the last one enters, and stop there.
HWY_INLINE void clock_preload(PeGrid& grid, const EdgeWord& word) {
  const Count rows = grid.config.rows;
  const bool overlap = grid.config.overlap_folds;
  Plane& chain = overlap ? grid.shadow : grid.held;
  BitPlane& chain_valid = overlap ? grid.shadow_valid : grid.held_valid;

  clock_top_edge(grid, word, overlap);
  if (overlap) shift_right(grid, grid.top_present, 1, [&](Count) { return Bits{word.present}; });
  for (Count w = 0; w < grid.words; ++w) {
    Bits* moving = grid.moving.word(w);
    Bits* valid = chain_valid.word(w);
    Bits& stopped = *grid.top_last.word(w);
    Bits loading = *grid.top_present.word(w);
    if (!overlap) loading = word.present ? columns_in(grid, w) : 0;
    if ((loading | moving[0]) != 0) {
      for (Count r = rows - 1; r > 0; --r) {
        moving[r] = moving[r - 1] & ~stopped;
        valid[r] = select(moving[r], valid[r - 1], valid[r]);
        copy_where(moving[r], w, chain.row(r - 1), chain.row(r));
      }
      moving[0] = loading;
      valid[0] = select(loading, top_valid(grid, w), valid[0]);
      copy_where(loading, w, grid.top.row(grid.config.cols - 1), chain.row(0));
    }
    if (!overlap) stopped = word.last ? ~Bits{0} : 0;
  }
  if (overlap) shift_right(grid, grid.top_last, 1, [&](Count) { return Bits{word.last}; });
}

// WS and IS: partial sums fall past the stationary operand.
HWY_INLINE BottomWord clock_falling_sums(PeGrid& grid, const EdgeWord& top_word) {
  const Count rows = grid.config.rows;
  const Count cols = grid.config.cols;
  for (Count w = 0; w < grid.words && grid.config.overlap_folds; ++w) {
    const Bits* swap = grid.first.word(w);
    Bits* held_valid = grid.held_valid.word(w);
    const Bits* shadow_valid = grid.shadow_valid.word(w);
    for (Count r = 0; r < rows; ++r) {
      if (swap[r] == 0) continue;
      held_valid[r] = select(swap[r], shadow_valid[r], held_valid[r]);
      copy_where(swap[r], w, grid.shadow.row(r), grid.held.row(r));
    }
  }
  clock_preload(grid, top_word);

  grid.bottom.advance();
  std::fill_n(grid.bottom.row(0), grid.bottom.pitch(), 0);
  multiply_add(grid, grid.held, 0, grid.bottom);

  Count macs = 0;
  for (Count w = 0; w < grid.words; ++w) {
    const Bits* left_valid = grid.left_valid.word(w);
    const Bits* held_valid = grid.held_valid.word(w);
    Bits* sum_valid = grid.falling_valid.word(w);
    Bits above = 0;
    for (Count r = 0; r < rows; ++r) {
      const Bits mac = left_valid[r] & held_valid[r];
      macs += count_of(mac);
      above = std::exchange(sum_valid[r], above | mac);
    }
    grid.results += count_of(sum_valid[rows - 1]);
  }
  grid.macs += macs;

  const BottomWord word{grid.sums_leaving || grid.first.at(rows - 1, cols - 1),
                        grid.last.at(rows - 1, cols - 1)};
  grid.sums_leaving = word.present && !word.last;
  return word;
}

// Results that wait in the shadow registers shift down a column together, once its bottom PE is
// done.
HWY_INLINE BottomWord clock_shift_drain(PeGrid& grid) {
  const Count rows = grid.config.rows;
  const Count cols = grid.config.cols;
  const BottomWord word{grid.moving.at(rows - 1, cols - 1), grid.drain_last.at(rows - 1, cols - 1)};
  for (Count w = 0; w < grid.words; ++w) {
    Bits* moving = grid.moving.word(w);
    Bits* last = grid.drain_last.word(w);
    Bits* valid = grid.shadow_valid.word(w);
    if (moving[rows - 1] == 0) continue;
    grid.results += count_of(moving[rows - 1] & valid[rows - 1]);
    copy_where(moving[rows - 1], w, grid.shadow.row(rows - 1), grid.bottom.row(rows - 1));
    for (Count r = rows - 1; r > 0; --r) {
      moving[r] = moving[r - 1];
      last[r] = last[r - 1];
      valid[r] = select(moving[r], valid[r - 1], valid[r]);
      copy_where(moving[r], w, grid.shadow.row(r - 1), grid.shadow.row(r));
    }
    moving[0] = last[0] = 0;
  }
  return word;
}

// OS: both operands stream past the accumulators.
HWY_INLINE BottomWord clock_resting_sums(PeGrid& grid, const EdgeWord& top_word) {
  const Count rows = grid.config.rows;
  const Count cols = grid.config.cols;
  const bool shifts = grid.config.drain == Drain::shift;
  clock_top_edge(grid, top_word, true);
  grid.bottom.advance();
  BottomWord word = shifts ? clock_shift_drain(grid) : BottomWord{};

  multiply_add(grid, grid.top, cols - 1, grid.held);

  Count macs = 0;
  Bits completed = 0;  // ends as the last word's
  for (Count w = 0; w < grid.words; ++w) {
    const Bits* left_valid = grid.left_valid.word(w);
    const Bits* complete = grid.last.word(w);
    Bits* falling_valid = grid.falling_valid.word(w);
    Bits* sum_valid = grid.held_valid.word(w);
    Bits above = top_valid(grid, w);
    completed = 0;
    for (Count r = 0; r < rows; ++r) {
      const Bits mac = left_valid[r] & above;
      above = std::exchange(falling_valid[r], above);
      macs += count_of(mac);
      sum_valid[r] |= mac;
      if (complete[r] == 0) continue;

      // A complete sum goes to its shadow register, or straight onto the column's bus.
      completed |= complete[r];
      Word* sums = grid.held.row(r);
      copy_where(complete[r], w, sums, shifts ? grid.shadow.row(r) : grid.bottom.row(rows - 1));
      where(complete[r], w, [&](Count col, auto mask) HWY_ATTR {
        hn::Store(hn::IfThenZeroElse(mask, hn::Load(tag, sums + col)), tag, sums + col);
      });
      Bits& shadow_valid = grid.shadow_valid.word(w)[r];
      shadow_valid = select(complete[r], sum_valid[r], shadow_valid);
      if (!shifts) grid.results += count_of(complete[r] & sum_valid[r]);
      sum_valid[r] &= ~complete[r];
    }
    if (const Bits starting = complete[rows - 1]; shifts && starting != 0) {
      for (Count r = 0; r < rows; ++r) grid.moving.word(w)[r] |= starting;
      *grid.drain_last.word(w) |= starting;
    }
  }
  grid.macs += macs;

  if (!shifts) word = {(completed >> (cols - 1) % 64 & 1) != 0, grid.last.at(rows - 1, cols - 1)};
  return word;
}

BottomWord clock_grid(PeGrid& grid, const EdgeWord& left_word, const EdgeWord& top_word) {
  clock_left_operand(grid, left_word);
  return grid.outputs_stay ? clock_resting_sums(grid, top_word)
                           : clock_falling_sums(grid, top_word);
}

}  // namespace systolab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace systolab {

HWY_EXPORT(clock_grid);

BottomWord PeGrid::clock(const EdgeWord& left_word, const EdgeWord& top_word) {
  return HWY_DYNAMIC_DISPATCH(clock_grid)(*this, left_word, top_word);
}

}  // namespace systolab
#endif
