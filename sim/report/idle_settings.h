// Settings that were asked for and did nothing in a run, which its summary points out.
#pragma once

#include "sim/run/run.h"

namespace systolab {

std::vector<std::string> idle_settings(const Result& result);

}  // namespace systolab
