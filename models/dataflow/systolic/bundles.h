// The wide operands of N:M sparsity, at the register level.
#pragma once

#include <algorithm>
#include <vector>

#include "models/spec/machine.h"
#include "models/spec/precision.h"

namespace systolab {

// The planes have one word for each register, which then holds the number of a bundle in here.
// Numbers are used again long after their bundles have left the array. Number 0 is all zeros.
class Bundles {
 public:
  Bundles(const ArrayConfig& array, Count lanes, Count width)
      : width_(width),
        capacity_(4 * (array.rows + array.cols) * lanes),
        words_((capacity_ + 1) * width) {}

  Word admit(const Word* values, Count step) {
    latest_ = latest_ % capacity_ + 1;
    for (Count i = 0; i < width_; ++i) words_[latest_ * width_ + i] = values[i * step];
    return static_cast<Word>(latest_);
  }

  // A PE's selector: the weight of one of these bundles, and the input at its index.
  std::pair<Word, Word> select(Word weight, const Bundles& inputs, Word input) const {
    const Word* lanes = &words_[weight * width_];
    const Count index =
        std::find_if(lanes, lanes + width_ - 1, [](Word word) { return word != 0; }) - lanes;
    return {lanes[index], inputs.words_[input * width_ + index]};
  }

 private:
  Count width_, capacity_, latest_ = 0;
  std::vector<Word> words_;
};

}  // namespace systolab
