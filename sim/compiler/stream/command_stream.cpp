#include "sim/compiler/stream/command_stream.h"

namespace systolab {

const Command* CommandStream::next() {
  if (commands_taken_ == emitter_.commands.size()) {
    if (!stream_ && !begin_step()) return nullptr;
    emit_tile();
  }
  return &emitter_.commands[commands_taken_++];
}

bool CommandStream::begin_step() {
  const Plan& plan = emitter_.plan();
  while (!stream_ && steps_begun_ < plan.steps.size()) {
    emitter_.begin_step(steps_begun_);
    plan.steps[steps_begun_++].visit([&](const auto& step) {
      cores_ = cores_of(step, plan);
      if (emitter_.core() < cores_)
        stream_ = plan.written.empty() ? stream_of(step, emitter_) : written_stream(emitter_);
    });
  }
  return stream_ != nullptr;
}

void CommandStream::emit_tile() {
  emitter_.commands.clear();
  commands_taken_ = 0;
  if (on_tile) on_tile(emitter_.plan().steps[steps_begun_ - 1], stream_->tile());
  if (stream_->emit_tile()) return;
  stream_.reset();
  if (emitter_.plan().cores == 1) return;
  // The core's share is done when all that it has stored or sent has arrived.
  Milestones& awaits = emitter_.emit(Barrier{cores_});
  for (const Milestone milestone : {Milestone::store_done, Milestone::send_done})
    awaits[milestone] = emitter_.count(milestone);
}

}  // namespace systolab
