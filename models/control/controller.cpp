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
void describe(const auto& /*other*/, CommandSpan& /*span*/) {}

}  // namespace

Controller::Controller(const sc_core::sc_module_name& name, Clock clock, std::size_t window)
    : sc_module(name), clock_(clock), window_(window) {
  for (CommandQueue& queue : queues_.items) queue.entries.set_capacity(window);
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
  for (const Queue name : all_queues) retire(name);
  fetch();
  for (; !barriers_.empty() && has_reached(barriers_.front().awaits); barriers_.pop_front())
    on_barrier(std::get<Barrier>(barriers_.front().action), barriers_.front().layer);
  for (CommandQueue& queue : queues_.items) issue(queue);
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
        auto& entries = queues_[Action::queue].entries;
        entries.push_back({*command});
        entries.back().command.awaits = scoreboard_.admit(*command, reached_);
        ++unfinished_;
      }
    };
    std::visit(enqueue, command->action);
  }
}

bool Controller::has_reached(const Milestones& milestones) const {
  return std::ranges::equal(milestones.items, reached_.items, std::less_equal{});
}

void Controller::retire(Queue name) {
  CommandQueue& queue = queues_[name];
  for (; queue.retired < reached_[end_of[name]]; ++queue.retired, --queue.issued, --unfinished_) {
    if (observer_) {
      const auto& [command, issued_at] = queue.entries.front();
      CommandSpan span{name, command.layer, std::max(issued_at, queue.retired_at), attributed_};
      std::visit([&](const auto& action) { describe(action, span); }, command.action);
      queue.retired_at = attributed_;
      observer_(span);
    }
    queue.entries.pop_front();
  }
}

void Controller::issue(CommandQueue& queue) {
  while (queue.issued < queue.entries.size()) {
    auto& entry = queue.entries[queue.issued];
    if (!has_reached(entry.command.awaits)) return;
    ++queue.issued;
    entry.issued_at = attributed_;
    const auto to_unit = [&]<class Action>(const Action& action) {
      if constexpr (!std::is_same_v<Action, Barrier>)
        port<Action>()->issue(action, (*ledger_)[entry.command.layer]);
    };
    std::visit(to_unit, entry.command.action);
  }
}

// Nothing was issued or retired since the last step, so all the cycles since then have one cause.
void Controller::attribute_cycles() {
  const Count now = clock_.now();
  const Count cycles = now - std::exchange(attributed_, now);
  for (const auto& [name, cause] : causes) {
    if (queues_[name].issued == 0) continue;
    (*ledger_)[queues_[name].entries.front().command.layer].cycles[cause] += cycles;
    return;
  }
  idle_ += cycles;
}

}  // namespace systolab
