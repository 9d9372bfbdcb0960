// `detail: event`: the array advances a whole Compute at a time, by the laws.
#pragma once

#include "models/array/pe_array.h"

namespace systolab {

class EventArray : public PeArray {
 public:
  EventArray(const sc_core::sc_module_name& name, Clock clock, const ArrayConfig& config,
             const EdgeMemories& memories)
      : PeArray(name, clock, config, memories) {}

 private:
  struct Fold {
    Compute::Mode mode;
    Count start, time, end;
  };

  void run(const Compute& compute, Counters& counters) override;
  void compute_values(const Compute& compute, Count& overflows);

  std::optional<Fold> last_fold_;
};

}  // namespace systolab
