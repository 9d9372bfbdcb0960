// A lab: its lab.yaml and the files that a student gets (docs/labs.md).
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "sim/input/expression.h"

namespace systolab::lab {

using Files = std::map<std::string, std::string>;  // contents, by name

struct Lab {
  std::string name;
  Node definition;
  Files files;
  Files solution;  // empty for a built-in lab, whose solution only the source tree has

  // The same for the same id, whatever its letter case, on every machine.
  Parameters numbers_for(const std::string& id) const;
  // The questions that are answered in answers.yaml, and not by files of their own.
  static bool takes_answer(const Node& question) {
    return question.find("value") || question.find("least");
  }
};

Names builtin_names();
// By its folder's name, as in `2_dataflows`, or by either half of that.
std::optional<Lab> find_builtin(const std::string& name);
// A built-in lab, or the folder of one.
Lab load(const std::string& name);

// The text with each `{{expression}}` replaced. `where` is named in errors.
std::string fill(const std::string& text, const std::function<Node(const Node&)>& value_of,
                 const Node& where);

}  // namespace systolab::lab
