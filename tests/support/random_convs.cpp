#include "tests/support/random_convs.h"

namespace systolab::test {
namespace {

struct Axis {
  Count size, kernel, stride, dilation, before, after;
  Count outputs() const {
    return (size + before + after - (kernel - 1) * dilation - 1) / stride + 1;
  }
};

Axis random_axis(Random& random, Count size) {
  while (true) {
    const Axis axis{size,
                    random.between(1, 3),
                    random.between(1, 2) + random.between(0, 5) / 5,
                    random.between(1, 2),
                    random.between(0, 2),
                    random.between(0, 1)};
    if ((axis.kernel - 1) * axis.dilation < size + axis.before + axis.after) return axis;
  }
}

void thin(NdArray& w, const Thinning& thinning, Count salt) {
  const auto [kept, block] = thinning.pattern;
  const Count taps = w.shape[2] * w.shape[3];
  const auto scramble = [&](Count a, Count b, Count tap) {
    return (salt + 31 * a + 57 * b + 101 * tap) * 2654435761 >> 13;
  };
  for (Count i = 0; i < std::ssize(w.values); ++i) {
    const Count channel = i / taps % w.shape[1];
    const Count filter = i / taps / w.shape[1];
    if ((channel + scramble(filter, channel / block, i % taps)) % block >= kept) w.values[i] = 0;
    if (thinning.block_channels > 0 &&
        scramble(filter / thinning.block_filters, channel / thinning.block_channels, i % taps) %
                2 ==
            0)
      w.values[i] = 0;
  }
}

NdArray convolve(const NdArray& x, const NdArray& w, const Axis& rows, const Axis& cols,
                 std::vector<bool>& used) {
  const Count channels = w.shape[1];
  const Count per_group = w.shape[0] / (x.shape[1] / channels);
  NdArray y{{}, {x.shape[0], w.shape[0], rows.outputs(), cols.outputs()}, {}};
  for (Count index = 0; index < elements_of(y.shape); ++index) {
    const Count col = index % y.shape[3];
    const Count row = index / y.shape[3] % y.shape[2];
    const Count filter = index / y.shape[3] / y.shape[2] % y.shape[1];
    const Count sample = index / y.shape[3] / y.shape[2] / y.shape[1];
    Count sum = 0;
    for (Count c = 0; c < channels; ++c) {
      for (Count i = 0; i < rows.kernel; ++i) {
        for (Count j = 0; j < cols.kernel; ++j) {
          const Count h = row * rows.stride + i * rows.dilation - rows.before;
          const Count v = col * cols.stride + j * cols.dilation - cols.before;
          if (h < 0 || h >= rows.size || v < 0 || v >= cols.size) continue;
          const Count at =
              ((sample * x.shape[1] + filter / per_group * channels + c) * rows.size + h) *
                  cols.size +
              v;
          used[at] = true;
          sum += static_cast<Count>(
              x.values[at] *
              w.values[((filter * channels + c) * rows.kernel + i) * cols.kernel + j]);
        }
      }
    }
    y.values.push_back(static_cast<std::int32_t>(sum));
  }
  return y;
}

}  // namespace

ConvChain random_convs(Random& random, const Scratch& scratch, const Thinning& thinning) {
  const int bits = std::stoi(random.one_of({"8", "8", "16", "4"}));
  const Count batch = random.between(1, 3);
  ConvChain chain;
  NdArray x = chain.inputs = random.integers(
      {batch, random.between(1, 12), random.between(1, 9), random.between(1, 9)}, bits);
  chain.yaml = fmt::format("batch: {}\nprecision: int{}\nworkload:\n  layers:\n", batch, bits);
  for (Count layer = 0, layers = random.between(1, 3); layer < layers; ++layer) {
    Count groups = random.flip() ? 1 : random.between(1, x.shape[1]);
    while (x.shape[1] % groups != 0) ++groups;
    const Axis rows = random_axis(random, x.shape[2]);
    const Axis cols = random_axis(random, x.shape[3]);
    NdArray w = random.integers({groups * random.between(1, groups > 1 ? 3 : 14),
                                 x.shape[1] / groups, rows.kernel, cols.kernel},
                                bits);
    thin(w, thinning, random.between(0, 1000));
    chain.yaml += fmt::format(
        "    - {{type: conv, filters: {}, groups: {}, kernel: [{}, {}], stride: [{}, {}], "
        "dilation: [{}, {}], padding: [[{}, {}], [{}, {}]], weights: {}",
        w.shape[0], groups, rows.kernel, cols.kernel, rows.stride, cols.stride, rows.dilation,
        cols.dilation, rows.before, rows.after, cols.before, cols.after,
        scratch.write(fmt::format("w{}.npy", layer), w));
    if (layer == 0)
      chain.yaml += fmt::format(", input: {{height: {}, width: {}, channels: {}}}", x.shape[2],
                                x.shape[3], x.shape[1]);

    std::vector<bool> used(x.values.size());
    x = convolve(x, w, rows, cols, used);
    chain.macs += elements_of(x.shape) * w.shape[1] * rows.kernel * cols.kernel;
    chain.compulsory_read_bytes +=
        (elements_of(w.shape) + (layer == 0 ? std::ranges::count(used, true) : 0)) * bits / 8;
    if (layer + 1 < layers || random.flip()) {
      const NdArray bias = random.integers({w.shape[0]}, 8);
      const bool relu = random.flip();
      const float scale = std::ldexp(1.0F, -bits);
      const double most = std::ldexp(1, bits - 1);
      chain.yaml += fmt::format(", scale: {:.10g}, bias: [{}], activation: {}", scale,
                                fmt::join(bias.values, ", "), relu ? "relu" : "none");
      for (Count i = 0; i < std::ssize(x.values); ++i) {
        const double sum = x.values[i] + bias.values[i / (x.shape[2] * x.shape[3]) % x.shape[1]];
        x.values[i] = std::clamp<double>(std::nearbyint(static_cast<float>(sum) * scale),
                                         relu ? 0 : -most, most - 1);
      }
    }
    chain.yaml += "}\n";
  }
  chain.outputs = x.values;
  return chain;
}

}  // namespace systolab::test
