// How the controller and the units that it drives call each other.
#pragma once

#include <systemc>

#include "models/control/clock.h"
#include "models/spec/command.h"

namespace systolab {

// A unit that runs commands of one kind, in the order in which it is given them. The action stays
// valid until the unit reports it done.
template <class Action>
class Unit : public virtual sc_core::sc_interface {
 public:
  virtual void issue(const Action& action, Counters& counters) = 0;
};

class Progress : public virtual sc_core::sc_interface {
 public:
  // One more command has reached `milestone`, now.
  virtual void reach(Milestone milestone) = 0;
};

}  // namespace systolab
