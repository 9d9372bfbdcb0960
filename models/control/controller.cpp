#include "models/control/controller.h"

namespace systolab {
namespace {

constexpr std::array all_queues{Queue::load, Queue::compute, Queue::vector, Queue::store,
                                Queue::link};

// A cycle's cause is the first of these queues that has a command in flight.
constexpr std::array<std::pair<Queue, Cause>, 5> causes{{{Queue::compute, Cause::array},
                                                         {Queue::vector, Cause::vector},
                                                         {Queue::load, Cause::load_wait},
                                                         {Queue::store, Cause::store_wait},
                                                         {Queue::link, Cause::store_wait}}};

void describe_transfer(Operand operand, const Strided& far_end, CommandSpan& span) {
  span.bytes = far_end.bytes();
  span.operand = operand;
  span.far_end = &far_end;
}

// What a trace shows of a command, besides its cycles.
void describe(const Load& load, CommandSpan& span) {
  describe_transfer(load.operand, load.from, span);
}
void describe(const Store& store, CommandSpan& span) {
  describe_transfer(Operand::output, store.to, span);
}
void describe(const Move& move, CommandSpan& span) {
  describe_transfer(Operand::output, move.to, span);
}
void describe(const StoreIm2col& store, CommandSpan& span) {
  describe_transfer(Operand::input, store.to, span);
}
void describe(const Send& send, CommandSpan& span) { span.bytes = send.bytes; }
void describe(const Compute& /*compute*/, CommandSpan& /*span*/) {}
void describe(const Vector& /*vector*/, CommandSpan& /*span*/) {}
void describe(const Barrier& /*barrier*/, CommandSpan& /*span*/) {}

}  // namespace

Controller::Controller(const sc_core::sc_module_name& name, Clock clock, std::size_t window)
    : sc_module(name), clock_(clock), window_(window) {
  for (CommandQueue& queue : queues_.items) queue.commands.set_capacity(window);
  SC_METHOD(step);
  sensitive << wake_;
  SC_METHOD(settle);
  sensitive << edge_;
  dont_initialize();
}

void Controller::start(CommandSource& commands, Ledger& ledger) {
  commands_ = &commands;
  ledger_ = &ledger;
  exhausted_ = false;
  scoreboard_ = {};
  reached_ = {};
  for (CommandQueue& queue : queues_.items) queue.retired = 0;
  // During elaboration there is nothing to wake: the kernel runs step() once as it starts.
  if (sc_core::sc_is_running()) wake_on_edge();
}

void Controller::reach(Milestone milestone) {
  ++reached_[milestone];
  wake_on_edge();
}

void Controller::pass_barrier(int layer) {
  attribute_cycles();
  (*ledger_)[layer].cycles[Cause::store_wait] += idle_;
  (*ledger_)[layer].idle_cycles += std::exchange(idle_, 0);
  reach(Milestone::barrier_passed);
}

// The controller acts a delta cycle after the clock's edge, when every unit has reported. The order
// of its commands therefore never depends on the order in which the kernel ran those units.
void Controller::wake_on_edge() {
  const sc_core::sc_time delay = clock_.until_edge();
  (delay == sc_core::SC_ZERO_TIME ? wake_ : edge_).notify(delay);
}

void Controller::step() {
  attribute_cycles();
  for (const Queue name : all_queues) {
    while (queues_[name].retired < reached_[end_of[name]]) retire_oldest(name);
  }
  fetch();
  for (; !barriers_.empty() && has_reached(barriers_.front().awaits); barriers_.pop_front())
    on_barrier(std::get<Barrier>(barriers_.front().action), barriers_.front().layer);
  for (CommandQueue& queue : queues_.items) {
    while (queue.issued < queue.commands.size() && has_reached(queue.commands[queue.issued].awaits))
      issue_next(queue);
  }
}

void Controller::fetch() {
  while (!exhausted_ && unfinished_ < window_) {
    const Command* command = commands_->next();
    exhausted_ = command == nullptr;
    if (exhausted_) return;
    const auto enqueue = [&]<class Action>(const Action& /*action*/) {
      if constexpr (std::is_same_v<Action, Barrier>) {
        barriers_.push_back(*command);
      } else {
        auto& queue = queues_[Action::queue].commands;
        queue.push_back(*command);
        queue.back().awaits = scoreboard_.admit(*command, reached_);
        ++unfinished_;
      }
    };
    std::visit(enqueue, command->action);
  }
}

bool Controller::has_reached(const Milestones& milestones) const {
  // One test for all the milestones, since which of them fails is hard for a processor to predict.
  Count lead = 0;
  for (std::size_t i = 0; i < reached_.items.size(); ++i)
    lead |= reached_.items[i] - milestones.items[i];
  return lead >= 0;
}

void Controller::retire_oldest(Queue name) {
  CommandQueue& queue = queues_[name];
  if (observer_) {
    const Command& command = queue.commands.front();
    CommandSpan span{name, command.layer, std::max(queue.issued_at.front(), queue.retired_at),
                     attributed_};
    std::visit([&](const auto& action) { describe(action, span); }, command.action);
    queue.issued_at.pop_front();
    queue.retired_at = attributed_;
    observer_(span);
  }
  queue.commands.pop_front();
  ++queue.retired;
  --queue.issued;
  --unfinished_;
}

void Controller::issue_next(CommandQueue& queue) {
  const Command& command = queue.commands[queue.issued++];
  if (observer_) queue.issued_at.push_back(attributed_);
  const auto to_unit = [&]<class Action>(const Action& action) {
    if constexpr (!std::is_same_v<Action, Barrier>)
      port<Action>()->issue(action, (*ledger_)[command.layer]);
  };
  std::visit(to_unit, command.action);
}

// Nothing was issued or retired since the last step, so all the cycles since then have one cause.
void Controller::attribute_cycles() {
  const Count now = clock_.now();
  const Count cycles = now - std::exchange(attributed_, now);
  for (const auto& [name, cause] : causes) {
    if (queues_[name].issued == 0) continue;
    (*ledger_)[queues_[name].commands.front().layer].cycles[cause] += cycles;
    return;
  }
  idle_ += cycles;
}

}  // namespace systolab
