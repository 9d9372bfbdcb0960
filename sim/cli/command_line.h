// The `systolab` program as a function, so that a user's own program can be it too.
#pragma once

namespace systolab {

// Runs the subcommand that the arguments name. Gives the exit status: 0 if it is done, 2 if the
// user's input is at fault, and 1 for anything else.
int run_command_line(int argc, char** argv);

}  // namespace systolab
