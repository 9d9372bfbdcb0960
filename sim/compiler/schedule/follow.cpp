#include "sim/compiler/schedule/follow.h"

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>

#include "sim/compiler/placement.h"
#include "sim/compiler/schedule/text.h"

namespace systolab {
namespace {

using Verb = ScheduleLine::Verb;

Milestone done_of(const Command& command) {
  constexpr std::array done{Milestone::load_done, Milestone::compute_done, Milestone::vector_done,
                            Milestone::store_done};
  return done[command.action.index()];
}

bool overlap(const Tile& a, const Tile& b, Operand operand) {
  return std::ranges::all_of(all_loops, [&](Loop loop) {
    return !indexes(loop, operand) || (a.first[loop] < b.first[loop] + b.extent[loop] &&
                                       b.first[loop] < a.first[loop] + a.extent[loop]);
  });
}

bool agree(const Tile& a, const Tile& b, Loop loop) {
  return a.first[loop] == b.first[loop] && a.extent[loop] == b.extent[loop];
}

// The largest tile that all of the schedule's are made of. The tensors' layouts are chosen for it.
Box common_tile(const std::vector<ScheduleLine>& lines, const Box& size) {
  Box common;
  for (const Loop loop : all_loops) {
    Count widest = 0;
    for (const ScheduleLine& line : lines) {
      if (line.verb != Verb::load || !indexes(loop, line.scratchpad)) continue;
      const Count end = line.tile.first[loop] + line.tile.extent[loop];
      common[loop] = std::gcd(common[loop], std::gcd(line.tile.first[loop], end % size[loop]));
      widest = std::max(widest, line.tile.extent[loop]);
    }
    if (common[loop] == 0 || widest > common[loop])
      common[loop] = std::gcd(common[loop], size[loop]);
  }
  return common;
}

class Follower {
 public:
  Follower(Plan& plan, const Experiment& experiment)
      : plan_(plan),
        experiment_(experiment),
        op_(std::get<MatrixOp>(plan.network.ops[0].work)),
        step_(plan.steps[0]),
        emitter_(plan, 0) {
    emitter_.begin_step(plan.network.ops[0]);
    step_.occupancy = {};
  }

  void follow(const std::vector<ScheduleLine>& lines) {
    std::map<std::string, Milestones> labels;
    std::vector<const ScheduleLine*> origins;
    for (const ScheduleLine& line : lines) {
      line_ = &line;
      line.verb == Verb::load ? load() : line.verb == Verb::compute ? compute() : store();
      Milestones done;
      if (origins.size() < emitter_.commands.size()) {  // a tile of padding alone needs no Load
        origins.push_back(&line);
        done[done_of(emitter_.commands.back())] =
            emitter_.counts()[done_of(emitter_.commands.back())];
      }
      if (!line.label.empty() && !labels.emplace(line.label, done).second)
        line.origin.fail("the label `{}` is given twice; rename one", line.label);
    }
    check_outputs();
    for (std::size_t index = 0; index < origins.size(); ++index) {
      Milestones& awaits = emitter_.commands[index].awaits;
      for (const std::string& label : origins[index]->after) {
        if (!labels.contains(label))
          origins[index]->origin.fail("no command has the label `{0}`; start one with `{0}:`",
                                      label);
        std::ranges::transform(awaits.items, labels[label].items, awaits.items.begin(),
                               std::ranges::max);
      }
      plan_.schedule.places.push_back(origins[index]->origin.where());
    }
    plan_.schedule.commands = std::move(emitter_.commands);
  }

 private:
  // A product in some sums, and through `before` all the others.
  struct Product {
    Tile tile;
    int line;
    Count depth;  // of K, in this and those before
    const Product* before;
  };
  struct Held {
    Tile tile;
    Slot slot;
    int line;
    const Product* products = nullptr;
  };
  struct Spilled {
    Count address = -1;
    Count stores = 0;  // up to its latest
    const Product* products = nullptr;
  };

  std::string text_of(const Tile& tile, Operand operand) const {
    return ranges_text(tile, op_.size, operand).substr(1);
  }

  // Puts a tile where the line says, over whatever was there.
  Held& put(Operand scratchpad, const Tile& tile, Count elements, const NumberFormat& format) {
    const Slot slot{scratchpad, line_->addresses[scratchpad],
                    bytes_of(elements, precision_bits[format.storage])};
    const Count end = slot.address + slot.bytes;
    if (const std::optional<Count>& size = experiment_.scratchpad[scratchpad];
        size && end > *size) {
      line_->origin.fail(
          "this overflows the {} scratchpad of {} bytes: the tile {} takes {} from address {}; use "
          "a smaller tile, or a lower address",
          operand_names[scratchpad], *size, text_of(tile, scratchpad), slot.bytes, slot.address);
    }
    if (tile.extent[Loop::group] > 1 && scratchpad == Operand::weight &&
        tile.elements(scratchpad) < tile.extent[Loop::group] *
                                        Tile{{}, op_.size}.elements(scratchpad) /
                                        op_.size[Loop::group])
      line_->origin.fail(
          "a tile of several groups holds all of their weights; name one group, or no other range");
    step_.occupancy[scratchpad] = std::max(step_.occupancy[scratchpad], end);
    plan_.scratchpad_bytes[scratchpad] = std::max(plan_.scratchpad_bytes[scratchpad], end);

    std::map<Count, Held>& held = held_[scratchpad];
    auto old = held.lower_bound(slot.address);
    if (old != held.begin() &&
        std::prev(old)->first + std::prev(old)->second.slot.bytes > slot.address)
      --old;
    for (; old != held.end() && old->first < end; old = held.erase(old))
      overwritten_[scratchpad][old->first] = line_->origin.line;
    return held[slot.address] = {tile, slot, line_->origin.line};
  }

  // The tile at the line's address, which must have the ranges that the line names.
  Held& get(Operand scratchpad) {
    const Count address = line_->addresses[scratchpad];
    const std::string_view name = operand_names[scratchpad];
    const auto found = held_[scratchpad].find(address);
    if (found == held_[scratchpad].end()) {
      if (const auto by = overwritten_[scratchpad].find(address);
          by != overwritten_[scratchpad].end())
        line_->origin.fail(
            "line {} overwrote the tile at {} in the {} scratchpad; give the two addresses that "
            "are further apart",
            by->second, address, name);
      std::string starts;
      for (const auto& tile : held_[scratchpad]) {
        if (starts.size() < 80)
          starts += fmt::format("{} {}", starts.empty() ? "; tiles start at" : ",", tile.first);
      }
      line_->origin.fail(
          "this reads what was never {}: no tile starts at {} in the {} scratchpad{}",
          scratchpad == Operand::output ? "computed or loaded" : "loaded", address, name, starts);
    }
    const Held& held = found->second;
    for (const Loop loop : all_loops) {
      if (line_->named[loop] && indexes(loop, scratchpad) && !agree(line_->tile, held.tile, loop))
        line_->origin.fail("this gives a wrong result: the {} at {} is {}, from line {}", name,
                           address, text_of(held.tile, scratchpad), held.line);
    }
    return found->second;
  }

  Im2col input_reader(const Tile& tile, const Slot& slot, bool loads) {
    return load_inputs(tile, op_.operands[Operand::input], op_.slides, {slot, loads}, emitter_);
  }

  void load() {
    const Tile& tile = line_->tile;
    const Arithmetic& formats = step_.arithmetic;
    if (line_->scratchpad == Operand::input) {
      const Im2col reader = input_reader(tile, {}, false);
      input_reader(tile,
                   put(Operand::input, tile, reader.batch * reader.batch_pitch, formats.input).slot,
                   true);
    } else if (line_->scratchpad == Operand::weight) {
      load_weights(tile, op_,
                   put(Operand::weight, tile, tile.elements(Operand::weight), formats.weight).slot,
                   emitter_);
    } else {
      const auto spilled = spilled_.find(text_of(tile, Operand::output));
      if (spilled == spilled_.end())
        line_->origin.fail("this reads what was never stored: no `store sums` before it is of {}",
                           text_of(tile, Operand::output));
      Held& sums = put(Operand::output, tile, tile.elements(Operand::output), formats.accumulator);
      sums.products = spilled->second.products;
      emitter_.emit(reload_of(spill_of(tile, step_, sums.slot, spilled->second.address)),
                    spilled->second.stores);
    }
  }

  void compute() {
    const Held& inputs = get(Operand::input);
    const Held& weights = get(Operand::weight);
    Tile tile = inputs.tile;
    tile.first[Loop::filter] = weights.tile.first[Loop::filter];
    tile.extent[Loop::filter] = weights.tile.extent[Loop::filter];
    require_same(tile, weights, Operand::weight);
    Held& sums = line_->adds ? get(Operand::output)
                             : put(Operand::output, tile, tile.elements(Operand::output),
                                   step_.arithmetic.accumulator);
    require_same(tile, sums, Operand::output);
    for (const Product* product = sums.products; product != nullptr; product = product->before) {
      if (overlap(product->tile, tile, Operand::weight))
        line_->origin.fail("this gives a wrong result: line {} has added {} to these sums already",
                           product->line, text_of(product->tile, Operand::weight));
    }
    const Count depth =
        gemm_shape(tile.extent)[Dim::k] + (sums.products ? sums.products->depth : 0);
    sums.products =
        &products_.emplace_back(Product{tile, line_->origin.line, depth, sums.products});

    Compute command = compute_of(tile, op_, step_, input_reader(tile, inputs.slot, false),
                                 {{inputs.slot, weights.slot, sums.slot}});
    command.accumulate = line_->adds;
    command.pack = line_->pack;
    command.mode.dataflow = line_->dataflow.value_or(step_.mapping.dataflow);
    if (experiment_.dataflow && experiment_.dataflow != command.mode.dataflow)
      line_->origin.fail(
          "this array has only one dataflow; set array.dataflow to `best` for one that has all "
          "three");
    emitter_.emit(command);
  }

  void require_same(const Tile& tile, const Held& held, Operand operand) const {
    if (std::ranges::all_of(all_loops, [&](Loop loop) {
          return !indexes(loop, operand) || agree(tile, held.tile, loop);
        }))
      return;
    line_->origin.fail(
        "this gives a wrong result: it needs the {} tile {}, and line {} put {} at {}",
        operand_names[operand], text_of(tile, operand), held.line, text_of(held.tile, operand),
        held.slot.address);
  }

  void store() {
    const Held& sums = get(Operand::output);
    const std::string ranges = text_of(sums.tile, Operand::output);
    if (line_->partial) {
      Spilled& spilled = spilled_[ranges];
      if (spilled.address < 0)
        spilled.address = std::exchange(plan_.dram_bytes, plan_.dram_bytes + sums.slot.bytes);
      emitter_.emit(spill_of(sums.tile, step_, sums.slot, spilled.address));
      spilled = {spilled.address, emitter_.stores(), sums.products};
      return;
    }
    if (const Count k = gemm_shape(op_.size)[Dim::k]; sums.products->depth < k) {
      line_->origin.fail(
          "this gives a wrong result: the sums {} have only {} of their {} products; compute the "
          "others with `add` first, or `store sums`",
          ranges, sums.products->depth, k);
    }
    for (const Held& stored : stored_) {
      if (overlap(stored.tile, sums.tile, Operand::output))
        line_->origin.fail("line {} has stored some of the outputs {} already; store each once",
                           stored.line, ranges);
    }
    stored_.push_back({sums.tile, sums.slot, line_->origin.line});
    store_outputs(sums.tile, op_, step_, sums.slot, emitter_);
  }

  void check_outputs() const {
    const Count all = Tile{{}, op_.size}.elements(Operand::output);
    Count missing = all;
    for (const Held& stored : stored_) missing -= stored.tile.elements(Operand::output);
    if (missing > 0)
      line_->origin.fail(
          "this gives a wrong result: the commands end here, and {} of the {} outputs were never "
          "stored",
          missing, all);
  }

  Plan& plan_;
  const Experiment& experiment_;
  const MatrixOp& op_;
  Step& step_;
  Emitter emitter_;
  const ScheduleLine* line_ = nullptr;
  PerOperand<std::map<Count, Held>> held_;        // by address
  PerOperand<std::map<Count, int>> overwritten_;  // the line that last did so, by address
  std::map<std::string, Spilled> spilled_;        // by their ranges
  std::deque<Product> products_;
  std::vector<Held> stored_;
};

}  // namespace

void follow_schedule(Plan& plan, const Experiment& experiment) {
  const Node& file = experiment.value_of("mapping.commands");
  const auto* op = std::get_if<MatrixOp>(&plan.network.ops[0].work);
  if (plan.steps.size() > 1 || op == nullptr)
    file.fail(
        "written commands run one GEMM or convolution, and this workload has {} operations; give "
        "it one layer, and no activation but a ReLU",
        plan.steps.size());
  const std::vector<ScheduleLine> lines = read_schedule(file.as_path(), op->size);
  plan.steps[0].mapping = {experiment.dataflow.value_or(Dataflow::ws),
                           common_tile(lines, op->size)};
  place(plan, experiment);
  // What place() set aside for the mapper's spills is the schedule's to use.
  if (plan.steps[0].spill_address > 0) plan.dram_bytes = plan.steps[0].spill_address;
  Follower(plan, experiment).follow(lines);
}

// Every other wait is for an earlier command, so the first that is not done has an `after`.
void refuse_deadlock(const Schedule& schedule, const Milestones& reached) {
  Milestones counts;
  const auto stuck = std::ranges::find_if(schedule.commands, [&](const Command& command) {
    return ++counts[done_of(command)] > reached[done_of(command)];
  });
  throw InputError(
      "{}: this deadlocks: it waits for a later command, which cannot run before it does; remove "
      "the `after`, or move that command up",
      schedule.places.at(stuck - schedule.commands.begin()));
}

}  // namespace systolab
