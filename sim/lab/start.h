// Hands a lab out to one student.
#pragma once

#include "sim/lab/lab.h"

namespace systolab::lab {

inline constexpr const char* answers_file = "answers.yaml";

// Overwrites nothing. With `solved`, the solution's files take the place of the starters.
void start(const Lab& lab, const std::string& id, const std::filesystem::path& folder, bool solved);

}  // namespace systolab::lab
