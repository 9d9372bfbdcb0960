// A grade for the student, and for Gradescope.
#pragma once

#include "sim/lab/grade.h"

namespace systolab::lab {

std::string grade_text(const Grade& grade);
std::string gradescope_json(const Grade& grade);

}  // namespace systolab::lab
