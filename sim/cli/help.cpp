#include "sim/cli/help.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "sim/report/text.h"

namespace systolab {
namespace {

std::string roff(std::string_view text) {
  return boost::replace_all_copy(boost::replace_all_copy(std::string(text), "-", "\\-"), "'",
                                 "\\(aq");
}

}  // namespace

po::options_description options_of(const Subcommand& command) {
  constexpr unsigned width = 100;
  po::options_description options("Options", width);
  command.add_options(options);
  options.add_options()("help,h", "show this");
  return options;
}

std::string general_help() {
  Table table("ll");
  for (const Subcommand* command : subcommands)
    table.add({std::string(command->name), std::string(command->summary)});
  return fmt::format(
      "systolab simulates a systolic-array accelerator, cycle for cycle.\n\n"
      "Usage: systolab COMMAND [ARGUMENTS]\n\nCommands:\n{}\nExamples:\n{}\n"
      "`systolab COMMAND --help` gives a command's options. Also: --version, and --man for the "
      "manual page.\n",
      table.text("  "), run_command.examples);
}

std::string help_of(const Subcommand& command) {
  std::ostringstream options;
  options << options_of(command);
  return fmt::format("{}\n\nUsage: systolab {} {}\n\n{}\nExamples:\n{}", command.summary,
                     command.name, command.usage, options.str(), command.examples);
}

std::string manual_page() {
  std::string page =
      ".TH SYSTOLAB 1 \"\" \"systolab " SYSTOLAB_VERSION
      "\"\n"
      ".SH NAME\nsystolab \\- cycle\\-accurate simulator of systolic\\-array accelerators\n"
      ".SH SYNOPSIS\n.B systolab\n.I COMMAND\n.RI [ ARGUMENTS ]\n.SH COMMANDS\n";
  for (const Subcommand* command : subcommands) {
    page += fmt::format(".SS {0}\n.nf\n.B systolab {0}\n{1}\n.fi\n.PP\n{2}\n", command->name,
                        roff(command->usage), roff(command->summary));
    const po::options_description options = options_of(*command);
    for (const auto& option : options.options()) {
      if (option->long_name() == "help") continue;
      page += fmt::format(".TP\n\\fB{}\\fR {}\n\\&{}\n", roff(option->format_name()),
                          roff(option->format_parameter()), roff(option->description()));
    }
    page += fmt::format(".PP\n.nf\n{}.fi\n", roff(command->examples));
  }
  return page +
         ".SH EXIT STATUS\n0 when done, 2 when the input is at fault, and 1 otherwise.\n"
         ".SH SEE ALSO\nThe manual is in share/doc/systolab. `systolab list keys` lists every "
         "setting.\n";
}

}  // namespace systolab
