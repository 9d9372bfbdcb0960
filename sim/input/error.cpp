#include "sim/input/error.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <numeric>
#include <utility>

namespace systolab {
namespace {

// Insertions, deletions, changes and swaps of neighbours.
std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> before, above, row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1] ? 1 : 0)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string join(const Names& names, std::string_view separator) {
  std::string text;
  for (const std::string_view name : names) text.append(text.empty() ? "" : separator).append(name);
  return text;
}

std::string suggest(std::string_view unknown, const Names& known) {
  constexpr std::size_t longest_name = 80;
  constexpr std::size_t most_listed = 40;
  const std::string typed = boost::to_lower_copy(std::string(unknown.substr(0, longest_name)));
  std::string_view nearest;
  std::size_t least = typed.size() / 3 + 2;
  for (const std::string_view name : known) {
    const std::string lower = boost::to_lower_copy(std::string(name));
    const bool shortened = std::min(typed.size(), lower.size()) >= 3 &&
                           (lower.starts_with(typed) || typed.starts_with(lower));
    const std::size_t distance = shortened ? 1 : edit_distance(typed, lower);
    if (distance < least && distance < std::max(typed.size(), lower.size())) {
      least = distance;
      nearest = name;
    }
  }
  if (!nearest.empty()) return fmt::format("did you mean `{}`?", nearest);
  if (known.empty()) return "there is none here";
  const Names listed(known.begin(),
                     known.begin() + std::ptrdiff_t(std::min(known.size(), most_listed)));
  return fmt::format("use one of: {}{}", join(listed), known.size() > most_listed ? ", ..." : "");
}

}  // namespace systolab
