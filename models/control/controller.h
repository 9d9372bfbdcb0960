// The controller: it fetches commands, holds each until what it awaits has happened, and gives
// every cycle to one layer and one cause.
#pragma once

#include <boost/circular_buffer.hpp>
#include <deque>
#include <tuple>

#include "models/control/interfaces.h"
#include "models/control/scoreboard.h"
#include "models/spec/trace.h"

namespace systolab {

class Controller : public sc_core::sc_module, public Progress {
 public:
  // It holds at most `window` unfinished commands, and fetches the next when one of them ends.
  Controller(const sc_core::sc_module_name& name, Clock clock, std::size_t window);

  // The port to the unit that runs commands of this kind.
  template <class Action>
  sc_core::sc_port<Unit<Action>>& port() {
    return std::get<sc_core::sc_port<Unit<Action>>>(ports_);
  }

  // Starts on the next edge. Any program before it must have finished.
  void start(CommandSource& commands, Ledger& ledger);

  void reach(Milestone milestone) override;
  // Is called when this core comes to a Barrier, with the layer that it ends.
  std::function<void(const Barrier&, int layer)> on_barrier;
  // All cores have come to it. The cycles in which this one had nothing to do count for that layer.
  void pass_barrier(int layer);
  // Before start().
  void observe(CommandObserver observer) { observer_ = std::move(observer); }
  bool finished() const { return exhausted_ && unfinished_ == 0 && barriers_.empty(); }
  const Milestones& reached() const { return reached_; }

 private:
  SC_HAS_PROCESS(Controller);

  template <class... Actions>
  using Ports = std::tuple<sc_core::sc_port<Unit<Actions>>...>;

  struct CommandQueue {
    boost::circular_buffer<Command> commands = boost::circular_buffer<Command>();
    std::deque<Count> issued_at;  // the cycle of each that is in flight; only for an observer
    std::size_t issued = 0;       // the first commands are in flight
    Count retired = 0;
    Count retired_at = 0;
  };

  void wake_on_edge();
  void step();
  void settle() { wake_.notify(sc_core::SC_ZERO_TIME); }
  void fetch();
  bool has_reached(const Milestones& milestones) const;
  void retire_oldest(Queue name);
  void issue_next(CommandQueue& queue);
  void attribute_cycles();

  Clock clock_;
  const std::size_t window_;
  Ports<Load, Compute, Vector, Store, Move, StoreIm2col, Send> ports_;
  CommandSource* commands_ = nullptr;
  Ledger* ledger_ = nullptr;
  Scoreboard scoreboard_;
  CommandObserver observer_;
  PerQueue<CommandQueue> queues_;
  std::size_t unfinished_ = 0;  // in all the queues
  std::deque<Command> barriers_;
  Milestones reached_;
  bool exhausted_ = true;
  Count attributed_ = 0;  // cycles
  Count idle_ = 0;        // cycles that have no layer yet
  sc_core::sc_event edge_;
  sc_core::sc_event wake_;
};

}  // namespace systolab
