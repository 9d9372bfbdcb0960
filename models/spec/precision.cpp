#include "models/spec/precision.h"

#include <cstring>

namespace systolab {
namespace {

template <class T>
void unpack_as(const std::byte* __restrict memory, Count first, Count count, Word* words,
               Count pitch) {
  memory += first * Count{sizeof(T)};
  for (Count i = 0; i < count; ++i) {
    T value;
    std::memcpy(&value, memory + i * Count{sizeof(T)}, sizeof(T));
    words[i * pitch] = Word{value};
  }
}

template <class T>
void pack_as(const Word* words, Count pitch, Count count, std::byte* __restrict memory,
             Count first) {
  memory += first * Count{sizeof(T)};
  for (Count i = 0; i < count; ++i) {
    const auto value = static_cast<T>(words[i * pitch]);
    std::memcpy(memory + i * Count{sizeof(T)}, &value, sizeof(T));
  }
}

}  // namespace

void unpack(Precision precision, const std::byte* memory, Count first, Count count, Word* words,
            Count pitch) {
  switch (precision_bits[precision]) {
    case 8: return unpack_as<std::int8_t>(memory, first, count, words, pitch);
    case 16: return unpack_as<std::int16_t>(memory, first, count, words, pitch);
    case 32: return unpack_as<std::int32_t>(memory, first, count, words, pitch);
    default:
      for (Count i = 0; i < count; ++i) {
        const Count at = first + i;
        const int nibble = std::to_integer<int>(memory[at / 2] >> (at % 2 * 4)) & 0xf;
        words[i * pitch] = (nibble ^ 8) - 8;
      }
  }
}

void pack(Precision precision, const Word* words, Count pitch, Count count, std::byte* memory,
          Count first) {
  switch (precision_bits[precision]) {
    case 8: return pack_as<std::int8_t>(words, pitch, count, memory, first);
    case 16: return pack_as<std::int16_t>(words, pitch, count, memory, first);
    case 32: return pack_as<std::int32_t>(words, pitch, count, memory, first);
    default:
      for (Count i = 0; i < count; ++i) {
        const Count at = first + i;
        const Count shift = at % 2 * 4;
        memory[at / 2] &= ~(std::byte{0xf} << shift);
        memory[at / 2] |= static_cast<std::byte>(words[i * pitch] & 0xf) << shift;
      }
  }
}

}  // namespace systolab
