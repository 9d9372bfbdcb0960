// The interface of an array at the register level. The simulator cuts each Compute into folds and
// hands them over one by one. The array clocks them through its registers.
#pragma once

#include "models/dataflow/fold.h"
#include "models/spec/trace.h"

namespace systolab {

class ClockedArray {
 public:
  virtual ~ClockedArray() = default;

  // Whether a fold may start in this cycle, while earlier ones are still in the array. It is asked
  // only under `array.overlap_folds`. An empty array always takes the next fold.
  virtual bool can_start(const Fold& fold) const = 0;
  // Is called before the fold's first clock(). The fold stays valid until its finish().
  virtual void start(Fold& fold) = 0;
  // One cycle. It counts what moves into the folds' counters(), and tells each fold when an operand
  // has been read and when the fold has ended. Folds end in the order in which they started.
  virtual void clock() = 0;

  // The registers after that cycle, for waveforms and animations. Only systolic arrays have them.
  virtual void show(ArrayFrame& /*frame*/) {}
};

}  // namespace systolab
