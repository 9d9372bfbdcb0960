// The subcommands. Each has a file of its own.
#pragma once

#include <array>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <boost/program_options/variables_map.hpp>
#include <optional>
#include <string>
#include <vector>

namespace systolab {

namespace po = boost::program_options;
using Words = std::vector<std::string>;

// What follows the subcommand's name.
struct Arguments {
  po::variables_map options;
  Words positional;
  Words words;  // as they were typed

  bool has(const char* option) const { return options.count(option) > 0; }
  std::optional<std::string> text(const char* option) const {
    return has(option) ? std::optional(options[option].as<std::string>()) : std::nullopt;
  }
  Words all(const char* option) const {
    return has(option) ? options[option].as<Words>() : Words{};
  }
};

struct Subcommand {
  std::string_view name;
  std::string_view usage;
  std::string_view summary;
  std::string_view examples;
  std::size_t least_positional, most_positional;
  void (*add_options)(po::options_description&);
  void (*run)(const Arguments&);
};

inline auto* one(const char* name) { return po::value<std::string>()->value_name(name); }
inline auto* several(const char* name) { return po::value<Words>()->value_name(name); }

// To standard output.
void print(std::string_view text);
// To standard error.
void note(std::string_view message);

extern const Subcommand run_command, sweep_command, explain_command, animate_command,
    compare_command, inspect_command, dram_command, testbench_command, scalesim_command,
    convert_command, lab_command, list_command, show_command;

inline constexpr std::array subcommands{
    &run_command,     &sweep_command, &explain_command,   &animate_command,  &compare_command,
    &inspect_command, &dram_command,  &testbench_command, &scalesim_command, &convert_command,
    &lab_command,     &list_command,  &show_command};

}  // namespace systolab
