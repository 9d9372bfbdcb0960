#include "sim/compiler/mapper/splits.h"

#include <cmath>
#include <numeric>

namespace systolab {

Split::Split(const Sides& whole, const Sides& tile_sides) : sides(tile_sides), kinds{{1, 1}} {
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    const Count side = sides[axis];
    const Count rest = whole[axis] % side;
    size *= side;
    tiles *= ceil_div(whole[axis], side);
    const std::size_t before = kinds.size();
    for (std::size_t i = 0; i < before; ++i) {
      const Kind kind = kinds[i];
      if (rest > 0) kinds.push_back({kind.size * rest, kind.tiles});
      kinds[i] = {kind.size * side, kind.tiles * (whole[axis] / side)};
    }
  }
  log_tiles = std::log2(static_cast<double>(tiles));
}

std::vector<Count> tile_count_series(Count most) {
  std::vector<Count> series;
  for (Count count = 1; count < std::min<Count>(most, 8); ++count) series.push_back(count);
  for (Count octave = 8; octave < most; octave *= 2) {
    for (const Count eighths : {8, 10, 13}) {
      if (octave / 8 * eighths < most) series.push_back(octave / 8 * eighths);
    }
  }
  series.push_back(most);
  return series;
}

Sides box_within(const Sides& whole, Count size) {
  Sides box;
  for (auto axis = std::ssize(whole) - 1; axis >= 0; --axis) {
    box[axis] = std::clamp<Count>(size, 1, whole[axis]);
    size /= whole[axis];
  }
  return box;
}

std::vector<Split> splits_of(const Sides& whole, Count lanes, bool with_squares) {
  std::vector<Sides> boxes{whole};
  Sides box = whole;
  for (std::size_t axis = 0; axis < whole.size(); box[axis++] = 1) {
    const Count length = whole[axis];
    const Count inner = std::accumulate(whole.begin() + std::ptrdiff_t(axis) + 1, whole.end(),
                                        Count{1}, std::multiplies{});
    const auto add = [&](Count side) {
      box[axis] = std::clamp<Count>(side, 1, length);
      boxes.push_back(box);
    };
    // Two kinds of side waste few PEs: the longest that fits some number of folds, and any multiple
    // of `exact`, which fills its folds completely.
    const Count folds = ceil_div(length * inner, lanes);
    const Count exact = lanes / std::gcd(inner, lanes);
    for (const Count tiles : tile_count_series(std::min(folds, length))) {
      add(ceil_div(ceil_div(length, tiles) * inner, lanes) * lanes / inner);
      add(ceil_div(folds, tiles) * lanes / inner);
    }
    for (const Count tiles : tile_count_series(ceil_div(length, exact)))
      add(round_up(ceil_div(length, tiles), exact));
    if (inner <= lanes) break;
  }
  // On a wide image, a square has less halo than a band of the same area.
  for (Count side = 4; with_squares && side < whole[3]; side *= 2) {
    for (const Count height : {side / 2, side}) {
      if (height <= whole[2] && height * side >= lanes) boxes.push_back({1, 1, height, side});
    }
  }

  std::ranges::sort(boxes, std::greater{});
  boxes.erase(std::unique(boxes.begin(), boxes.end()), boxes.end());
  std::vector<Split> splits;
  splits.reserve(boxes.size());
  for (const Sides& sides : boxes) splits.emplace_back(whole, sides);
  return splits;
}

}  // namespace systolab
