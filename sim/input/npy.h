// NumPy's .npy files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/spec/count.h"

namespace systolab {

using Shape = std::vector<Count>;
Count elements_of(const Shape& shape);
std::string shape_text(const Shape& shape);  // as NumPy prints it

struct ElementType {
  char kind = 'f';  // 'i' signed, 'u' unsigned, 'f' floating point, 'b' Boolean
  int bytes = 4;

  std::string name() const;
  bool operator==(const ElementType&) const = default;
};

// Row-major. A double holds every value of the formats that the machine has.
struct NdArray {
  ElementType type;
  Shape shape;
  std::vector<double> values;
};

// Without `with_values`, only the header is read.
NdArray read_npy(const std::filesystem::path& file, bool with_values = true);
void write_npy(const std::filesystem::path& file, const NdArray& array);

// Elements of `type`, little-endian and end to end, as doubles.
std::vector<double> decode_elements(ElementType type, std::string_view bytes);

}  // namespace systolab
