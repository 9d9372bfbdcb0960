#include "sim/compiler/mapper/search.h"

#include "models/dataflow/laws.h"
#include "sim/compiler/mapper/estimate.h"
#include "sim/compiler/mapper/splits.h"

namespace systolab {
namespace {

// Of mappings that are about as good, the one with fewer tiles and less traffic should win. So a
// score is raised by this share for each doubling of the tiles, and by up to this for avoidable
// traffic.
constexpr double tile_handicap = 0.002;
constexpr double traffic_handicap = 0.004;

// Dry runs cost time. Together they may follow this many Computes for each candidate that is
// wanted.
constexpr double dry_computes_each = 400;

constexpr std::array<LoopOrder, 6> loop_orders{{{Dim::m, Dim::n, Dim::k},
                                                {Dim::n, Dim::m, Dim::k},
                                                {Dim::m, Dim::k, Dim::n},
                                                {Dim::n, Dim::k, Dim::m},
                                                {Dim::k, Dim::m, Dim::n},
                                                {Dim::k, Dim::n, Dim::m}}};

// A loop with only one tile changes nothing wherever it stands, so several orders can be the same
// mapping. This is true for the first of them only.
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
  return pin != nullptr && pin->dataflow ? std::vector{pin->dataflow}
                                         : experiment.machine.dataflows;
}

// A list of sides leaves out the depth, or the depth and the height: [samples, height, width] for M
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
  return splits_of(whole, laws.fold.lanes[dim],
                   dim == Dim::m && problem.size[Loop::kernel_height] > 1);
}

// The inputs of all tiles along one axis, halos included.
double positions_read(const Slide& slide, Count outputs, Count tile, Count taps, Count tile_taps) {
  const Count tiles = ceil_div(outputs, tile);
  const auto read = [&](Count index) {
    const Count first = index * tile;
    return Footprint(slide, first, std::min(tile, outputs - first), (taps - tile_taps) / 2,
                     tile_taps)
        .count;
  };
  // Only the tiles at the ends meet the padding.
  const Count positions =
      read(0) + (tiles > 1 ? read(tiles - 1) : 0) + (tiles > 2 ? (tiles - 2) * read(tiles / 2) : 0);
  return static_cast<double>(positions * ceil_div(taps, tile_taps));
}

// A tile's cycles are a product of one factor for each dimension. For the dimension that streams,
// it is the time from one fold to the next. For the other two, it is the number of folds along
// them.
Count fold_factor(const FoldLaws& laws, Dim dim, Count size, Count pack) {
  if (dim != Dim::m) size *= pack;
  return dim == laws.streamed ? laws.gap(size) : laws.folds_along(dim, size);
}

// A split as the estimates see it.
struct SplitLoop {
  SplitLoop(const Split& of, const FoldLaws& laws, Dim dim, Count pack) : split(&of) {
    double size = 0;
    for (const auto& kind : of.kinds) {
      size += static_cast<double>(kind.tiles * kind.size);
      cycles += static_cast<double>(kind.tiles * fold_factor(laws, dim, kind.size, pack));
    }
    const Count last_size = of.kinds.back().size;
    const TiledWork::Tile last{static_cast<double>(last_size) / size,
                               static_cast<double>(fold_factor(laws, dim, last_size, pack))};
    const auto others = static_cast<double>(of.tiles - 1);
    loop = {of.tiles,
            others > 0 ? TiledWork::Tile{(1 - last.share) / others, (cycles - last.cycles) / others}
                       : last,
            last};
  }

  const Split* split;
  double cycles = 0;
  TiledWork::Loop loop;
};

class Search {
 public:
  Search(const TilingProblem& problem, const Experiment& experiment, const Pin* pin,
         const EnergyFunction& energy, std::size_t most)
      : problem_(problem),
        experiment_(experiment),
        pin_(pin),
        energy_(energy),
        most_(most),
        pipe_(experiment.machine, problem.cores) {
    const auto bytes = [&](Count elements, int bits) {
      return static_cast<double>(elements * problem.size[Loop::group]) * bits / 8;
    };
    const auto [m, k, n] = gemm_shape(problem.size).items;
    work_.pass_bytes[Operand::weight] =
        bytes(k * n, problem.bits[Operand::weight]) * problem.dram_ratio[Operand::weight];
    work_.pass_bytes[Operand::output] = bytes(m * n, problem.bits[Operand::output]);
    const double stored = bytes(m * n, problem.stored_bits);
    outputs_ = problem.size[Loop::group] * m * n;
    const DramConfig& dram = experiment.machine.dram;
    sums_would_fill_dram_ =
        dram.kind == DramKind::banked &&
        2 * work_.pass_bytes[Operand::output] * static_cast<double>(problem.cores) >
            static_cast<double>(dram.device.capacity_bytes() * dram.channels);
    if (problem.output_to_dram) work_.stored_bytes = stored * problem.dram_ratio[Operand::output];
    if (problem.output_on_chip)
      work_.move_cycles = experiment.machine.on_chip_cycles(outputs_, static_cast<Count>(stored));
    compulsory_bytes_ = static_cast<double>(problem.tile_bytes(problem.size)[Operand::input]) +
                        work_.pass_bytes[Operand::weight] + work_.stored_bytes;
  }

  std::vector<Candidate> run() {
    for (const Dataflow dataflow : dataflows_of(experiment_, pin_)) try_dataflow(dataflow);
    std::ranges::sort_heap(best_);
    return refine();
  }

 private:
  struct Bounded {
    Candidate candidate;
    TiledWork work;
    double least_cycles = 0;
    double other_pj = 0;  // the energy that does not depend on the cycles
  };

  void try_dataflow(Dataflow dataflow) {
    mapping_.dataflow = dataflow;
    const FoldLaws laws(dataflow, experiment_.machine.array);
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
    if (!whole || groups == 1 || pinned == 1) return;
    for (const Dim dim : {Dim::k, Dim::n})
      splits[dim].erase(splits[dim].begin() + 1, splits[dim].end());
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

  // Groups can share the array while each has rows and columns of its own.
  std::vector<Count> packs(const FoldLaws& laws) const {
    const Count pack =
        std::min(problem_.size[Loop::group], laws.most_packed(gemm_shape(problem_.size)));
    const bool packs = experiment_.mapping.pack_groups && problem_.may_pack && pack > 1;
    return packs ? std::vector<Count>{pack, 1} : std::vector<Count>{1};
  }

  bool fits(Operand operand, Count elements) {
    work_.slots[operand] = slots_for(bytes_of(elements, problem_.bits[operand]),
                                     problem_.room[operand], experiment_.mapping.double_buffering);
    return work_.slots[operand] > 0;
  }

  void try_splits(const FoldLaws& laws, const PerDim<std::vector<Split>>& splits, Count together,
                  Count pack) {
    const Count groups = problem_.size[Loop::group];
    const auto tile_of = [&](Count count) {
      return TiledWork::Tile{static_cast<double>(count) / static_cast<double>(groups),
                             static_cast<double>(ceil_div(count, pack)) * problem_.live_share};
    };
    mapping_.tile[Loop::group] = together;
    mapping_.pack = pack;
    work_.groups = {ceil_div(groups, together), tile_of(together),
                    tile_of((groups - 1) % together + 1)};
    gemms_ = static_cast<double>(work_.groups.tiles - 1) * work_.groups.usual.cycles +
             work_.groups.last.cycles;
    const double log_group_tiles = std::log2(static_cast<double>(work_.groups.tiles));
    PerDim<std::vector<SplitLoop>> loops;
    for (const Dim dim : all_dims) {
      for (const Split& split : splits[dim]) loops[dim].emplace_back(split, laws, dim, pack);
    }
    const double fewest_n = std::ranges::min(loops[Dim::n], {}, &SplitLoop::cycles).cycles;

    for (const SplitLoop& m : loops[Dim::m]) {
      if (!fits(Operand::output, together * m.split->size * splits[Dim::n].back().size)) continue;
      choose(Dim::m, m);
      for (const SplitLoop& k : loops[Dim::k]) {
        const double cycles = gemms_ * m.cycles * k.cycles;
        const double log_tiles = log_group_tiles + m.split->log_tiles + k.split->log_tiles;
        if (is_hopeless(cycles * fewest_n, log_tiles)) continue;
        choose(Dim::k, k);
        if (!measure_inputs()) continue;
        for (const SplitLoop& n : loops[Dim::n]) {
          work_.array_cycles = cycles * n.cycles;
          const double log_computes = log_tiles + n.split->log_tiles;
          if (is_hopeless(work_.array_cycles, log_computes) ||
              !fits(Operand::weight, together * k.split->size * n.split->size) ||
              !fits(Operand::output, together * m.split->size * n.split->size)) {
            continue;
          }
          choose(Dim::n, n);
          measure_folds(laws);
          if (!is_hopeless(least_cycles(work_, pipe_), log_computes))
            try_orders(laws, log_computes);
        }
      }
    }
  }

  void choose(Dim dim, const SplitLoop& loop) {
    chosen_[dim] = loop.split;
    work_.loops[dim] = loop.loop;
    set_sides(mapping_.tile, dim, loop.split->sides);
  }

  bool is_hopeless(double cycles, double log_computes) const {
    return experiment_.mapping.objective == Objective::latency &&
           cycles * (1 + tile_handicap * log_computes) >= threshold_;
  }

  bool measure_inputs() {
    const Box& size = problem_.size;
    const Box& tile = mapping_.tile;
    if (problem_.input_on_chip) return fits(Operand::input, 0);
    if (!fits(Operand::input, problem_.input_elements(tile))) return false;
    double bytes =
        static_cast<double>(size[Loop::group] * size[Loop::outer_m] * size[Loop::channel]) *
        problem_.bits[Operand::input] / 8;
    for (std::size_t axis = 0; axis < position_loops.size(); ++axis) {
      const Loop position = position_loops[axis];
      const Loop tap = kernel_loops[axis];
      if (problem_.slides[axis].size > 1)
        bytes *= positions_read(problem_.slides[axis], size[position], tile[position], size[tap],
                                tile[tap]);
    }
    work_.pass_bytes[Operand::input] = bytes * problem_.dram_ratio[Operand::input];
    return true;
  }

  void measure_folds(const FoldLaws& laws) {
    work_.computes = static_cast<double>(work_.groups.tiles);
    for (const Dim dim : all_dims) work_.computes *= static_cast<double>(work_.loops[dim].tiles);
    const Count words =
        chosen_[laws.streamed]->size * (laws.streamed == Dim::m ? 1 : mapping_.pack);
    const Count gap = laws.gap(words);
    work_.drain = static_cast<double>(laws.length(words) - gap);
    for (const Operand operand : {Operand::input, Operand::weight})
      work_.read_lag[operand] = static_cast<double>(laws.last_read(operand, words) - gap);
  }

  void try_orders(const FoldLaws& laws, double log_computes) {
    std::optional<Counters> counters;
    if (experiment_.mapping.objective != Objective::latency) counters = array_counters(laws);
    for (std::size_t index = 0; index < loop_orders.size(); ++index) {
      mapping_.order = loop_orders[index];
      if (pin_ != nullptr && pin_->order ? pin_->order != mapping_.order
                                         : !is_distinct(index, work_.tiles()))
        continue;
      const Estimate least = bound(work_, mapping_.order, pipe_);
      if (least.loaded_bytes[Operand::output] > 0 && sums_would_fill_dram_ &&
          !(pin_ && pin_->order))
        continue;
      const double avoidable = std::max(0.0, 1 - compulsory_bytes_ / least.dram_bytes);
      const double handicap = 1 + tile_handicap * log_computes + traffic_handicap * avoidable;
      const double other_pj = counters ? energy_(with_traffic(*counters, least)) : 0;
      const double score = handicap * objective(least.cycles, other_pj);
      if (score >= threshold_) continue;

      std::size_t place = bounded_.size();
      if (place < std::max<std::size_t>(most_, std::min<std::size_t>(4 * most_, 128))) {
        bounded_.emplace_back();
      } else {
        std::ranges::pop_heap(best_);
        place = best_.back().second;
        best_.pop_back();
        threshold_ = best_.front().first;
      }
      bounded_[place] = {{mapping_, score, handicap, work_.computes, least.dram_bytes},
                         work_,
                         least.cycles,
                         other_pj};
      best_.emplace_back(score, place);
      std::ranges::push_heap(best_);
    }
  }

  double objective(double cycles, double other_pj) const {
    if (experiment_.mapping.objective == Objective::latency) return cycles;
    return (other_pj + cycles * pj_per_cycle_) *
           (experiment_.mapping.objective == Objective::edp ? cycles : 1);
  }

  // Gives the candidates a dry run, lowest bound first. It stops when a bound is worse than the
  // best dry run so far, since that candidate cannot win.
  std::vector<Candidate> refine() const {
    std::vector<Candidate> refined;
    double least = std::numeric_limits<double>::infinity();
    double effort = 0;
    for (const auto& [score, place] : best_) {
      const double budget = dry_computes_each * static_cast<double>(most_);
      const double margin = refined.size() < most_ && effort < budget / 8
                                ? std::numeric_limits<double>::infinity()
                                : 1;
      if (score > least * margin || (effort > budget && !refined.empty())) break;
      const Bounded& bounded = bounded_[place];
      Candidate& candidate = refined.emplace_back(bounded.candidate);
      const double cycles =
          std::max(bounded.least_cycles, dry_run(bounded.work, candidate.mapping.order, pipe_));
      candidate.score = candidate.handicap * objective(cycles, bounded.other_pj);
      least = std::min(least, candidate.score);
      effort += std::min<double>(candidate.computes, most_dry_computes);
    }
    std::ranges::stable_sort(refined, {}, &Candidate::score);
    refined.resize(std::min(refined.size(), most_));
    return refined;
  }

  Counters array_counters(const FoldLaws& laws) const {
    Counters counters;
    for (const auto& m : chosen_[Dim::m]->kinds) {
      for (const auto& k : chosen_[Dim::k]->kinds) {
        for (const auto& n : chosen_[Dim::n]->kinds) {
          counters.array.add(
              laws.activity({{m.size, k.size * mapping_.pack, n.size * mapping_.pack}}, true),
              static_cast<Count>(std::ceil(gemms_)) * m.tiles * k.tiles * n.tiles);
        }
      }
    }
    counters.array.output_reads -= outputs_;
    counters.array.macs = outputs_ * gemm_shape(problem_.size)[Dim::k];
    // The energy of idle PEs needs the array's cycles. Leakage is added later, when all the cycles
    // are known. A negative wait cancels these cycles, so that it is not counted twice.
    counters.cycles[Cause::array] = static_cast<Count>(work_.array_cycles + work_.drain);
    counters.cycles[Cause::load_wait] = -counters.cycles[Cause::array];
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
    return counters;
  }

  const TilingProblem& problem_;
  const Experiment& experiment_;
  const Pin* pin_;
  const EnergyFunction& energy_;
  const std::size_t most_;
  const DramPipe pipe_;
  const double pj_per_cycle_ = energy_ ? energy_({.cycles = {{0, 0, 1, 0}}}) : 0;
  Count outputs_ = 0;
  double compulsory_bytes_ = 0;
  bool sums_would_fill_dram_ = false;  // or half of it, if they spilled

  // The candidate under consideration.
  Mapping mapping_;
  PerDim<const Split*> chosen_;
  double gemms_ = 1;
  TiledWork work_;

  std::vector<Bounded> bounded_;
  std::vector<std::pair<double, std::size_t>>
      best_;  // scores and places in bounded_: a heap, worst first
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
  const FoldLaws laws(dataflows_of(experiment, pin)[0], experiment.machine.array);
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
