// NumPy's .npy files.
#pragma once

#include <filesystem>
#include <span>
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

// The same, as it is in a file. Samples and outputs stay like this: as doubles, their page faults
// would cost more than their arithmetic.
struct PackedArray {
  PackedArray(ElementType element_type, Shape sizes)
      : type(element_type), shape(std::move(sizes)) {}
  PackedArray(const NdArray& array) : type(array.type), shape(array.shape) { append(array.values); }

  Count size() const { return std::ssize(bytes) / type.bytes; }
  std::vector<double> values(Count first, Count count) const;
  std::vector<double> values() const { return values(0, size()); }
  NdArray unpacked() const { return {type, shape, values()}; }
  void append(std::span<const double> more);

  ElementType type;
  Shape shape;
  std::string bytes;
};

// Without `with_values`, only the header is read.
PackedArray read_npy(const std::filesystem::path& file, bool with_values = true);
void write_npy(const std::filesystem::path& file, const PackedArray& array);

// Elements of `type`, little-endian and end to end, as doubles.
std::vector<double> decode_elements(ElementType type, std::string_view bytes);

}  // namespace systolab
