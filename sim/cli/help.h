// The help texts and the manual page, all from the subcommands' own declarations.
#pragma once

#include "sim/cli/commands.h"

namespace systolab {

po::options_description options_of(const Subcommand& command);

std::string general_help();
std::string help_of(const Subcommand& command);
std::string manual_page();  // in roff

}  // namespace systolab
