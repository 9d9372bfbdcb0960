#include "models/spec/im2col.h"

#include <vector>

namespace systolab {
namespace {

constexpr Count outside = -1;

// The offset that each output and tap of the axes so far reads, outputs outermost.
struct Offsets {
  Count outputs = 1;
  Count taps = 1;
  std::vector<Count> table{0};

  Offsets along(const Window& axis) const {
    Offsets wider{outputs * axis.outputs, taps * axis.taps, {}};
    wider.table.reserve(wider.outputs * wider.taps);
    for (Count output = 0; output < wider.outputs; ++output) {
      const Count start = axis.first + output % axis.outputs * axis.stride;
      const Count* outer = &table[output / axis.outputs * taps];
      for (Count outer_tap = 0; outer_tap < taps; ++outer_tap) {
        for (Count tap = 0; tap < axis.taps; ++tap) {
          const Count position = start + tap * axis.dilation;
          const bool inside = outer[outer_tap] != outside && position >= 0 && position < axis.size;
          wider.table.push_back(inside ? outer[outer_tap] + position * axis.pitch : outside);
        }
      }
    }
    return wider;
  }
};

}  // namespace

Count Window::pairs_inside() const {
  if (first >= 0 && first + (outputs - 1) * stride + (taps - 1) * dilation < size) {
    return outputs * taps;
  }
  Count pairs = 0;
  for (Count tap = 0; tap < taps; ++tap) {
    const Count start = first + tap * dilation;
    if (start >= size) break;
    const Count skipped = start < 0 ? ceil_div(-start, stride) : 0;
    pairs += std::max<Count>(0, std::min(outputs, ceil_div(size - start, stride)) - skipped);
  }
  return pairs;
}

Count Im2col::stored_elements() const {
  return outer_m * channels * axes[0].pairs_inside() * axes[1].pairs_inside() *
         axes[2].pairs_inside();
}

void Im2col::read(const std::byte* memory, Count group, Word* matrix,
                  const MatrixPitches& pitches) const {
  const Offsets offsets = Offsets{}.along(axes[0]).along(axes[1]).along(axes[2]);
  for (Count sample = 0; sample < outer_m; ++sample) {
    const Count origin = first + sample * outer_m_pitch + group * group_pitch;
    const Count* offset = offsets.table.data();
    for (Count output = 0; output < offsets.outputs; ++output, matrix += pitches.row) {
      for (Count tap = 0; tap < offsets.taps; ++tap, ++offset) {
        if (*offset == outside) continue;
        Word* words = matrix + tap * pitches.tap;
        const Count run = channel_pitch == 1 ? channels : 1;
        for (Count channel = 0; channel < channels; channel += run) {
          unpack(precision, memory + address, origin + *offset + channel * channel_pitch, run,
                 words + channel * pitches.channel, pitches.channel);
        }
      }
    }
  }
}

}  // namespace systolab
