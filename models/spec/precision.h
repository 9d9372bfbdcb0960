// Number formats, and how their values are packed in memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "models/spec/count.h"

namespace systolab {

enum class Precision : std::uint8_t { int4, int8, int16, int32, fp16, bf16, fp32 };
template <class T>
using PerPrecision = EnumArray<Precision, T, 7>;
inline constexpr std::array all_precisions{Precision::int4,  Precision::int8, Precision::int16,
                                           Precision::int32, Precision::fp16, Precision::bf16,
                                           Precision::fp32};
inline constexpr PerPrecision<std::string_view> precision_names{
    {"int4", "int8", "int16", "int32", "fp16", "bf16", "fp32"}};
inline constexpr PerPrecision<int> precision_bits{{4, 8, 16, 32, 16, 16, 32}};

constexpr bool is_float(Precision precision) { return precision >= Precision::fp16; }
// The narrowest integers with room for so many bits.
constexpr Precision storage_for(int bits) {
  return bits <= 4    ? Precision::int4
         : bits <= 8  ? Precision::int8
         : bits <= 16 ? Precision::int16
                      : Precision::int32;
}

// A value as a register holds it: an integer, or the bits of a float.
using Word = std::int32_t;

// Values are held as integers and as fp32; fp16 and bf16 are for timing and cost only.
// Reads `count` neighbouring elements, from element `first` of `memory`, to words `pitch` apart.
void unpack(Precision precision, const std::byte* memory, Count first, Count count, Word* words,
            Count pitch = 1);

// The reverse. A value that is too wide wraps around, as in a register.
void pack(Precision precision, const Word* words, Count pitch, Count count, std::byte* memory,
          Count first);

}  // namespace systolab
