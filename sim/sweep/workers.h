// Fills a journal's chunks in worker processes, because the SystemC kernel is not thread-safe.
#pragma once

#include <vector>

#include "sim/sweep/journal.h"

namespace systolab {

struct Work {
  std::function<std::string(Count point)> record_of;
  // For a point that has killed its worker twice.
  std::function<std::string(Count point, const std::string& why)> failure_of;
  // Is told the points done so far, a few times a second.
  std::function<void(Count)> progress;
};

void run_workers(const Journal& journal, const std::vector<Count>& chunks, Count workers,
                 const Work& work);

}  // namespace systolab
