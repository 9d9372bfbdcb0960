// The address generator at the input scratchpad: it reads a tile of an image as a GEMM's matrix.
#pragma once

#include "models/spec/precision.h"

namespace systolab {

// One spatial axis. Output o and tap t read position first + o * stride + t * dilation, which is
// padding unless it lies in [0, size).
struct Window {
  Count outputs = 1;
  Count taps = 1;
  Count stride = 1;
  Count dilation = 1;
  Count first = 0;
  Count size = 1;
  Count pitch = 0;  // elements from one position to the next

  Count pairs_inside() const;
};

// Where each element of the matrix goes: element (row, tap, channel) is at the sum of the products.
struct MatrixPitches {
  Count row, tap, channel;
};

// A row for each sample and output position; a column for each tap and channel. A plain matrix is
// the case of `outer_m` rows, `channels` columns and windows of one.
struct Im2col {
  Count address = 0;
  Precision precision = Precision::int8;
  Count first = 0;    // in elements, like the pitches
  Count outer_m = 1;  // the samples of a convolution
  Count outer_m_pitch = 0;
  std::array<Window, 3> axes;  // depth, height, width
  Count channels = 1;          // of one group
  Count channel_pitch = 1;
  Count group_pitch = 0;
  Word padding = 0;  // the input's zero point

  Count rows() const { return outer_m * axes[0].outputs * axes[1].outputs * axes[2].outputs; }
  Count taps() const { return axes[0].taps * axes[1].taps * axes[2].taps; }
  Count columns() const { return taps() * channels; }
  bool is_all_padding() const { return axes[0].size * axes[1].size * axes[2].size == 0; }
  // The matrix's elements that are not padding.
  Count stored_elements() const;

  // Writes one group's matrix, and leaves the places of padding as they are.
  void read(const std::byte* memory, Count group, Word* matrix, const MatrixPitches& pitches) const;
};

}  // namespace systolab
