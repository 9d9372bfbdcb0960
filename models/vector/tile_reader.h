// Reads the inputs of one Vector command out of the scratchpad.
#pragma once

#include <numeric>
#include <optional>
#include <span>

#include "models/spec/command.h"

namespace systolab {

// Calls `visit` with each position of a box, in row-major order.
template <class Visit>
void for_each_position(const Coordinates& origin, const Coordinates& extent, const Visit& visit) {
  Coordinates at = origin;
  for (auto axis = std::ssize(at); axis >= 0;) {
    visit(at);
    for (axis = std::ssize(at) - 1; axis >= 0 && ++at[axis] == origin[axis] + extent[axis];
         --axis) {
      at[axis] = origin[axis];
    }
  }
}

class TileReader {
 public:
  TileReader(const Vector& vector, const MemoryContents& memories)
      : vector_(vector), program_(*vector.program), memories_(memories) {}

  // `count` neighbouring elements of the first input. They are valid until the next call.
  const Word* words_at(Count offset, std::size_t count) {
    const Vector::Input& tile = vector_.inputs[0];
    words_.resize(count);
    unpack(program_.inputs[0].format.storage, memories_.at(tile.slot), tile.first + offset,
           std::ssize(words_), words_.data());
    return words_.data();
  }
  const double* reals_at(Count offset, std::size_t count) {
    const Word* words = words_at(offset, count);
    reals_.resize(count);
    std::transform(words, words + count, reals_.begin(),
                   [format = program_.inputs[0].format](Word word) { return format.decode(word); });
    return reals_.data();
  }

  // Calls `fill` to compute the outputs, which start as zeros. It gets a whole run of the last axis
  // at once if the inputs along that axis lie side by side, as an image's channels do, and else one
  // output.
  template <class Fill>
  std::vector<double> by_runs(const Fill& fill) const {
    const bool is_run = program_.inputs[0].maps.back().kind == IndexMap::Kind::same &&
                        vector_.inputs[0].pitches.back() == 1;
    Coordinates rows = vector_.extent;
    const Count length = is_run ? std::exchange(rows.back(), 1) : 1;
    std::vector<double> results;
    for_each_position(vector_.origin, rows, [&](const Coordinates& at) {
      results.resize(results.size() + length);
      fill(at, std::span(results).last(length));
    });
    return results;
  }

  template <class Visit>
  void for_each_tap_run(const Coordinates& at, std::size_t count, double padding,
                        const Visit& visit) {
    for_each_tap(at, [&](std::optional<Count> offset, double weight) {
      if (!offset) reals_.assign(count, padding);
      visit(offset ? reals_at(*offset, count) : reals_.data(), weight);
    });
  }

  // An input at each output's own position.
  std::vector<Word> words(std::size_t input) const {
    const Vector::Input& tile = vector_.inputs[input];
    const Precision storage = program_.inputs[input].format.storage;
    Coordinates rows = vector_.extent;
    const Count run = tile.pitches.back() == 1 ? std::exchange(rows.back(), 1) : 1;
    std::vector<Word> all;
    for_each_position(vector_.origin, rows, [&](const Coordinates& at) {
      all.resize(all.size() + run);
      unpack(storage, memories_.at(tile.slot),
             std::inner_product(at.begin(), at.end(), tile.pitches.begin(), tile.first), run,
             &all.end()[-run]);
    });
    return all;
  }

  std::vector<double> reals(std::size_t input) const {
    const std::vector<Word> all = words(input);
    std::vector<double> values(all.size());
    std::ranges::transform(all, values.begin(),
                           [&](Word word) { return program_.inputs[input].format.decode(word); });
    return values;
  }

  // Visits the first input's taps for one output, row by row. A tap in the padding has no offset.
  template <class Visit>
  void for_each_tap(const Coordinates& at, const Visit& visit, std::size_t axis = 0,
                    Count offset = 0, double weight = 1, bool inside = true) const {
    if (axis == at.size()) return visit(inside ? std::optional(offset) : std::nullopt, weight);
    const IndexMap& map = program_.inputs[0].maps[axis];
    const Coordinates& pitches = vector_.inputs[0].pitches;
    if (map.kind == IndexMap::Kind::taps) {
      for (const IndexMap::Tap& tap : (*map.taps)[at[axis]]) {
        for_each_tap(at, visit, axis + 1,
                     offset + tap.index * pitches[axis] + tap.lane * pitches.back(),
                     weight * tap.weight, inside && tap.index != IndexMap::padding);
      }
      return;
    }
    const Count first = map.kind == IndexMap::Kind::same ? at[axis] : 0;
    for (Count index = first; index < first + map.widest(); ++index) {
      for_each_tap(at, visit, axis + 1, offset + index * pitches[axis], weight, inside);
    }
  }

 protected:
  const Vector& vector_;
  const VectorProgram& program_;

 private:
  const MemoryContents& memories_;
  std::vector<Word> words_;
  std::vector<double> reals_;
};

}  // namespace systolab
