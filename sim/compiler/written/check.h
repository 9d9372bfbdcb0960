// Follows a user's commands in their order, to prove that they compute the layer.
#pragma once

#include "sim/compiler/plan/plan.h"

namespace systolab {

// Takes a plan without tiles, allocates it, and gives it the commands of `mapping.commands`. Throws
// an InputError at the first line that is at fault.
void use_written_commands(Plan& plan, const Experiment& experiment);

// Throws the InputError for commands that came to a halt with these milestones.
[[noreturn]] void refuse_deadlock(const std::vector<WrittenCommand>& commands,
                                  const Milestones& reached);

}  // namespace systolab
