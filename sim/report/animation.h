// A film as a page, and as text.
#pragma once

#include "sim/run/film.h"

namespace systolab {

std::string animation_page(const Film& film);
// One for each cycle of a recording.
std::vector<std::string> frame_texts(const Film& film, const std::vector<ArrayFrame>& frames);

}  // namespace systolab
