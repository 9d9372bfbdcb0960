// One student's copy of a lab, in a folder of the grader's own, and the figures of its runs.
#pragma once

#include <set>

#include "sim/experiment/settings.h"
#include "sim/input/files.h"
#include "sim/lab/lab.h"

namespace systolab::lab {

// The fault is the student's, and costs only the questions that need what was submitted.
struct WrongSubmission : std::runtime_error {
  using runtime_error::runtime_error;
};

class Workbench {
 public:
  // Of `submission`, only the files that the lab names are ever read.
  Workbench(const Lab& lab, const std::string& id, std::filesystem::path submission);

  // Simulates the runs that the expression names, each only once.
  Node value_of(const Node& expression);
  double number(const Node& expression);
  std::string text(const Node& with_expressions);
  // With the student's numbers in those that are text.
  Files filled(Files files);

  // The lab's own experiment of this name.
  Settings settings_of(const Node& file) const;
  // Throws an InputError unless it is a plain file, since a link could lead to any other.
  std::filesystem::path submitted(const std::string& name) const;

 private:
  void simulate(const Node& run);
  void apply_design(const Node& map, const std::string& prefix, const Node& run,
                    Settings& settings) const;

  const Lab& lab_;
  std::filesystem::path submission_;
  TemporaryFolder folder_;
  Parameters values_;
  std::set<std::string> simulated_;
};

}  // namespace systolab::lab
