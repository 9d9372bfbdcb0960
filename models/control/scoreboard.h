// Turns the slots that commands read and write into the milestones that they must wait for.
#pragma once

#include <vector>

#include "models/spec/command.h"

namespace systolab {

class Scoreboard {
 public:
  // Takes commands in program order. `reached` lets it forget what is over.
  Milestones admit(const Command& command, const Milestones& reached);

 private:
  struct Access {
    Count begin, end;
    bool writes;
    Milestone until;  // the access is over when this many of that milestone are reached
    Count count;
  };

  void add(const Slot& slot, const Access& next, const Milestones& reached, Milestones& awaits);

  PerMemory<std::vector<Access>> accesses_;
  Milestones admitted_;
};

}  // namespace systolab
