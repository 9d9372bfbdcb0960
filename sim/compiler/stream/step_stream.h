// The commands of one step, for one core. Each kind of step has its stream in a file of its own.
#pragma once

#include "sim/compiler/stream/emitter.h"

namespace systolab {

class StepStream {
 public:
  virtual ~StepStream() = default;
  // Emits the commands of the next tile. False after the last.
  virtual bool emit_tile() = 0;
  // The next tile, if the step goes through a GEMM's loops.
  virtual const Tile* tile() const { return nullptr; }
};

// The cores that have a part in a step. They are the first so many.
Count cores_of(const MatrixStep& step, const Plan& plan);
Count cores_of(const VectorStep& step, const Plan& plan);
Count cores_of(const Im2colStep& step, const Plan& plan);
Count cores_of(const CollectiveStep& step, const Plan& plan);

std::unique_ptr<StepStream> stream_of(const MatrixStep& step, Emitter& emitter);
std::unique_ptr<StepStream> stream_of(const VectorStep& step, Emitter& emitter);
std::unique_ptr<StepStream> stream_of(const Im2colStep& step, Emitter& emitter);
std::unique_ptr<StepStream> stream_of(const CollectiveStep& step, Emitter& emitter);
// The plan's written commands, in place of its one step's own.
std::unique_ptr<StepStream> written_stream(Emitter& emitter);

}  // namespace systolab
