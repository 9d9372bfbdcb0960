#include "sim/cost/sram.h"

#include <cmath>
#include <map>

#include "sim/input/builtin.h"
#include "sim/input/numbers.h"

namespace systolab {
namespace {

// The table doubles from 1 KiB to 16 MiB, and from words of 8 bytes to 256.
constexpr int smallest_size = 10, sizes = 15;
constexpr int narrowest_word = 3, widths = 6;
constexpr int figures = 4;

// log2 of one figure along the sizes; NaN where the table has no row.
using Curve = std::array<double, sizes>;
using Table = std::array<std::array<Curve, widths>, figures>;

// CACTI picks a new layout at each point, so its curves wobble. This averages each point with its
// neighbours, and then makes every doubling cost at least a little more.
void smooth(Curve& curve) {
  constexpr double least_rise = 0.05;
  const auto first =
      static_cast<int>(std::ranges::count_if(curve, [](double x) { return std::isnan(x); }));
  const Curve raw = curve;
  for (int i = first + 1; i + 1 < sizes; ++i) curve[i] = (raw[i - 1] + 2 * raw[i] + raw[i + 1]) / 4;
  for (int i = first + 1; i < sizes; ++i) curve[i] = std::max(curve[i], curve[i - 1] + least_rise);
  for (int i = first - 1; i >= 0; --i) curve[i] = 2 * curve[i + 1] - curve[i + 2];
}

// Rows are node_nm,size_bytes,word_bytes and the four figures.
Table read_table(int node_nm) {
  Table table;
  for (auto& curves : table) {
    for (Curve& curve : curves) curve.fill(std::nan(""));
  }
  const std::string_view text = builtin_text("configs/technology/sram_cacti.csv");
  const std::string start = fmt::format("\n{},", node_nm);
  for (std::size_t at = text.find(start); at != text.npos; at = text.find(start, at + 1)) {
    std::array<double, 2 + figures> row{};
    std::string_view cells = text.substr(at + start.size());
    for (double& cell : row) {
      cell = take_double(cells).value();
      cells.remove_prefix(1);  // the comma
    }
    for (int figure = 0; figure < figures; ++figure) {
      table[figure][std::ilogb(row[1]) - narrowest_word][std::ilogb(row[0]) - smallest_size] =
          std::log2(row[2 + figure]);
    }
  }
  for (auto& curves : table) std::ranges::for_each(curves, smooth);
  return table;
}

// Between points, and on in a straight line beyond the ends.
template <class At>
double interpolate(double position, int points, const At& at) {
  const int below = std::clamp(static_cast<int>(std::floor(position)), 0, points - 2);
  return std::lerp(at(below), at(below + 1), position - below);
}

}  // namespace

SramCost sram_cost(int node_nm, double bytes, double word_bytes) {
  static std::map<int, Table> tables;
  if (!tables.contains(node_nm)) tables[node_nm] = read_table(node_nm);
  const Table& table = tables[node_nm];

  // A wider word is read from several banks at once, and a narrower one is a part of the narrowest.
  const double bank_word = std::clamp(word_bytes, std::ldexp(1, narrowest_word),
                                      std::ldexp(1, narrowest_word + widths - 1));
  const double across = std::max(1.0, word_bytes / bank_word);
  // A larger SRAM is several banks deep. One is read, over wires as long as the square root of all.
  const double deep = std::max(1.0, bytes / across / std::ldexp(1, smallest_size + sizes - 1));
  const double size = std::log2(bytes / across / deep) - smallest_size;

  const auto figure = [&](int index) {
    return std::exp2(interpolate(std::log2(bank_word) - narrowest_word, widths, [&](int width) {
      return interpolate(size, sizes, [&](int point) { return table[index][width][point]; });
    }));
  };
  const double per_word = word_bytes / bank_word * std::sqrt(deep);
  return {figure(0) * per_word, figure(1) * per_word, figure(2) * across * deep,
          figure(3) * across * deep};
}

}  // namespace systolab
