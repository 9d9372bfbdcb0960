#include "sim/lab/verilog.h"

#include <boost/algorithm/string.hpp>

#include "sim/input/files.h"
#include "sim/input/lines.h"
#include "sim/os/process.h"
#include "sim/testbench/folder.h"

namespace systolab::lab {
namespace {

// Icarus Verilog sees only what is given back, so it cannot take a comment's end to be elsewhere.
std::string without_comments(const std::string& line, bool& in_comment) {
  std::string code;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (!in_comment && line.compare(at, 2, "//") == 0) break;
    if (line.compare(at, 2, in_comment ? "*/" : "/*") == 0) {
      in_comment = !in_comment;
      code += ' ';
      ++at;
    } else if (!in_comment) {
      code += line[at];
    }
  }
  return code;
}

void check_line(const Node& line, const std::string& code) {
  const Names pure{"$signed", "$unsigned", "$clog2", "$bits"};
  for (std::size_t at = 0; (at = code.find_first_of("$`\"\\", at)) != std::string::npos; ++at) {
    const std::string word = code.substr(at, code.find_first_of(" \t(;", at) - at);
    if (std::ranges::count(pure, word) == 0)
      line.fail(
          "the grader takes hardware only: no strings, directives or system tasks but {}; remove "
          "`{}`",
          join(pure), word);
  }
}

// The grader's cases have other values than the student's, but the same numbers and kinds.
std::string case_named_in(const std::string& verdict, const std::vector<std::string>& cases) {
  const std::size_t at = verdict.find("(case ");
  const int number = at == std::string::npos ? 0 : std::atoi(&verdict[at + 6]);
  if (number < 1 || number > std::ssize(cases)) return "";
  return fmt::format(", in case {}, {}", number, cases[number - 1]);
}

}  // namespace

std::string plain_verilog(const std::filesystem::path& file) {
  std::string text;
  bool in_comment = false;
  for_each_line(file, [&](const Node& line) {
    std::string code = without_comments(line.text, in_comment);
    const std::string start = boost::trim_left_copy(code);
    if (start.starts_with("`timescale") || start.starts_with("`default_nettype")) code.clear();
    check_line(line, code);
    text += code + "\n";
  });
  return text;
}

std::string try_verilog(const Files& sources, const Settings& settings, bool check_cycles) {
  if (!os::output_of({"iverilog", "-V"}).first)
    throw std::runtime_error(
        "this lab is graded with Icarus Verilog; install the package iverilog");
  const TemporaryFolder folder;
  // Another seed than the one that students try, so that no design passes by knowing the values.
  const auto cases = testbench::write_folder(settings, {.check_cycles = check_cycles, .seed = 7919},
                                             folder.path());
  std::vector<std::string> names;
  for (const auto& [name, text] : sources)
    write_file(folder.path() / names.emplace_back(name), text);

  // The design first elaborates with the testbench's parameters but without the testbench, which
  // fails if it reaches up for the expected values.
  const std::string alone =
      "module design_alone;\n`include \"parameters.svh\"\n"
      "adapter #(ROWS, COLS, LEFT_WIDTH, TOP_WIDTH, SUM_WIDTH, OUTPUT_STATIONARY, OVERLAP, "
      "SHIFT_DRAIN) dut ();\nendmodule\n";
  write_file(folder.path() / "design_alone.sv", alone);
  const std::string script = fmt::format(
      "cd {0}&& ulimit -t 20 && ulimit -v 2000000 && iverilog -g2012 -s design_alone -o sim "
      "design_alone.sv {1}&& "
      "iverilog -g2012 -s testbench -o sim testbench.sv {1}&& vvp -n sim",
      os::for_shell({folder.path()}), os::for_shell(names));
  const auto [succeeded, said] = os::output_of({"sh", "-c", script});
  if (succeeded && said.find("PASS: ") != std::string::npos) return "";
  const std::size_t verdict = said.find("FAIL: ");
  const std::string first =
      verdict == std::string::npos
          ? said.substr(0, said.find('\n'))
          : said.substr(verdict, said.find_first_of("(\n", verdict) - verdict);
  if (first.empty() || succeeded) return "The simulation did not end.";
  return boost::trim_copy(first) + case_named_in(said, cases) + ".";
}

}  // namespace systolab::lab
