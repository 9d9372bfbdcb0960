#include "models/array/pe_grid.h"

#include <cstring>

namespace systolab {
namespace {

constexpr Count widest_vector = 16;  // words

}  // namespace

Plane::Plane(Count rows, Count cols)
    : rows_(rows),
      pitch_(round_up(cols, widest_vector)),
      words_(hwy::AllocateAligned<Word>(rows * pitch_)) {
  if (!words_) throw std::bad_alloc();
  std::fill_n(words_.get(), rows * pitch_, 0);
}

// An odd number of cache lines a row keeps the rows out of each other's cache sets.
ShiftRows::ShiftRows(Count rows, Count length)
    : rows_(rows),
      length_(length),
      pitch_((ceil_div(2 * length + 64, widest_vector) | 1) * widest_vector),
      head_(pitch_ - length),
      words_(rows * pitch_) {}

void ShiftRows::advance() {
  if (head_ == 0) {
    head_ = pitch_ - length_;
    for (Count r = 0; r < rows_; ++r) std::memcpy(row(r), row(r) - head_, length_ * sizeof(Word));
  }
  --head_;
}

PeGrid::PeGrid(const ArrayConfig& array, bool output_stationary)
    : config(array), outputs_stay(output_stationary) {}

// Column c left the bottom PEs cols - 1 - c cycles ago.
void PeGrid::read_bottom(Word* word, Count lanes) const {
  for (const auto& [row, done, count] :
       bottom.stretches(config.rows - 1 + config.cols - lanes, lanes)) {
    const Count col = lanes - 1 - done;
    for (Count i = 0, step = bottom.pitch() - 1; i < count; ++i)
      word[col - i] = row[col + i * step];
  }
}

}  // namespace systolab
