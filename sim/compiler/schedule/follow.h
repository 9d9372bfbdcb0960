// Follows a user's commands in their order, to prove that they compute the layer.
#pragma once

#include "sim/compiler/plan.h"

namespace systolab {

// Places a plan that has its formats, and gives it the commands of `mapping.commands`. Throws an
// InputError at the first line that is at fault.
void follow_schedule(Plan& plan, const Experiment& experiment);

// Throws the InputError for a schedule that came to a halt with these milestones.
[[noreturn]] void refuse_deadlock(const Schedule& schedule, const Milestones& reached);

}  // namespace systolab
