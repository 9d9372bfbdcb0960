#include "sim/input/npy.h"

#include <fmt/format.h>

#include <cstring>
#include <numeric>
#include <xtensor/xnpy.hpp>
#include <xtl/xhalf_float.hpp>

#include "sim/input/error.h"
#include "sim/input/files.h"

// xtensor's public loader must be told the element type beforehand and takes a short file for a
// whole one, so its header functions are called directly.

namespace systolab {
namespace {

// Calls `use` with a value of the C++ type for `type`, if there is one.
template <class Use>
bool with_type(ElementType type, const Use& use) {
  const auto attempt = [&](char kind, auto sample) {
    const bool matches = type == ElementType{kind, sizeof(sample)};
    if (matches) use(sample);
    return matches;
  };
  return attempt('i', std::int8_t{}) || attempt('i', std::int16_t{}) ||
         attempt('i', std::int32_t{}) || attempt('i', std::int64_t{}) ||
         attempt('u', std::uint8_t{}) || attempt('u', std::uint16_t{}) ||
         attempt('u', std::uint32_t{}) || attempt('u', std::uint64_t{}) ||
         attempt('b', std::uint8_t{}) || attempt('f', float{}) || attempt('f', double{});
}

std::vector<double> from_column_major(const std::vector<double>& values, const Shape& shape) {
  std::vector<double> ordered(values.size());
  for (Count index = 0; index < std::ssize(values); ++index) {
    Count rest = index;
    Count target = 0;
    for (const Count size : shape) {
      target = target * size + rest % size;
      rest /= size;
    }
    ordered[target] = values[index];
  }
  return ordered;
}

}  // namespace

Count elements_of(const Shape& shape) {
  Count product = 1;
  for (const Count size : shape) {
    if (size < 0 || __builtin_mul_overflow(product, size, &product) || product > Count{1} << 48) {
      throw InputError("a tensor of shape {} is past the limit of 2^48 elements",
                       shape_text(shape));
    }
  }
  return product;
}

std::string shape_text(const Shape& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

std::string ElementType::name() const {
  if (kind == 'b') return "bool";
  return fmt::format("{}{}", kind == 'f' ? "float" : kind == 'u' ? "uint" : "int", bytes * 8);
}

std::vector<double> decode_elements(ElementType type, std::string_view bytes) {
  std::vector<double> values(bytes.size() / type.bytes);
  const auto decode = [&](auto element) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::memcpy(static_cast<void*>(&element), bytes.data() + i * sizeof(element),
                  sizeof(element));
      values[i] = static_cast<double>(element);
    }
  };
  if (type == ElementType{'f', 2}) decode(xtl::half_float{});
  with_type(type, decode);
  return values;
}

NdArray read_npy(const std::filesystem::path& file, bool with_values) {
  std::ifstream in = open_file(file);
  std::string type;
  bool column_major = false;
  std::vector<std::size_t> shape;
  try {
    in.exceptions(std::ios::failbit);
    unsigned char major = 0;
    unsigned char minor = 0;
    xt::detail::read_magic(in, &major, &minor);
    if (major != 1) throw std::runtime_error("only arrays of records need a later version");
    xt::detail::parse_header(xt::detail::read_header_1_0(in), type, &column_major, shape);
    in.exceptions({});
  } catch (const std::exception&) {
    throw InputError("{}: this is not a .npy file of numbers; write it with numpy.save",
                     file.string());
  }

  NdArray array{{type[1], std::atoi(&type[2])}, {shape.begin(), shape.end()}, {}};
  if (type[0] == '>' ||
      !(with_type(array.type, [](auto) {}) || array.type == ElementType{'f', 2})) {
    throw InputError(
        "{}: elements of type `{}` cannot be read; save little-endian integers or floats",
        file.string(), type);
  }
  const Count bytes = elements_of(array.shape) * array.type.bytes;
  const Count held = static_cast<Count>(std::filesystem::file_size(file)) - in.tellg();
  if (held < bytes) {
    throw InputError(
        "{}: the file is cut short: shape {} needs {} bytes, and it has {}; save it again",
        file.string(), shape_text(array.shape), bytes, held);
  }
  if (!with_values) return array;
  std::string data(bytes, '\0');
  in.read(data.data(), bytes);
  array.values = decode_elements(array.type, data);
  if (column_major) array.values = from_column_major(array.values, array.shape);
  return array;
}

void write_npy(const std::filesystem::path& file, const NdArray& array) {
  OutputFile out(file);
  const char order = array.type.bytes == 1 ? '|' : '<';
  xt::detail::write_header(out.stream(),
                           fmt::format("{}{}{}", order, array.type.kind, array.type.bytes), false,
                           array.shape);
  with_type(array.type, [&](auto sample) {
    const std::vector<decltype(sample)> elements(array.values.begin(), array.values.end());
    out.stream().write(reinterpret_cast<const char*>(elements.data()),
                       std::ssize(elements) * array.type.bytes);
  });
  out.commit();
}

}  // namespace systolab
