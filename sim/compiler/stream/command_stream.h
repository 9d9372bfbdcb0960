// One core's commands of a plan, made a tile at a time as the controller asks for them.
#pragma once

#include <functional>

#include "sim/compiler/stream/emitter.h"

namespace systolab {

class CommandStream : public CommandSource {
 public:
  explicit CommandStream(const Plan& plan, Count core = 0) : emitter_(plan, core) {}
  const Command* next() override;

  // Is shown each tile, or null, before that tile's commands are taken.
  std::function<void(const Op&, const Tile*)> on_tile;

 private:
  Emitter emitter_;
  std::unique_ptr<StepStream> step_;
  std::size_t steps_begun_ = 0;
  std::size_t commands_taken_ = 0;
};

}  // namespace systolab
