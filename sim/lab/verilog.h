// Runs a student's Verilog on a testbench, under Icarus Verilog.
#pragma once

#include "sim/experiment/settings.h"
#include "sim/lab/lab.h"

namespace systolab::lab {

// The file without its comments. Throws an InputError for anything with which it could read or
// write a file, print a verdict or end the simulation.
std::string plain_verilog(const std::filesystem::path& file);

// Why the sources fail the edge testbench of these settings; empty if they pass.
std::string try_verilog(const Files& sources, const Settings& settings, bool check_cycles);

}  // namespace systolab::lab
