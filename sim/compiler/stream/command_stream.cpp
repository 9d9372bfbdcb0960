#include "sim/compiler/stream/command_stream.h"

#include "sim/compiler/stream/exchange_stream.h"
#include "sim/compiler/stream/matrix_stream.h"
#include "sim/compiler/stream/vector_stream.h"

namespace systolab {

const Command* CommandStream::next() {
  const Plan& plan = emitter_.plan();
  if (const std::vector<Command>& given = plan.schedule.commands; !given.empty())
    return commands_taken_ < given.size() ? &given[commands_taken_++] : nullptr;
  if (commands_taken_ == emitter_.commands.size()) {
    while (!step_) {
      if (steps_begun_ == plan.steps.size()) return nullptr;
      const Op& op = plan.network.ops[steps_begun_];
      const Step& step = plan.steps[steps_begun_++];
      emitter_.begin_step(op);
      step_ =
          std::visit([&](const auto& work) { return stream_of(work, step, emitter_); }, op.work);
    }
    emitter_.commands.clear();
    commands_taken_ = 0;
    if (on_tile) on_tile(plan.network.ops[steps_begun_ - 1], step_->tile());
    if (!step_->emit_tile()) {
      if (plan.cores > 1)
        std::get<Store>(emitter_.commands.back().action).sharers = step_->sharers();
      step_.reset();
    }
  }
  return &emitter_.commands[commands_taken_++];
}

}  // namespace systolab
