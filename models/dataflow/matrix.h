// A dense, row-major matrix of words.
#pragma once

#include <vector>

#include "models/spec/precision.h"

namespace systolab {

struct Matrix {
  Count rows = 0;
  Count cols = 0;
  std::vector<Word> words;

  Matrix() = default;
  Matrix(Count row_count, Count col_count)
      : rows(row_count), cols(col_count), words(row_count * col_count) {}

  Word* row(Count index) { return words.data() + index * cols; }
  const Word* row(Count index) const { return words.data() + index * cols; }
};

}  // namespace systolab
