#include "sim/lab/feedback.h"

#include <nlohmann/json.hpp>

#include "sim/report/json.h"
#include "sim/report/text.h"

namespace systolab::lab {

std::string grade_text(const Grade& grade) {
  Table table("llrl");
  for (const Mark& mark : grade.marks) {
    table.add({mark.points == mark.most ? "right"
               : mark.points > 0        ? "partly"
                                        : "wrong",
               mark.question, fmt::format("{:g}/{:g}", mark.points, mark.most), mark.feedback});
  }
  return fmt::format("{}{}\n{:g} of {:g} points\n", table.text(),
                     grade.note.empty() ? "" : "\n" + printable(grade.note), grade.points(),
                     grade.most());
}

// The format is `text`, so that nothing of a submission is shown as HTML.
std::string gradescope_json(const Grade& grade) {
  Json json{{"score", grade.points()},
            {"output", grade.note},
            {"output_format", "text"},
            {"test_output_format", "text"},
            {"tests", Json::array()}};
  for (const Mark& mark : grade.marks) {
    json["tests"].push_back({{"name", mark.question},
                             {"score", mark.points},
                             {"max_score", mark.most},
                             {"status", mark.points == mark.most ? "passed" : "failed"},
                             {"output", mark.feedback}});
    if (mark.leaderboard)
      json["leaderboard"].push_back(
          {{"name", mark.question}, {"value", *mark.leaderboard}, {"order", "asc"}});
  }
  return json_text(json);
}

}  // namespace systolab::lab
