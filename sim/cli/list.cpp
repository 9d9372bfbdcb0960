#include "sim/cli/commands.h"
#include "sim/report/listing.h"

namespace systolab {
namespace {

void add_options(po::options_description& options) {
  options.add_options()("markdown", "print a Markdown table");
}

void execute(const Arguments& arguments) {
  if (!arguments.positional.empty())
    return print(listing(arguments.positional[0], arguments.has("markdown")));
  for (const std::string kind : {"presets", "devices", "technologies", "workloads", "examples"})
    print(listing(kind, arguments.has("markdown")) + "\n");
  print(
      "`systolab show NAME` prints one, to copy. Also: systolab list "
      "keys|layers|operators|metrics\n");
}

}  // namespace

const Subcommand list_command{
    "list",
    "[presets|devices|technologies|workloads|examples|keys|layers|operators|metrics]",
    "List what is built in.",
    "  systolab list\n"
    "  systolab list operators\n",
    0,
    1,
    add_options,
    execute};

}  // namespace systolab
