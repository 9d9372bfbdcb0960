// An animation as a page, and as text.
#pragma once

#include "sim/run/animation.h"

namespace systolab {

std::string animation_page(const Animation& animation);
// One for each cycle of a recording.
std::vector<std::string> frame_texts(const Animation& animation,
                                     const std::vector<ArrayFrame>& frames);

}  // namespace systolab
