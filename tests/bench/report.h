// A measured figure beside its target.
#pragma once

#include <fmt/format.h>

#include <iostream>

namespace systolab::bench {

inline int missed = 0;

inline void report(const std::string& name, double value, const char* unit, double target,
                   bool at_least) {
  const bool met = at_least ? value >= target : value <= target;
  missed += met ? 0 : 1;
  std::cout << fmt::format("{:<62} {:>9.4g} {:<14} {} {:<6g} {}\n", name, value, unit,
                           at_least ? ">=" : "<=", target, met ? "ok" : "MISSED")
            << std::flush;
}

}  // namespace systolab::bench
