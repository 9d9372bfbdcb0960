#include "sim/compiler/search.h"

#include "models/spec/laws.h"
#include "sim/compiler/estimate.h"
#include "sim/compiler/splits.h"

namespace systolab {
namespace {

// What a doubling of the tiles, and all of the avoidable DRAM traffic, must gain to be chosen.
constexpr double tile_handicap = 0.002;
constexpr double traffic_handicap = 0.004;

constexpr std::array<LoopOrder, 6> loop_orders{{{Dim::m, Dim::n, Dim::k},
                                                {Dim::n, Dim::m, Dim::k},
                                                {Dim::m, Dim::k, Dim::n},
                                                {Dim::n, Dim::k, Dim::m},
                                                {Dim::k, Dim::m, Dim::n},
                                                {Dim::k, Dim::n, Dim::m}}};

// Loops of one tile can be anywhere, so only the first order with the others' sequence counts.
bool is_distinct(std::size_t index, const PerDim<Count>& tiles) {
  static const auto table = [] {
    std::array<std::array<bool, loop_orders.size()>, 8> distinct{};
    for (unsigned loops = 0; loops < distinct.size(); ++loops) {
      std::vector<std::vector<Dim>> seen;
      for (std::size_t i = 0; i < loop_orders.size(); ++i) {
        std::vector<Dim> sequence(loop_orders[i].begin(), loop_orders[i].end());
        std::erase_if(sequence,
                      [&](Dim dim) { return (loops >> static_cast<unsigned>(dim) & 1U) == 0; });
        distinct[loops][i] = std::ranges::count(seen, sequence) == 0;
        seen.push_back(sequence);
      }
    }
    return distinct;
  }();
  return table[(tiles[Dim::m] > 1 ? 1 : 0) + (tiles[Dim::k] > 1 ? 2 : 0) +
               (tiles[Dim::n] > 1 ? 4 : 0)][index];
}

std::vector<Dataflow> dataflows_of(const Experiment& experiment, const Pin* pin) {
  const std::optional<Dataflow> only =
      pin != nullptr && pin->dataflow ? pin->dataflow : experiment.dataflow;
  return only ? std::vector{*only} : std::vector(all_dataflows.begin(), all_dataflows.end());
}

// A list of sides leaves out the depth, or the depth and the height: [batch, height, width] for M
// and [channels, height, width] for K.
Sides pinned_sides(const Sides& whole, const std::vector<Count>& given) {
  if (given.size() == 1) return box_within(whole, given[0]);
  Sides sides{given[0], 1, 1, 1};
  std::copy_backward(given.begin() + 1, given.end(), sides.end());
  std::ranges::transform(sides, whole, sides.begin(),
                         [](Count side, Count most) { return std::min(side, most); });
  return sides;
}

std::vector<Split> splits_for(const TilingProblem& problem, const FoldLaws& laws, const Pin* pin,
                              Dim dim) {
  const Sides whole = sides_of(problem.size, dim);
  if (pin != nullptr && !pin->tile[dim].empty())
    return {Split(whole, pinned_sides(whole, pin->tile[dim]))};
  const Count lanes = dim == laws.flow.rows   ? laws.array.rows
                      : dim == laws.flow.cols ? laws.array.cols
                                              : 1;
  return splits_of(whole, lanes, dim == Dim::m && problem.size[Loop::kernel_height] > 1);
}

// The inputs of all tiles along one axis, halos included.
double positions_read(const Slide& slide, Count outputs, Count tile, Count taps, Count tile_taps) {
  if (tile == outputs && tile_taps == taps)
    return static_cast<double>(Footprint(slide, 0, outputs, 0, taps).count);
  const Slide unpadded{slide.size, slide.stride, slide.dilation};
  const Count rest = outputs % tile;
  Count positions = outputs / tile * Footprint(unpadded, 0, tile, 0, tile_taps).count;
  if (rest > 0) positions += Footprint(unpadded, 0, rest, 0, tile_taps).count;
  return static_cast<double>(std::max<Count>(1, positions - 2 * slide.padding / slide.stride) *
                             ceil_div(taps, tile_taps));
}

class Search {
 public:
  Search(const TilingProblem& problem, const Experiment& experiment, const Pin* pin,
         const EnergyFunction& energy, std::size_t most)
      : problem_(problem),
        experiment_(experiment),
        pin_(pin),
        energy_(energy),
        most_(most),
        pipe_(experiment.machine) {
    const auto bytes = [&](Count elements, int bits) {
      return static_cast<double>(elements * problem.size[Loop::group]) * bits / 8;
    };
    const auto [m, k, n] = gemm_shape(problem.size).items;
    work_.pass_bytes[Operand::weight] = bytes(k * n, problem.bits[Operand::weight]);
    work_.pass_bytes[Operand::output] = bytes(m * n, problem.bits[Operand::output]);
    const double stored = bytes(m * n, problem.stored_bits);
    outputs_ = bytes(m * n, 8);
    if (problem.output_to_dram) work_.stored_bytes = stored;
    if (problem.output_on_chip)
      work_.move_cycles = experiment.machine.on_chip_cycles(static_cast<Count>(outputs_),
                                                            static_cast<Count>(stored));
    compulsory_bytes_ = static_cast<double>(tile_bytes(problem, problem.size)[Operand::input]) +
                        work_.pass_bytes[Operand::weight] + work_.stored_bytes;
  }

  std::vector<Candidate> run() {
    for (const Dataflow dataflow : dataflows_of(experiment_, pin_)) {
      mapping_.dataflow = dataflow;
      const FoldLaws laws{experiment_.machine.array, dataflow_specs[dataflow]};
      PerDim<std::vector<Split>> splits;
      for (const Dim dim : all_dims) splits[dim] = splits_for(problem_, laws, pin_, dim);
      const Count groups = problem_.size[Loop::group];
      const std::optional<Count> pinned =
          pin_ && pin_->groups ? std::optional(std::min(*pin_->groups, groups)) : std::nullopt;
      if (pinned.value_or(1) == 1) try_splits(laws, splits, 1, 1);

      // A tile of several groups holds each of them whole, so that its channels are one range.
      const bool whole = splits[Dim::k][0].tiles == 1 && splits[Dim::n][0].tiles == 1;
      if (!whole && pinned > 1)
        pin_->origin.fail(
            "a tile of several groups holds all of their K and N; pin one or the other");
      if (!whole || groups == 1 || pinned == 1) continue;
      splits[Dim::k].erase(splits[Dim::k].begin() + 1, splits[Dim::k].end());
      splits[Dim::n].erase(splits[Dim::n].begin() + 1, splits[Dim::n].end());
      for (const Count pack : packs(laws)) {
        Count before = 1;
        for (const Count tiles : tile_count_series(ceil_div(groups, pack))) {
          const Count together =
              pinned.value_or(std::min(groups, round_up(ceil_div(groups, tiles), pack)));
          if (std::exchange(before, together) != together && together > 1)
            try_splits(laws, splits, together, std::min(pack, together));
        }
      }
    }
    std::ranges::sort_heap(best_, {}, &Candidate::score);
    return std::move(best_);
  }

 private:
  // Groups can share the array while each has rows and columns of its own.
  std::vector<Count> packs(const FoldLaws& laws) const {
    const GemmShape shape = gemm_shape(problem_.size);
    Count pack = problem_.size[Loop::group];
    if (laws.flow.rows != Dim::m) pack = std::min(pack, laws.array.rows / shape[laws.flow.rows]);
    if (laws.flow.cols != Dim::m) pack = std::min(pack, laws.array.cols / shape[laws.flow.cols]);
    return experiment_.mapping.pack_groups && pack > 1 ? std::vector<Count>{1, pack}
                                                       : std::vector<Count>{1};
  }

  bool fits(Operand operand, Count elements) {
    const Count bytes = bytes_of(elements, problem_.bits[operand]);
    work_.tile_bytes[operand] = static_cast<double>(bytes);
    work_.slots[operand] =
        slots_for(bytes, problem_.room[operand], experiment_.mapping.double_buffering);
    return work_.slots[operand] > 0;
  }

  // What a split adds to the array's cycles, as a factor: its folds, or the time of one fold of
  // each.
  static std::vector<double> fold_factors(const FoldLaws& laws, Dim dim,
                                          const std::vector<Split>& splits, Count pack) {
    std::vector<double> factors;
    for (const Split& split : splits) {
      Count sum = 0;
      for (const auto& [size, tiles] : split.kinds)
        sum += tiles * fold_factor(laws, dim, size, pack);
      factors.push_back(static_cast<double>(sum));
    }
    return factors;
  }

  static Count fold_factor(const FoldLaws& laws, Dim dim, Count size, Count pack) {
    if (dim != Dim::m) size *= pack;
    if (dim == laws.flow.time) return laws.gap(size, size);
    return ceil_div(size, dim == laws.flow.rows ? laws.array.rows : laws.array.cols);
  }

  void try_splits(const FoldLaws& laws, const PerDim<std::vector<Split>>& splits, Count together,
                  Count pack) {
    const Count groups = problem_.size[Loop::group];
    const Count last_groups = (groups - 1) % together + 1;
    mapping_.tile[Loop::group] = together;
    mapping_.pack = pack;
    work_.group_tiles = static_cast<double>(ceil_div(groups, together));
    gemms_ = (groups - 1) / together * ceil_div(together, pack) + ceil_div(last_groups, pack);
    const double log_group_tiles = std::log2(work_.group_tiles);
    PerDim<std::vector<double>> factors;
    for (const Dim dim : all_dims) factors[dim] = fold_factors(laws, dim, splits[dim], pack);
    const auto factor = [&](Dim dim) { return factors[dim][chosen_[dim] - splits[dim].data()]; };
    const double fewest_n = std::ranges::min(factors[Dim::n]);

    for (const Split& m : splits[Dim::m]) {
      chosen_[Dim::m] = &m;
      if (!fits(Operand::output, together * m.size * splits[Dim::n].back().size)) continue;
      set_sides(mapping_.tile, Dim::m, m.sides);
      for (const Split& k : splits[Dim::k]) {
        chosen_[Dim::k] = &k;
        const double cycles = static_cast<double>(gemms_) * factor(Dim::m) * factor(Dim::k);
        const double log_tiles = log_group_tiles + m.log_tiles + k.log_tiles;
        if (is_hopeless(cycles * fewest_n, log_tiles)) continue;
        set_sides(mapping_.tile, Dim::k, k.sides);
        if (!measure_inputs()) continue;
        for (const Split& n : splits[Dim::n]) {
          chosen_[Dim::n] = &n;
          work_.array_cycles = cycles * factor(Dim::n);
          if (is_hopeless(work_.array_cycles, log_tiles + n.log_tiles) ||
              !fits(Operand::weight, together * k.size * n.size) ||
              !fits(Operand::output, together * m.size * n.size)) {
            continue;
          }
          mapping_.tile[Loop::filter] = n.size;
          measure_ends(laws, last_groups);
          if (!is_hopeless(least_cycles(work_, pipe_), log_tiles + n.log_tiles))
            try_orders(laws, log_tiles + n.log_tiles);
        }
      }
    }
  }

  bool is_hopeless(double cycles, double log_tiles) const {
    return experiment_.mapping.objective == Objective::latency &&
           cycles * (1 + tile_handicap * log_tiles) >= threshold_;
  }

  bool measure_inputs() {
    const Box& size = problem_.size;
    const Box& tile = mapping_.tile;
    if (!fits(Operand::input,
              problem_.input_on_chip ? 0 : input_tile_elements(size, problem_.slides, tile)))
      return false;
    if (problem_.input_on_chip) return true;
    double bytes =
        static_cast<double>(size[Loop::group] * size[Loop::batch] * size[Loop::channel]) *
        problem_.bits[Operand::input] / 8;
    for (std::size_t axis = 0; axis < position_loops.size(); ++axis) {
      const Loop position = position_loops[axis];
      const Loop tap = kernel_loops[axis];
      if (problem_.slides[axis].size > 1)
        bytes *= positions_read(problem_.slides[axis], size[position], tile[position], size[tap],
                                tile[tap]);
    }
    work_.pass_bytes[Operand::input] = bytes;
    return true;
  }

  void measure_ends(const FoldLaws& laws, Count last_groups) {
    const Count pack = mapping_.pack;
    work_.steps = work_.group_tiles;
    work_.last_step = static_cast<double>(ceil_div(last_groups, pack));
    for (const Dim dim : all_dims) {
      work_.tiles[dim] = chosen_[dim]->tiles;
      work_.steps *= static_cast<double>(work_.tiles[dim]);
      work_.last_step *=
          static_cast<double>(fold_factor(laws, dim, chosen_[dim]->kinds.back().size, pack));
    }
    const Split& along_time = *chosen_[laws.flow.time];
    const Count time = along_time.size * (laws.flow.time == Dim::m ? 1 : pack);
    const Count gap = laws.gap(time, time);
    work_.drain = static_cast<double>(laws.length(time) - gap);
    for (const Operand operand : {Operand::input, Operand::weight})
      work_.read_lag[operand] = static_cast<double>(laws.last_read(operand, time) - gap);
    work_.last_share = static_cast<double>(last_groups * chosen_[Dim::m]->kinds.back().size *
                                           chosen_[Dim::n]->kinds.back().size) /
                       outputs_;
  }

  void try_orders(const FoldLaws& laws, double log_tiles) {
    const Objective objective = experiment_.mapping.objective;
    std::optional<Counters> counters;
    if (objective != Objective::latency) counters = array_counters(laws);
    for (std::size_t index = 0; index < loop_orders.size(); ++index) {
      mapping_.order = loop_orders[index];
      if (pin_ != nullptr && pin_->order ? pin_->order != mapping_.order
                                         : !is_distinct(index, work_.tiles))
        continue;
      const Estimate guess = estimate(work_, mapping_.order, pipe_);
      const double avoidable = std::max(0.0, 1 - compulsory_bytes_ / guess.dram_bytes);
      const double handicap = 1 + tile_handicap * log_tiles + traffic_handicap * avoidable;
      const double score =
          handicap * (counters ? objective_of(objective, with_traffic(*counters, guess), energy_)
                               : guess.cycles);
      if (score >= threshold_) continue;
      if (best_.size() == most_) {
        std::ranges::pop_heap(best_, {}, &Candidate::score);
        best_.pop_back();
      }
      best_.push_back({mapping_, score, handicap, work_.steps, guess.dram_bytes});
      std::ranges::push_heap(best_, {}, &Candidate::score);
      if (best_.size() == most_) threshold_ = best_.front().score;
    }
  }

  Counters array_counters(const FoldLaws& laws) const {
    Counters counters;
    for (const auto& m : chosen_[Dim::m]->kinds) {
      for (const auto& k : chosen_[Dim::k]->kinds) {
        for (const auto& n : chosen_[Dim::n]->kinds) {
          counters.array.add(
              laws.activity({{m.size, k.size * mapping_.pack, n.size * mapping_.pack}}, true),
              gemms_ * m.tiles * k.tiles * n.tiles);
        }
      }
    }
    const GemmShape shape = gemm_shape(problem_.size);
    counters.array.output_reads -= static_cast<Count>(outputs_);
    counters.array.macs = static_cast<Count>(outputs_) * shape[Dim::k];
    counters.cycles[Cause::array] = static_cast<Count>(work_.array_cycles + work_.drain);
    return counters;
  }

  Counters with_traffic(Counters counters, const Estimate& guess) const {
    for (const Operand operand : all_operands)
      counters.dma_writes[operand] = static_cast<Count>(guess.loaded_bytes[operand]);
    const Count spilled = counters.dma_writes[Operand::output];
    const Count written = spilled + static_cast<Count>(work_.stored_bytes);
    counters.dma_reads[Operand::output] =
        spilled + static_cast<Count>(work_.pass_bytes[Operand::output]);
    counters.dram_reads[Traffic::input] = counters.dma_writes.sum();
    counters.dram_writes[Traffic::output] = written;
    const DramDevice& device = experiment_.machine.dram.device;
    counters.dram = {counters.dma_writes.sum() / device.burst_bytes, written / device.burst_bytes,
                     0, static_cast<Count>(guess.dram_bytes) / device.row_bytes};
    counters.cycles[Cause::load_wait] =
        static_cast<Count>(guess.cycles) - counters.cycles[Cause::array];
    return counters;
  }

  const TilingProblem& problem_;
  const Experiment& experiment_;
  const Pin* pin_;
  const EnergyFunction& energy_;
  const std::size_t most_;
  const Pipe pipe_;
  double outputs_ = 0, compulsory_bytes_ = 0;

  // The candidate under consideration.
  Mapping mapping_;
  PerDim<const Split*> chosen_;
  Count gemms_ = 1;
  TiledWork work_;

  std::vector<Candidate> best_;  // a heap, worst first
  double threshold_ = std::numeric_limits<double>::infinity();
};

}  // namespace

double objective_of(Objective objective, const Counters& counters, const EnergyFunction& energy) {
  const auto cycles = static_cast<double>(counters.cycles.sum());
  if (objective == Objective::latency) return cycles;
  return energy(counters) * (objective == Objective::edp ? cycles : 1);
}

std::vector<Candidate> search(const TilingProblem& problem, const Experiment& experiment,
                              const Pin* pin, const EnergyFunction& energy, std::size_t most) {
  return Search(problem, experiment, pin, energy, most).run();
}

Box smallest_tile(const TilingProblem& problem, const Experiment& experiment, const Pin* pin) {
  const FoldLaws laws{experiment.machine.array, dataflow_specs[dataflows_of(experiment, pin)[0]]};
  Box tile = unit_box;
  for (const Dim dim : all_dims)
    set_sides(tile, dim, splits_for(problem, laws, pin, dim).back().sides);
  if (pin != nullptr && pin->groups > 1 && problem.size[Loop::group] > 1) {
    tile[Loop::group] = std::min(*pin->groups, problem.size[Loop::group]);
    for (const Dim dim : {Dim::k, Dim::n}) set_sides(tile, dim, sides_of(problem.size, dim));
  }
  return tile;
}

}  // namespace systolab
