// Grades a submission by simulating.
#pragma once

#include "sim/lab/lab.h"

namespace systolab::lab {

struct Mark {
  std::string question;
  double points = 0, most = 0;
  std::string feedback;
  std::optional<double> leaderboard;  // less is better
};

struct Grade {
  std::vector<Mark> marks;
  std::string note;

  double points() const;
  double most() const;
};

// What the instructor gives has the last word over what the answers say of themselves.
Grade grade(const std::filesystem::path& answers, const std::optional<Lab>& lab,
            const std::optional<std::string>& id);

}  // namespace systolab::lab
