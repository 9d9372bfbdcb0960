// One clock of a PeGrid: the register level's kernel.
#include <utility>

#include "models/dataflow/systolic/pe_grid.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/dataflow/systolic/pe_clock.cpp"
#include <hwy/foreach_target.h>  // compiles this file again for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace systolab::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Bits = std::uint64_t;
constexpr hn::CappedTag<Word, 16> tag;

HWY_INLINE Count lanes() { return static_cast<Count>(hn::Lanes(tag)); }
HWY_INLINE Count count_of(Bits bits) { return __builtin_popcountll(bits); }
HWY_INLINE Bits select(Bits enable, Bits chosen, Bits kept) {
  return (chosen & enable) | (kept & ~enable);
}

// `Pitch` is the padded width of a narrow array, whose loops along a row then unroll; or else 0.
template <Count Pitch>
class Kernel {
 public:
  explicit Kernel(PeGrid& grid)
      : grid_(grid),
        rows_(grid.config.rows),
        cols_(grid.config.cols),
        any_pitch_(grid.held.pitch()),
        held_(grid.held.row(0)),
        shadow_(grid.shadow.row(0)) {}

  HWY_INLINE BottomWord clock(const EdgeWord& left_word, const EdgeWord& top_word) {
    clock_left_operand(left_word);
    return grid_.outputs_stay ? clock_resting_sums(top_word) : clock_falling_sums(top_word);
  }

 private:
  HWY_INLINE Count pitch() const { return Pitch > 0 ? Pitch : any_pitch_; }
  HWY_INLINE Count words() const { return ceil_div(pitch(), 64); }

  // The bits of word `w` that are columns of the array.
  HWY_INLINE Bits columns_in(Count w) const {
    const Count cols = cols_ - 64 * w;
    return cols >= 64 ? ~Bits{0} : (Bits{1} << cols) - 1;
  }

  // Calls `apply` with each vector of word `w`'s columns, and its part of `enable`.
  template <class Apply>
  HWY_INLINE void where(Bits enable, Count w, const Apply& apply) const {
    const Count end = std::min(pitch(), 64 * w + 64);
    for (Count col = 64 * w; col < end; col += lanes(), enable >>= lanes()) {
      const Bits part = enable & ((Bits{1} << lanes()) - 1);
      // In a wide array, most vectors have no bit, and the test pays for itself.
      if (Pitch > 0 || part != 0)
        apply(col, hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&part)));
    }
  }

  HWY_INLINE void copy_where(Bits enable, Count w, const Word* from, Word* to) const {
    where(enable, w, [&](Count col, auto mask) HWY_ATTR {
      hn::Store(hn::IfThenElse(mask, hn::Load(tag, from + col), hn::Load(tag, to + col)), tag,
                to + col);
    });
  }

  // Calls `apply` with left operands, other operands and sums, and how many there are of each. Of
  // the last two, the one that is not held falls through the plane `falling`, from `first_row` on.
  // A wide array is seldom full, so it goes by words, and leaves out those in which no PE has both
  // operands.
  template <bool SumsFall, class Apply>
  HWY_INLINE void for_each_run(const Plane& falling, Count first_row, const Apply& apply) const {
    const Word* left = grid_.left.row(0);
    const Count left_pitch = grid_.left.pitch() + 1;  // past one more skew register
    const Bits* left_valid = grid_.left_valid.word(0);
    const Bits* other_valid = (SumsFall ? grid_.held_valid : grid_.falling_valid).word(0);
    Word* held = held_;
    for (Plane::Stretch stretch : falling.stretches(first_row, grid_.used_rows)) {
      for (; stretch.count > 0; --stretch.count, stretch.row += pitch(), left += left_pitch,
                                held += pitch(), ++left_valid, ++other_valid) {
        for (Count w = 0, col = 0; w < words(); ++w, col += 64) {
          if (Pitch == 0 && (left_valid[w * rows_] & other_valid[w * rows_]) == 0) continue;
          apply(std::min<Count>(64, pitch() - col), left + col,
                (SumsFall ? held : stretch.row) + col, (SumsFall ? stretch.row : held) + col);
        }
      }
    }
  }

  template <class Number>
  HWY_INLINE void multiply_add_run(Count count, const Word* left, const Word* other,
                                   Word* sum) const {
    constexpr hn::CappedTag<Number, 16> number;
    for (Count col = 0; col < count; col += lanes()) {
      const auto product = hn::Mul(hn::BitCast(number, hn::LoadU(tag, left + col)),
                                   hn::BitCast(number, hn::Load(tag, other + col)));
      hn::Store(hn::BitCast(tag, hn::Add(hn::BitCast(number, hn::Load(tag, sum + col)), product)),
                tag, sum + col);
    }
  }

  // Every PE's MAC. A register that is not valid holds zero, so none needs a mask.
  template <bool SumsFall>
  HWY_INLINE void multiply_add(const Plane& falling, Count first_row) const {
    const Arithmetic& arithmetic = *grid_.arithmetic;
    const auto each_run = [&](const auto& apply)
                              HWY_ATTR { for_each_run<SumsFall>(falling, first_row, apply); };
    if (const auto& bundles = grid_.selection) {
      each_run([&](Count count, const Word* left, const Word* other, Word* sum) HWY_ATTR {
        for (Count c = 0; c < count; ++c) {
          const auto [weight, input] = bundles->weights_on_top
                                           ? bundles->top.select(other[c], bundles->left, left[c])
                                           : bundles->left.select(left[c], bundles->top, other[c]);
          sum[c] = arithmetic.mac(sum[c], input, weight, grid_.overflows);
        }
      });
    } else if (arithmetic.kind() == NumberKind::integer) {
      each_run([&](auto... run) HWY_ATTR { multiply_add_run<Word>(run...); });
    } else if (arithmetic.kind() == NumberKind::floating) {
      each_run([&](auto... run) HWY_ATTR { multiply_add_run<float>(run...); });
    } else {
      const FixedMac mac = arithmetic.fixed_mac();
      each_run([&](Count count, const Word* left, const Word* other, Word* sum) HWY_ATTR {
        Count overflows = 0;
        for (Count c = 0; c < count; ++c) sum[c] = mac(sum[c], left[c], other[c], overflows);
        grid_.overflows += overflows;
      });
    }
  }

  // Moves each row's bits one column to the right, and takes column 0's from `entering`.
  template <class Entering>
  HWY_INLINE void shift_right(BitPlane& plane, Count rows, const Entering& entering) const {
    for (Count w = words() - 1; w > 0; --w) {
      Bits* HWY_RESTRICT bits = plane.word(w);
      const Bits* HWY_RESTRICT before = plane.word(w - 1);
      const Bits columns = columns_in(w);
      for (Count r = 0; r < rows; ++r) bits[r] = (bits[r] << 1 | before[r] >> 63) & columns;
    }
    Bits* HWY_RESTRICT bits = plane.word(0);
    const Bits columns = columns_in(0);
    for (Count r = 0; r < rows; ++r) bits[r] = (bits[r] << 1 | entering(r)) & columns;
  }

  // Row r takes its lane of the left word, and the word's control, r cycles late.
  HWY_INLINE void clock_left_operand(const EdgeWord& word) {
    const Count used_rows = grid_.used_rows = std::max(grid_.used_rows, word.lanes);
    grid_.left.advance(used_rows);
    Word* entry = grid_.left.row(0);
    const Count step = grid_.left.pitch();
    for (Count r = 0; r < word.lanes; ++r) entry[r * step] = word.values[r];
    for (Count r = word.lanes; r < used_rows; ++r) entry[r * step] = 0;

    grid_.left_control.advance(3);
    Word* used = grid_.left_control.row(0);
    Word* first = grid_.left_control.row(1);
    Word* last = grid_.left_control.row(2);
    *used = static_cast<Word>(word.lanes);
    *first = word.first ? 1 : 0;
    *last = word.last ? 1 : 0;
    shift_right(grid_.left_valid, used_rows, [used](Count r) { return Bits{r < used[r]}; });

    // The planes of markers are clock-gated while they hold none.
    grid_.since_marker = word.first || word.last ? 0 : grid_.since_marker + 1;
    if (!has_markers()) return;
    shift_right(grid_.first, rows_, [first](Count r) { return static_cast<Bits>(first[r]); });
    shift_right(grid_.last, rows_, [last](Count r) { return static_cast<Bits>(last[r]); });
  }

  HWY_INLINE bool has_markers() const { return grid_.since_marker < rows_ + cols_; }

  // Column c takes its lane of the top word c cycles late, or at once without skew.
  HWY_INLINE void clock_top_edge(const EdgeWord& word, bool skewed) {
    grid_.top.advance();
    grid_.top_lanes.advance(1);
    std::fill_n(grid_.top_lanes.row(0), skewed ? 1 : cols_, static_cast<Word>(word.lanes));
    if (!word.present && !grid_.outputs_stay) return;  // no register will take it
    Word* values = grid_.padded_top.data();
    std::fill(std::copy_n(word.values, word.lanes, values), values + cols_, 0);
    if (!skewed) {
      std::copy_n(values, cols_, grid_.top.row(cols_ - 1));
      return;
    }
    for (const auto& [row, first, count] : grid_.top.stretches(0, cols_)) {
      const Count col = cols_ - 1 - first;
      for (Count i = 0; i < count; ++i) row[col + i * (pitch() - 1)] = values[col - i];
    }
  }

  // The columns of word `w` whose top edge holds a value in this cycle.
  HWY_INLINE Bits top_valid(Count w) const {
    const Word* used = grid_.top_lanes.row(0);
    Bits valid = 0;
    for (Count col = 64 * w; col < std::min(64 * w + 64, pitch()); col += lanes()) {
      Bits part = 0;
      hn::StoreMaskBits(tag,
                        hn::Lt(hn::Iota(tag, static_cast<Word>(col)), hn::LoadU(tag, used + col)),
                        reinterpret_cast<std::uint8_t*>(&part));
      valid |= part << col % 64;
    }
    return valid & columns_in(w);
  }

  // One step down of a chain's registers, in the columns that `moving` has for each row.
  HWY_INLINE void shift_down(Word* chain, Bits* valid, Bits* moving, Bits stopped, Count w) const {
    Bits valid_here = valid[rows_ - 1];
    for (Count r = rows_ - 1; r > 0; --r) {
      const Bits enable = moving[r] = moving[r - 1] & ~stopped;
      const Bits valid_above = valid[r - 1];
      valid[r] = select(enable, valid_above, std::exchange(valid_here, valid_above));
      copy_where(enable, w, chain + (r - 1) * pitch(), chain + r * pitch());
    }
  }

  // The stationary operand descends its chain, bottom row first. All of a column reach their rows
  // in the cycle in which the last one enters, and stop there.
  HWY_INLINE void clock_preload(const EdgeWord& word) {
    const bool overlap = grid_.config.overlap_folds;
    Word* chain = overlap ? shadow_ : held_;
    clock_top_edge(word, overlap);
    if (overlap) shift_right(grid_.top_present, 1, [&](Count) { return Bits{word.present}; });
    for (Count w = 0; w < words(); ++w) {
      Bits* moving = grid_.moving.word(w);
      Bits* valid = (overlap ? grid_.shadow_valid : grid_.held_valid).word(w);
      Bits& stopped = *grid_.top_last.word(w);
      Bits loading = *grid_.top_present.word(w);
      if (!overlap) loading = word.present ? columns_in(w) : 0;
      if ((loading | moving[0]) != 0) {
        shift_down(chain, valid, moving, stopped, w);
        moving[0] = loading;
        valid[0] = select(loading, top_valid(w), valid[0]);
        copy_where(loading, w, grid_.top.row(cols_ - 1), chain);
      }
      if (!overlap) stopped = word.last ? ~Bits{0} : 0;
    }
    if (overlap) shift_right(grid_.top_last, 1, [&](Count) { return Bits{word.last}; });
  }

  // WS and IS: partial sums fall past the stationary operand.
  HWY_INLINE BottomWord clock_falling_sums(const EdgeWord& top_word) {
    for (Count w = 0; w < words() && grid_.config.overlap_folds && has_markers(); ++w) {
      const Bits* swap = grid_.first.word(w);
      Bits* held_valid = grid_.held_valid.word(w);
      const Bits* shadow_valid = grid_.shadow_valid.word(w);
      for (Count r = 0; r < rows_; ++r) {
        const Bits enable = swap[r];
        if (enable == 0) continue;
        held_valid[r] = select(enable, shadow_valid[r], held_valid[r]);
        copy_where(enable, w, shadow_ + r * pitch(), held_ + r * pitch());
      }
    }
    clock_preload(top_word);

    grid_.bottom.advance();
    Word* new_sums = grid_.bottom.row(0);
    for (Count col = 0; col < pitch(); col += lanes())
      hn::Store(hn::Zero(tag), tag, new_sums + col);
    multiply_add<true>(grid_.bottom, 0);

    Count macs = 0;
    for (Count w = 0; w < words(); ++w) {
      const Bits* left_valid = grid_.left_valid.word(w);
      const Bits* held_valid = grid_.held_valid.word(w);
      Bits* sum_valid = grid_.falling_valid.word(w);
      Bits above = 0;
      for (Count r = 0; r < rows_; ++r) {
        const Bits mac = left_valid[r] & held_valid[r];
        macs += count_of(mac);
        above = std::exchange(sum_valid[r], above | mac);
      }
      grid_.results += count_of(sum_valid[rows_ - 1]);
    }
    grid_.macs += macs;

    const BottomWord word{grid_.sums_leaving || grid_.first.at(rows_ - 1, cols_ - 1),
                          grid_.last.at(rows_ - 1, cols_ - 1)};
    grid_.sums_leaving = word.present && !word.last;
    return word;
  }

  // Results that wait in the shadow registers shift down a column together, once its bottom PE is
  // done.
  HWY_INLINE BottomWord clock_shift_drain() {
    const Count bottom = rows_ - 1;
    const BottomWord word{grid_.moving.at(bottom, cols_ - 1),
                          grid_.drain_last.at(bottom, cols_ - 1)};
    for (Count w = 0; w < words(); ++w) {
      Bits* moving = grid_.moving.word(w);
      Bits* last = grid_.drain_last.word(w);
      Bits* valid = grid_.shadow_valid.word(w);
      grid_.results += count_of(*grid_.drained.word(w) = moving[bottom] & valid[bottom]);
      if (moving[bottom] == 0) continue;
      copy_where(moving[bottom], w, shadow_ + bottom * pitch(), grid_.bottom.row(bottom));
      shift_down(shadow_, valid, moving, 0, w);
      for (Count r = 0; r < rows_; ++r)
        valid[r] &= ~last[r];  // nothing follows a fold's last result
      std::shift_right(last, last + rows_, 1);
      moving[0] = last[0] = 0;
    }
    return word;
  }

  // A complete sum goes to its shadow register, or straight onto the column's bus. Gives the
  // columns of word `w` that have one.
  HWY_INLINE Bits capture_sums(Count w, bool shifts) {
    const Bits* complete = grid_.last.word(w);
    Bits* sum_valid = grid_.held_valid.word(w);
    Bits* shadow_valid = grid_.shadow_valid.word(w);
    Word* bus = grid_.bottom.row(rows_ - 1);
    Bits completed = 0;
    for (Count r = 0; r < rows_; ++r) {
      const Bits enable = complete[r];
      if (enable == 0) continue;
      completed |= enable;
      Word* sums = held_ + r * pitch();
      copy_where(enable, w, sums, shifts ? shadow_ + r * pitch() : bus);
      where(enable, w, [&](Count col, auto mask) HWY_ATTR {
        hn::Store(hn::IfThenZeroElse(mask, hn::Load(tag, sums + col)), tag, sums + col);
      });
      shadow_valid[r] = select(enable, sum_valid[r], shadow_valid[r]);
      if (!shifts) grid_.results += count_of(enable & sum_valid[r]);
      sum_valid[r] &= ~enable;
    }
    if (const Bits starting = complete[rows_ - 1]; shifts && starting != 0) {
      Bits* moving = grid_.moving.word(w);
      for (Count r = 0; r < rows_; ++r) moving[r] |= starting;
      *grid_.drain_last.word(w) |= starting;
    }
    return completed;
  }

  // OS: both operands stream past the accumulators.
  HWY_INLINE BottomWord clock_resting_sums(const EdgeWord& top_word) {
    const bool shifts = grid_.config.drain == Drain::shift;
    clock_top_edge(top_word, true);
    grid_.bottom.advance();
    const BottomWord shifted = shifts ? clock_shift_drain() : BottomWord{};
    Count macs = 0;

    for (Count w = 0; w < words(); ++w) {
      const Bits* left_valid = grid_.left_valid.word(w);
      Bits* falling_valid = grid_.falling_valid.word(w);
      Bits* sum_valid = grid_.held_valid.word(w);
      Bits above = top_valid(w);
      for (Count r = 0; r < rows_; ++r) {
        const Bits mac = left_valid[r] & above;
        above = std::exchange(falling_valid[r], above);
        macs += count_of(mac);
        sum_valid[r] |= mac;
      }
    }
    multiply_add<false>(grid_.top, cols_ - 1);
    Bits completed = 0;  // ends as the last word's
    for (Count w = 0; w < words() && has_markers(); ++w) completed = capture_sums(w, shifts);
    grid_.macs += macs;
    return shifts ? shifted
                  : BottomWord{(completed >> (cols_ - 1) % 64 & 1) != 0,
                               grid_.last.at(rows_ - 1, cols_ - 1)};
  }

  PeGrid& grid_;
  // Copies, which the compiler can keep in registers across the stores to the planes.
  const Count rows_, cols_, any_pitch_;
  Word* const held_;
  Word* const shadow_;
};

BottomWord clock_grid(PeGrid& grid, const EdgeWord& left_word, const EdgeWord& top_word) {
  if (grid.held.pitch() == 16) return Kernel<16>(grid).clock(left_word, top_word);
  if (grid.held.pitch() == 32) return Kernel<32>(grid).clock(left_word, top_word);
  return Kernel<0>(grid).clock(left_word, top_word);
}

}  // namespace systolab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "models/dataflow/dispatch.h"

namespace systolab {

BottomWord PeGrid::clock(const EdgeWord& left_word, const EdgeWord& top_word) {
  static const auto kernel = SYSTOLAB_BEST_KERNEL(clock_grid);
  return kernel(*this, left_word, top_word);
}

}  // namespace systolab
#endif
