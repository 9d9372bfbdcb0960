// The integer type of every size, count and time, and the arithmetic that tiling needs.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace systolab {

using Count = std::int64_t;

constexpr Count ceil_div(Count a, Count b) { return (a + b - 1) / b; }
constexpr Count round_up(Count a, Count multiple) { return ceil_div(a, multiple) * multiple; }
constexpr Count bytes_of(Count elements, int bits) { return ceil_div(elements * bits, 8); }

// An array that is indexed by an enum, so that two kinds of index cannot be mixed up.
template <class Enum, class T, std::size_t Size>
struct EnumArray {
  std::array<T, Size> items{};

  constexpr T& operator[](Enum index) { return items[static_cast<std::size_t>(index)]; }
  constexpr const T& operator[](Enum index) const { return items[static_cast<std::size_t>(index)]; }
  constexpr T sum() const {
    T total{};
    for (const T& item : items) total += item;
    return total;
  }
  constexpr EnumArray& operator+=(const EnumArray& other) {
    for (std::size_t i = 0; i < Size; ++i) items[i] += other.items[i];
    return *this;
  }
  auto operator<=>(const EnumArray&) const = default;
};

// Raises each item of `own` to the other's, if that is larger.
template <class Enum, class T, std::size_t Size>
constexpr void keep_larger(EnumArray<Enum, T, Size>& own, const EnumArray<Enum, T, Size>& other) {
  for (std::size_t i = 0; i < Size; ++i) own.items[i] = std::max(own.items[i], other.items[i]);
}

}  // namespace systolab
