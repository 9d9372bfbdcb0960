// A new kind of array, and a `systolab` program that has it:
//   own_array check
//   own_array run --workload lenet5 --dataflow broadcast
//
// Its weights stay in the PEs and its sums go down the columns, as under `ws`. But each input goes
// to all the PEs of its row at once, on one wire. That saves a register in each PE, the registers
// that line the outputs up, and the cycles in which a word crosses the columns.
#include <deque>
#include <iostream>

#include "models/dataflow/array_model.h"
#include "sim/cli/command_line.h"
#include "sim/run/check_array.h"

namespace {

using namespace systolab;
using enum Operand;

// The hardware, a cycle at a time.
class BroadcastArray : public ClockedArray {
 public:
  explicit BroadcastArray(const ArrayConfig& array)
      : rows_(array.rows),
        cols_(array.cols),
        held_(rows_, std::vector<Word>(cols_)),
        shadow_(held_) {}

  // The latest fold's weights must be in, and its inputs must end before this fold's start.
  bool can_start(const Fold& /*fold*/) const override {
    if (feeding_.empty()) return true;
    const Feeding& latest = feeding_.back();
    return latest.cycles >= rows_ && latest.cycles >= latest.fold->size[Dim::m];
  }

  void start(Fold& fold) override { feeding_.push_back({&fold}); }

  void clock() override {
    if (!feeding_.empty() && feeding_.front().cycles >= rows_) take_inputs();
    for (Wave& wave : waves_) pass_row(wave);
    if (!waves_.empty() && waves_.front().row == rows_) give_outputs();
    if (!feeding_.empty() && feeding_.back().cycles < rows_) take_weights();
    for (Feeding& each : feeding_) ++each.cycles;
  }

 private:
  // A fold whose operands are entering: its weights for `rows_` cycles, and then its inputs.
  struct Feeding {
    Fold* fold;
    Count cycles = 0;
  };
  // Row m of the inputs, in the skew registers, and its sums on their way down the array.
  struct Wave {
    Fold* fold;
    Count m;
    std::vector<Word> inputs, sums;
    Count row = 0;
  };

  // A row of weights goes down the columns' buses to its shadow registers.
  void take_weights() {
    const auto [fold, row] = feeding_.back();
    for (Count n = 0; row < fold->size[Dim::k] && n < fold->size[Dim::n]; ++n) {
      shadow_[row][n] = fold->weight(row, n);
      ++fold->counters().edge[weight];
      fold->counters().hops[weight] += row;
      fold->counters().pe_writes[weight] += 2;  // the shadow register, and later the other
    }
    if (row == rows_ - 1) fold->release(weight);
  }

  void take_inputs() {
    Fold& fold = *feeding_.front().fold;
    Wave wave{&fold, feeding_.front().cycles - rows_, {}, std::vector<Word>(fold.size[Dim::n])};
    for (Count k = 0; k < fold.size[Dim::k]; ++k) {
      wave.inputs.push_back(fold.input(wave.m, k));
      ++fold.counters().edge[input];
      fold.counters().skew_writes[input] += k;
      fold.counters().hops[input] += cols_ - 1;
    }
    waves_.push_back(wave);
    if (wave.m < fold.size[Dim::m] - 1) return;
    fold.release(input);
    feeding_.pop_front();
  }

  void pass_row(Wave& wave) {
    const Count row = wave.row++;
    if (wave.m == 0) held_[row] = shadow_[row];
    for (Count n = 0; n < std::ssize(wave.sums); ++n) {
      if (row < std::ssize(wave.inputs))
        wave.sums[n] = wave.fold->multiply_add(wave.sums[n], wave.inputs[row], held_[row][n]);
      ++wave.fold->counters().pe_writes[output];
      if (row > 0) ++wave.fold->counters().hops[output];
    }
  }

  void give_outputs() {
    const Wave& wave = waves_.front();
    for (Count n = 0; n < std::ssize(wave.sums); ++n)
      wave.fold->add_output(wave.m, n, wave.sums[n]);
    wave.fold->counters().edge[output] += std::ssize(wave.sums);
    if (wave.m == wave.fold->size[Dim::m] - 1) wave.fold->finish();
    waves_.pop_front();
  }

  const Count rows_, cols_;
  std::vector<std::vector<Word>> held_, shadow_;  // each PE's two registers for weights
  std::deque<Feeding> feeding_;
  std::deque<Wave> waves_;
};

// Its laws, its counts and its parts.
class BroadcastModel : public ArrayModel {
  std::string_view name() const override { return "broadcast"; }
  std::string description() const override {
    return "weights stay in the PEs, and each input goes to a whole row of them at once";
  }

  FoldShape fold(const ArrayConfig& array) const override {
    return {.stationary = weight,
            .lanes = {{1, array.rows, array.cols}},
            .preload = array.rows,
            .fill = array.rows - 1};
  }
  Count interval(const ArrayConfig& array, Count words, Count /*next_words*/) const override {
    return std::max(words, array.rows);
  }
  std::string interval_formula(const ArrayConfig& array) const override {
    return "max(T, " + std::to_string(array.rows) + " rows)";
  }

  ArrayCounters activity(const ArrayConfig& array, const GemmShape& gemm) const override {
    const auto [m, k, n] = gemm.items;
    const Count input_words = m * ceil_div(n, array.cols);
    const Count sums = m * n * ceil_div(k, array.rows);
    // The sum of the row numbers that the k elements of a column take, over all its folds.
    const Count row_sum = k / array.rows * triangle(array.rows) + triangle(k % array.rows);
    return {.edge = {{input_words * k, k * n, sums}},
            .pe_writes = {{0, 2 * k * n, sums * array.rows}},
            .skew_writes = {{input_words * row_sum, 0, 0}},
            .hops = {{input_words * k * (array.cols - 1), n * row_sum, sums * (array.rows - 1)}}};
  }
  static Count triangle(Count rows) { return rows * (rows - 1) / 2; }

  ArrayParts parts(const ArrayConfig& array, const PerOperand<Count>& bits) const override {
    return {.in_each_pe = {{"weight", {bits[weight]}},
                           {"shadow", {bits[weight]}},
                           {"sum", {bits[output]}}},
            .edge_bits = {{"skew", triangle(array.rows) * bits[input]}},
            .word_lanes = {{array.rows, array.cols, array.cols}}};
  }

  std::unique_ptr<ClockedArray> clocked(const ArrayConfig& array) const override {
    return std::make_unique<BroadcastArray>(array);
  }
};

const Dataflow broadcast = register_array(std::make_unique<BroadcastModel>());

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 || std::string_view(argv[1]) != "check") return run_command_line(argc, argv);
  const std::string fault = check_against_plain_loops(broadcast);
  std::cout << (fault.empty() ? "It agrees with plain loops, and with its own laws.\n" : fault);
  return fault.empty() ? 0 : 1;
}
