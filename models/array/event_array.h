// `detail: event`: the array advances a whole Compute at a time, by the laws.
#pragma once

#include "models/array/array_unit.h"

namespace systolab {

class EventArray : public ArrayUnit {
 public:
  EventArray(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
             const MemoryContents& memories)
      : ArrayUnit(name, clock, machine, memories) {}

 private:
  struct LastFold {
    Compute::Mode mode;
    Count start, words, end;
  };

  void run(const Compute& compute, const FoldLaws& laws, Counters& counters) override;
  void compute_values(const Compute& compute, const FoldLaws& laws, Count& overflows);

  std::optional<LastFold> last_;
};

}  // namespace systolab
