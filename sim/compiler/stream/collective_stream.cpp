#include "sim/compiler/stream/step_stream.h"

namespace systolab {
namespace {

class CollectiveStream : public StepStream {
 public:
  CollectiveStream(const CollectiveOp& op, Emitter& emitter) : op_(op), emitter_(emitter) {}

  bool emit_tile() override {
    const Count before = emitter_.count(Milestone::send_done);
    emitter_.emit(Send{emitter_.plan().tensors[op_.chunk].bytes})[Milestone::send_done] = before;
    return ++sent_ < op_.messages;
  }

 private:
  const CollectiveOp& op_;
  Emitter& emitter_;
  Count sent_ = 0;
};

}  // namespace

// The first core sends all the messages.
Count cores_of(const CollectiveStep& /*step*/, const Plan& /*plan*/) { return 1; }

std::unique_ptr<StepStream> stream_of(const CollectiveStep& step, Emitter& emitter) {
  return std::make_unique<CollectiveStream>(step.op, emitter);
}

}  // namespace systolab
