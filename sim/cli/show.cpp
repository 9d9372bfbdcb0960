#include "sim/cli/commands.h"
#include "sim/experiment/settings.h"
#include "sim/input/builtin.h"
#include "sim/input/yaml.h"

namespace systolab {
namespace {

void execute(const Arguments& arguments) {
  const std::string& name = arguments.positional[0];
  Names known;
  for (const Catalogue& catalogue : {presets, dram_devices, technologies, workloads, examples}) {
    if (const BuiltinFile* file = catalogue.find(name)) {
      print(file->text);
      if (file == presets.find("default")) print(to_yaml(Settings().resolve().describe()));
      return;
    }
    for (const std::string_view other : catalogue.names()) known.push_back(other);
  }
  throw InputError("nothing built in is named `{}`; {}", name, suggest(name, known));
}

}  // namespace

const Subcommand show_command{
    "show",
    "NAME",
    "Print a built-in preset, device, technology, workload or example, to copy.",
    "  systolab show tpu_v1 > my_chip.yaml\n"
    "  systolab show ddr4_3200\n",
    1,
    1,
    [](po::options_description&) {},
    execute};

}  // namespace systolab
