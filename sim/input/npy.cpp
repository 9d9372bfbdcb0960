#include "sim/input/npy.h"

#include <fmt/format.h>

#include <cstring>
#include <numeric>
#include <xtl/xhalf_float.hpp>

#include "sim/input/error.h"
#include "sim/input/files.h"
#include "sim/input/yaml.h"

namespace systolab {
namespace {

// A file of NumPy's format 1.0 starts with these bytes, and then the length of its header in two
// more, low byte first. The header is a Python dict, and the elements follow it.
constexpr std::string_view signature{"\x93NUMPY\x01\x00", 8};

// The dict, as YAML. It is that already, once its tuple has square brackets.
Node read_header(std::istream& in) {
  std::string start(signature.size(), '\0');
  in.read(start.data(), std::ssize(start));
  if (start != signature) throw std::runtime_error("only arrays of records need a later format");
  const int low = in.get();
  std::string text(low + 256 * in.get(), '\0');
  in.read(text.data(), std::ssize(text));
  std::ranges::replace(text, '(', '[');
  std::ranges::replace(text, ')', ']');
  return parse_yaml(text, {});
}

void write_header(std::ostream& out, const PackedArray& array) {
  std::string text = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': {}, }}",
                                 array.type.bytes == 1 ? '|' : '<', array.type.kind,
                                 array.type.bytes, shape_text(array.shape));
  // Spaces and a newline bring the elements to a multiple of 64 bytes.
  const Count before = std::ssize(signature) + 2;
  text.resize(round_up(before + std::ssize(text) + 1, 64) - before - 1, ' ');
  text += '\n';
  out << signature << static_cast<char>(text.size() % 256) << static_cast<char>(text.size() / 256)
      << text;
}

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
         attempt('b', std::uint8_t{}) || attempt('f', float{}) || attempt('f', double{}) ||
         attempt('f', xtl::half_float{});
}

std::string from_column_major(const PackedArray& array) {
  std::string ordered(array.bytes.size(), '\0');
  const Count width = array.type.bytes;
  for (Count index = 0; index < array.size(); ++index) {
    Count rest = index;
    Count target = 0;
    for (const Count size : array.shape) {
      target = target * size + rest % size;
      rest /= size;
    }
    std::memcpy(&ordered[target * width], &array.bytes[index * width], width);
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

  with_type(type, decode);
  return values;
}

std::vector<double> PackedArray::values(Count first, Count count) const {
  return decode_elements(type,
                         std::string_view(bytes).substr(first * type.bytes, count * type.bytes));
}

void PackedArray::append(std::span<const double> more) {
  const std::size_t before = bytes.size();
  bytes.resize(before + more.size() * type.bytes);
  with_type(type, [&, end = bytes.data() + before]<class T>(T element) {
    for (std::size_t i = 0; i < more.size(); ++i) {
      if constexpr (std::is_arithmetic_v<T>) element = static_cast<T>(more[i]);
      if constexpr (!std::is_arithmetic_v<T>) element = static_cast<float>(more[i]);
      std::memcpy(end + i * sizeof(T), &element, sizeof(T));
    }
  });
}

PackedArray read_npy(const std::filesystem::path& file, bool with_values) {
  std::ifstream in = open_file(file);
  std::string type;
  bool column_major = false;
  Shape shape;
  try {
    in.exceptions(std::ios::failbit);
    const Node header = read_header(in);
    type = header.at("descr").as_text();
    column_major = header.at("fortran_order").as_bool();
    for (const Node& size : header.at("shape").items)
      shape.push_back(size.as_integer(0, Count{1} << 48));
    if (type.size() < 2 || type.size() > 9 || !header.at("shape").is_list())
      throw std::runtime_error("no type or shape");
    in.exceptions({});
  } catch (const std::exception&) {
    throw InputError("{}: this is not a .npy file of numbers; write it with numpy.save",
                     file.string());
  }

  PackedArray array({type[1], std::atoi(&type[2])}, shape);
  if (type[0] == '>' || !with_type(array.type, [](auto) {})) {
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
  constexpr Count most_bytes = Count{8} << 30;
  if (bytes > most_bytes)
    throw InputError("{}: its {} MiB are past the limit of {}; give fewer samples at a time",
                     file.string(), bytes >> 20, bytes_text(most_bytes));
  array.bytes.resize(bytes);
  in.read(array.bytes.data(), bytes);
  if (column_major) array.bytes = from_column_major(array);
  return array;
}

void write_npy(const std::filesystem::path& file, const PackedArray& array) {
  OutputFile out(file);
  write_header(out.stream(), array);
  out.stream() << array.bytes;
  out.commit();
}

}  // namespace systolab
