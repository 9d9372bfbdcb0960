// One core's commands of a plan, made a tile at a time as the controller asks for them.
#pragma once

#include <functional>

#include "sim/compiler/stream/step_stream.h"

namespace systolab {

class CommandStream : public CommandSource {
 public:
  // A run that computes values needs those of its Host. Both arguments must outlive the stream.
  explicit CommandStream(const Plan& plan, const PlanValues& values = no_values, Count core = 0)
      : emitter_(plan, values, core) {}
  const Command* next() override;

  // Is shown each step and its tile, or null, before that tile's commands are taken.
  std::function<void(const Step&, const Tile*)> on_tile;

 private:
  // Goes on to the next step in which this core has a part. False if there is none.
  bool begin_step();
  void emit_tile();

  Emitter emitter_;
  std::unique_ptr<StepStream> stream_;
  Count cores_ = 0;  // of its step
  std::size_t steps_begun_ = 0;
  std::size_t commands_taken_ = 0;
};

}  // namespace systolab
