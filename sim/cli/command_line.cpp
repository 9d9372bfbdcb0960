#include "sim/cli/command_line.h"

#include <boost/program_options/parsers.hpp>
#include <cstring>
#include <iostream>
#include <sstream>

#include "sim/cli/commands.h"
#include "sim/cli/help.h"
#include "sim/cli/progress.h"
#include "sim/input/error.h"
#include "sim/input/files.h"
#include "sim/os/process.h"
#include "sim/os/signals.h"
#include "sim/report/text.h"

namespace systolab {
namespace {

void run_subcommand(const Subcommand& command, const Words& words) {
  const po::options_description options = options_of(command);
  namespace style = po::command_line_style;
  const po::parsed_options parsed = po::command_line_parser(words)
                                        .options(options)
                                        .style(style::default_style & ~style::allow_guessing)
                                        .allow_unregistered()
                                        .run();

  Arguments arguments{{}, {}, words};
  for (const po::option& option : parsed.options) {
    if (option.position_key >= 0) arguments.positional.push_back(option.value[0]);
    if (!option.unregistered) continue;
    Words known;
    for (const auto& each : options.options()) known.push_back("--" + each->long_name());
    throw InputError("unknown option {}; {}", option.original_tokens[0],
                     suggest("--" + option.string_key, {known.begin(), known.end()}));
  }
  po::store(parsed, arguments.options);
  if (arguments.has("help")) return print(help_of(command));
  if (arguments.positional.size() > command.most_positional) {
    throw InputError("`{}` is one argument too many; the usage is: systolab {} {}",
                     arguments.positional[command.most_positional], command.name, command.usage);
  }
  if (arguments.positional.size() < command.least_positional)
    throw InputError("an argument is missing; the usage is: systolab {} {}", command.name,
                     command.usage);
  const Ticker ticker;
  command.run(arguments);
}

void dispatch(Words words) {
  if (words.empty()) throw InputError("a command is missing\n\n{}", general_help());
  if (words[0] == "--version") return print("systolab " SYSTOLAB_VERSION "\n");
  if (words[0] == "--man") return print(manual_page());
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    if (words.size() == 1) return print(general_help());
    words = {words[1], "--help"};
  }
  Names names;
  for (const Subcommand* command : subcommands) {
    if (command->name == words[0])
      return run_subcommand(*command, {words.begin() + 1, words.end()});
    names.push_back(command->name);
  }
  throw InputError("unknown command `{}`; {}", words[0], suggest(words[0], names));
}

int report(std::string_view message, int status) {
  note(message);
  return status;
}

void clean_up() {
  remove_partial_files();
  Ticker::stop();
}

}  // namespace

void note(std::string_view message) {
  Ticker::stop();
  std::istringstream lines{std::string(message)};
  std::cerr << "systolab: ";
  for (std::string line; std::getline(lines, line);) std::cerr << printable(line) << '\n';
}

void print(std::string_view text) {
  Ticker::stop();
  if (!(std::cout << text << std::flush))
    throw std::runtime_error(
        fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

int run_command_line(int argc, char** argv) {
  // Tiles' buffers come and go by the thousand. Handing each back to the system would cost more in
  // page faults than the arithmetic on it does.
  os::keep_freed_memory(32 << 20);
  os::on_termination(clean_up);
  os::survive_file_size_limit();
  try {
    dispatch({argv + 1, argv + argc});
    return 0;
  } catch (const InputError& error) {
    return report(error.what(), 2);
  } catch (const boost::program_options::error& error) {
    return report(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return report("out of memory", 1);
  } catch (const std::exception& error) {
    return report(error.what(), 1);
  }
}

}  // namespace systolab
