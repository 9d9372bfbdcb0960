#include "sim/cli/commands.h"
#include "sim/cli/experiment_options.h"
#include "sim/input/files.h"
#include "sim/lab/feedback.h"
#include "sim/lab/start.h"
#include "sim/report/text.h"

namespace systolab {
namespace {

namespace fs = std::filesystem;

void add_options(po::options_description& options) {
  auto add = options.add_options();
  add("id", one("ID"),
      "the student's, which draws the numbers; for check, in place of the answers' own");
  add("out", one("DIR"), "for start: where to put the lab; a folder of its name by default");
  add("solution", "for start: with the instructor's solution, from the lab's folder");
  add("lab", one("NAME|FOLDER"), "for check: the lab, in place of the one that the answers name");
  add("gradescope", one("FILE.json"), "for check: write Gradescope's results.json");
}

void list() {
  Table table("ll");
  for (const std::string_view name : lab::builtin_names())
    table.add({std::string(name), lab::load(std::string(name)).definition.at("title").text});
  print(table.text() + "\n`systolab lab start 1 --id YOUR_ID` hands you the first.\n");
}

void start(const Arguments& arguments) {
  const std::string id = arguments.text("id").value_or("");
  if (arguments.positional.size() < 2 || id.find_first_not_of(' ') == std::string::npos)
    throw InputError("name the lab and yourself, as in `systolab lab start 1 --id YOUR_ID`");
  const lab::Lab lab = lab::load(arguments.positional[1]);
  const fs::path folder = arguments.text("out").value_or(lab.name);
  lab::start(lab, id, folder, arguments.has("solution"));
  print(fmt::format("Go to {}, and read handout.md. `systolab lab check` there grades your work.\n",
                    printable(folder.string())));
}

void check(const Arguments& arguments) {
  fs::path answers = arguments.positional.size() > 1 ? arguments.positional[1] : lab::answers_file;
  if (fs::is_directory(answers)) answers /= lab::answers_file;
  const auto name = arguments.text("lab");
  const auto results = arguments.text("gradescope");
  if (results && !name)
    throw InputError(
        "--gradescope needs --lab, or a submission could choose the lab that it is graded on");
  const std::optional<lab::Lab> given = name ? std::optional(lab::load(*name)) : std::nullopt;
  const auto save = [&](const lab::Grade& marks) {
    if (!results) return;
    claim_output(*results);
    write_file(*results, lab::gradescope_json(marks));
  };
  lab::Grade grade;
  try {
    grade = lab::grade(answers, given, arguments.text("id"));
  } catch (const InputError& error) {
    save({{}, error.what()});
    throw;
  }
  save(grade);
  print(lab::grade_text(grade));
  if (grade.points() < grade.most()) throw InputError("not every answer is right yet");
}

void execute(const Arguments& arguments) {
  const std::size_t action =
      typed(arguments.positional[0], "lab").as_choice({"list", "start", "check"});
  const std::array<Names, 3> takes{{{}, {"id", "out", "solution"}, {"id", "lab", "gradescope"}}};
  for (const auto& option : arguments.options) {
    if (std::ranges::count(takes[action], option.first) == 0)
      throw InputError("--{} is not for `lab {}`; leave it out", option.first,
                       arguments.positional[0]);
  }
  action == 0 ? list() : action == 1 ? start(arguments) : check(arguments);
}

}  // namespace

const Subcommand lab_command{"lab",
                             "list | start LAB --id ID | check [FOLDER] [OPTIONS]",
                             "List the course labs, start one, or grade your answers.",
                             "  systolab lab list\n"
                             "  systolab lab start 2 --id s1234\n"
                             "  systolab lab check 2_dataflows\n",
                             1,
                             2,
                             add_options,
                             execute};

}  // namespace systolab
