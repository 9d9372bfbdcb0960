#include "sim/compiler/written/check.h"

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>

#include "sim/compiler/allocate/allocate.h"
#include "sim/compiler/stream/tile_commands.h"
#include "sim/compiler/written/text.h"
#include "sim/experiment/dataflow_settings.h"

namespace systolab {
namespace {

using Verb = ParsedCommand::Verb;

using Kind = WrittenCommand::Kind;

bool overlap(const Tile& a, const Tile& b, Operand operand) {
  return std::ranges::all_of(all_loops, [&](Loop loop) {
    return !indexes(loop, operand) || (a.first[loop] < b.first[loop] + b.extent[loop] &&
                                       b.first[loop] < a.first[loop] + a.extent[loop]);
  });
}

bool agree(const Tile& a, const Tile& b, Loop loop) {
  return a.first[loop] == b.first[loop] && a.extent[loop] == b.extent[loop];
}

// The largest tile that all of the commands' tiles are made of. The tensors' layouts are chosen for
// it.
Box common_tile(const std::vector<ParsedCommand>& lines, const Box& size) {
  Box common;
  for (const Loop loop : all_loops) {
    Count widest = 0;
    for (const ParsedCommand& line : lines) {
      if (line.verb != Verb::load || !indexes(loop, line.operand)) continue;
      const Count end = line.tile.first[loop] + line.tile.extent[loop];
      common[loop] = std::gcd(common[loop], std::gcd(line.tile.first[loop], end % size[loop]));
      widest = std::max(widest, line.tile.extent[loop]);
    }
    if (common[loop] == 0 || widest > common[loop])
      common[loop] = std::gcd(common[loop], size[loop]);
  }
  return common;
}

// Keeps track of what each slot holds, and of which products each tile of sums has.
class CommandChecker {
 public:
  CommandChecker(Plan& plan, MatrixStep& step, const Experiment& experiment)
      : plan_(plan), experiment_(experiment), op_(step.op), step_(step) {
    step_.occupancy = {};
  }

  std::vector<WrittenCommand> check(const std::vector<ParsedCommand>& lines) {
    std::map<std::string, Milestones> labels;
    std::vector<const ParsedCommand*> origins;  // of the commands
    for (const ParsedCommand& line : lines) {
      line_ = &line;
      line.verb == Verb::load ? load() : line.verb == Verb::compute ? compute() : store();
      Milestones done;
      if (origins.size() < commands_.size()) {  // a tile of padding alone needs no Load
        origins.push_back(&line);
        done[commands_.back().end()] = counts_[commands_.back().end()];
      }
      if (!line.label.empty() && !labels.emplace(line.label, done).second)
        line.origin.fail("the label `{}` is given twice; rename one", line.label);
    }
    check_outputs();
    for (std::size_t index = 0; index < origins.size(); ++index) {
      Milestones& awaits = commands_[index].awaits;
      for (const std::string& label : origins[index]->after) {
        if (!labels.contains(label))
          origins[index]->origin.fail("no command has the label `{0}`; start one with `{0}:`",
                                      label);
        keep_larger(awaits, labels[label]);
      }
    }
    return std::move(commands_);
  }

 private:
  // One Compute that went into a tile of sums. `before` leads to the earlier ones.
  struct Product {
    Tile tile;
    int line;
    Count depth;  // of K, in this and those before
    const Product* before;
  };
  struct Held {
    Operand operand;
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

  WrittenCommand& add(Kind kind, const Tile& tile, Operand operand, const Slot& slot) {
    WrittenCommand& command = commands_.emplace_back(WrittenCommand{kind, tile});
    command.slots[operand] = slot;
    command.where = line_->origin.where();
    ++counts_[command.end()];
    return command;
  }

  // Puts a tile where the line says, over whatever was there.
  Held& put(Operand operand, const Tile& tile, Count elements, const NumberFormat& format) {
    const MemoryId memory = plan_.scratchpads.holder[operand];
    const Slot slot{memory, line_->addresses[operand],
                    bytes_of(elements, precision_bits[format.storage])};
    const Count end = slot.address + slot.bytes;
    if (const std::optional<Count>& size = plan_.scratchpads[memory].bytes; size && end > *size) {
      line_->origin.fail(
          "this overflows the {} scratchpad of {} bytes: the tile {} takes {} from address {}; use "
          "a smaller tile, or a lower address",
          plan_.scratchpads[memory].name, *size, text_of(tile, operand), slot.bytes, slot.address);
    }
    if (tile.extent[Loop::group] > 1 && operand == Operand::weight &&
        tile.elements(operand) <
            tile.extent[Loop::group] * Tile{{}, op_.size}.elements(operand) / op_.size[Loop::group])
      line_->origin.fail(
          "a tile of several groups holds all of their weights; name one group, or no other range");
    step_.occupancy[memory] = std::max(step_.occupancy[memory], end);
    plan_.scratchpad_bytes[memory] = std::max(plan_.scratchpad_bytes[memory], end);

    std::map<Count, Held>& held = held_[memory];
    auto old = held.lower_bound(slot.address);
    if (old != held.begin() &&
        std::prev(old)->first + std::prev(old)->second.slot.bytes > slot.address)
      --old;
    for (; old != held.end() && old->first < end; old = held.erase(old))
      overwritten_[memory][old->first] = line_->origin.line;
    return held[slot.address] = {operand, tile, slot, line_->origin.line};
  }

  // The tile at the line's address, which must have the ranges that the line names.
  Held& get(Operand operand) {
    const MemoryId memory = plan_.scratchpads.holder[operand];
    const Count address = line_->addresses[operand];
    const std::string_view name = plan_.scratchpads[memory].name;
    const auto found = held_[memory].find(address);
    if (found == held_[memory].end() || found->second.operand != operand) {
      if (const auto by = overwritten_[memory].find(address); by != overwritten_[memory].end())
        line_->origin.fail(
            "line {} overwrote the tile at {} in the {} scratchpad; give the two addresses that "
            "are further apart",
            by->second, address, name);
      std::string starts;
      for (const auto& tile : held_[memory]) {
        if (starts.size() < 80)
          starts += fmt::format("{} {}", starts.empty() ? "; tiles start at" : ",", tile.first);
      }
      line_->origin.fail(
          "this reads what was never {}: no tile starts at {} in the {} scratchpad{}",
          operand == Operand::output ? "computed or loaded" : "loaded", address, name, starts);
    }
    const Held& held = found->second;
    for (const Loop loop : all_loops) {
      if (line_->named[loop] && indexes(loop, operand) && !agree(line_->tile, held.tile, loop))
        line_->origin.fail("this gives a wrong result: the {} at {} is {}, from line {}", name,
                           address, text_of(held.tile, operand), held.line);
    }
    return found->second;
  }

  void load() {
    const Tile& tile = line_->tile;
    const Arithmetic& formats = step_.arithmetic;
    if (line_->operand == Operand::input) {
      const Count elements =
          InputTile(tile, op_.operands[Operand::input], op_.slides, formats.input, 0).elements();
      const Slot slot = put(Operand::input, tile, elements, formats.input).slot;
      if (elements > 0) add(Kind::load_inputs, tile, Operand::input, slot);
    } else if (line_->operand == Operand::weight) {
      add(Kind::load_weights, tile, Operand::weight,
          put(Operand::weight, tile, tile.elements(Operand::weight), formats.weight).slot);
    } else {
      const auto spilled = spilled_.find(text_of(tile, Operand::output));
      if (spilled == spilled_.end())
        line_->origin.fail("this reads what was never stored: no `store sums` before it is of {}",
                           text_of(tile, Operand::output));
      Held& sums = put(Operand::output, tile, tile.elements(Operand::output), formats.accumulator);
      sums.products = spilled->second.products;
      WrittenCommand& command = add(Kind::load_sums, tile, Operand::output, sums.slot);
      command.spill_address = spilled->second.address;
      command.awaits[Milestone::store_done] = spilled->second.stores;
    }
  }

  void compute() {
    const Held inputs = get(Operand::input);
    const Held weights = get(Operand::weight);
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

    WrittenCommand& command = add(Kind::compute, tile, Operand::output, sums.slot);
    command.slots = {{inputs.slot, weights.slot, sums.slot}};
    command.adds = line_->adds;
    command.pack = line_->pack;
    command.dataflow = line_->dataflow != nullptr ? line_->dataflow : step_.mapping.dataflow;
    require_dataflow(experiment_.machine, command.dataflow, line_->origin);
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
      add(Kind::store_sums, sums.tile, Operand::output, sums.slot).spill_address = spilled.address;
      spilled = {spilled.address, counts_[Milestone::store_done], sums.products};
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
    stored_.push_back({Operand::output, sums.tile, sums.slot, line_->origin.line});
    add(Kind::store_outputs, sums.tile, Operand::output, sums.slot);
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
  MatrixStep& step_;
  std::vector<WrittenCommand> commands_;
  Milestones counts_;  // of those
  const ParsedCommand* line_ = nullptr;
  PerMemory<std::map<Count, Held>> held_;        // by address
  PerMemory<std::map<Count, int>> overwritten_;  // the line that last did so, by address
  std::map<std::string, Spilled> spilled_;       // by their ranges
  std::deque<Product> products_;
  std::vector<Held> stored_;
};

}  // namespace

void use_written_commands(Plan& plan, const Experiment& experiment) {
  const Node& file = experiment.value_of("mapping.commands");
  auto* step = plan.steps[0].as<MatrixStep>();
  if (plan.steps.size() > 1 || step == nullptr)
    file.fail(
        "written commands run one GEMM or convolution, and this workload has {} operations; give "
        "it one layer, and no activation but a ReLU",
        plan.steps.size());
  const std::vector<ParsedCommand> lines = read_commands(file.as_path(), step->op.size);
  step->mapping = {experiment.machine.dataflows[0], common_tile(lines, step->op.size)};
  size_buffers(plan, experiment.mapping.double_buffering);
  allocate(plan, experiment.machine.dram);
  // The room that was set aside for the mapper's spills is for the commands' own.
  if (step->spill_address > 0) plan.dram_bytes = step->spill_address;
  plan.written = CommandChecker(plan, *step, experiment).check(lines);
}

// Only an `after` can make a command wait for a later one. So the first command that has not ended
// has the `after` that is at fault.
void refuse_deadlock(const std::vector<WrittenCommand>& commands, const Milestones& reached) {
  Milestones counts;
  const auto stuck = std::ranges::find_if(commands, [&](const WrittenCommand& command) {
    return ++counts[command.end()] > reached[command.end()];
  });
  throw InputError(
      "{}: this deadlocks: it waits for a later command, which cannot run before it does; remove "
      "the `after`, or move that command up",
      stuck->where);
}

}  // namespace systolab
