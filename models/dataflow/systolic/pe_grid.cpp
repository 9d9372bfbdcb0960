#include "models/dataflow/systolic/pe_grid.h"

#include <cstring>

namespace systolab {
namespace {

constexpr Count widest_vector = 16;  // words

}  // namespace

Plane::Plane(Count rows, Count cols)
    : rows_(rows), pitch_(round_up(cols, widest_vector)), words_(rows * pitch_) {}

// An odd number of cache lines a row keeps the rows out of each other's cache sets.
ShiftRows::ShiftRows(Count rows, Count length)
    : length_(length),
      pitch_((ceil_div(2 * length + 64, widest_vector) | 1) * widest_vector),
      head_(pitch_ - length),
      words_(rows * pitch_) {}

void ShiftRows::move_back(Count used) {
  head_ = pitch_ - length_;
  for (Count r = 0; r < used; ++r) std::memcpy(row(r), row(r) - head_, length_ * sizeof(Word));
}

PeGrid::PeGrid(const ArrayConfig& array, bool output_stationary)
    : config(array), outputs_stay(output_stationary) {}

void PeGrid::show(ArrayFrame& frame) {
  const Count rows = config.rows;
  const Count cols = config.cols;
  const bool shifts = config.drain == Drain::shift;
  const auto signal = [](Word value, bool valid) { return Signal{valid ? value : 0, valid}; };
  frame.pes.resize(rows * cols);
  frame.top.resize(cols);
  frame.bottom.assign(cols, {});
  for (Count c = 0; c < cols; ++c) {
    frame.top[c] = signal(top.row(cols - 1)[c], c < top_lanes.row(0)[c]);
    if (outputs_stay && shifts) frame.bottom[c] = signal(bottom.row(rows - 1)[c], drained.at(0, c));
    for (Count r = 0; r < rows; ++r) {
      PeFrame& pe = frame.pes[r * cols + c];
      const Signal resting = signal(held.row(r)[c], held_valid.at(r, c));
      pe.left = signal(left.row(r)[r + c], left_valid.at(r, c));
      pe.other = outputs_stay ? signal(top.row(cols - 1 + r)[c], falling_valid.at(r, c)) : resting;
      pe.sum = outputs_stay ? resting : signal(bottom.row(r)[c], falling_valid.at(r, c));
      pe.shadow = signal(shadow.row(r)[c],
                         shadow_valid.at(r, c) && (outputs_stay ? shifts : config.overlap_folds));
      pe.mac = pe.left.valid && pe.other.valid;
      if (outputs_stay && last.at(r, c)) {  // the sum has just left the accumulator
        pe.sum = signal(shifts ? shadow.row(r)[c] : bottom.row(rows - 1)[c], pe.mac);
        if (!shifts) frame.bottom[c] = pe.sum;
      }
    }
    if (!outputs_stay) frame.bottom[c] = frame.pes[(rows - 1) * cols + c].sum;
  }
}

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
