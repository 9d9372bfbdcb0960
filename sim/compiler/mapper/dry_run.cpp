#include <boost/container/static_vector.hpp>

#include "sim/compiler/mapper/estimate.h"

namespace systolab {
namespace {

template <class T, std::size_t PerCompute = 1>
using List = boost::container::static_vector<T, most_dry_computes * PerCompute>;

constexpr int none = -1;

// The Computes, Loads and Stores in program order, with what each waits for.
struct Script {
  struct Compute {
    double cycles;
    int loads;  // so far
    int freeing_store;
  };
  struct Load {
    double time;
    Operand operand;
    int after;  // the Compute that frees its slot, or for partial sums the Store
  };
  struct Store {
    double time, move;
    int compute;
  };
  List<Compute> computes;
  List<Load, 3> loads;
  List<Store> stores;

  Script(const TiledWork& work, const LoopOrder& order, const DramPipe& pipe) {
    const bool spills =
        passes(Operand::output, order, work.tiles(), work.slots[Operand::output]) > 1;
    for (const Operand operand : all_operands)
      trackers_[operand] = SlotTracker(work.slots[operand]);
    PerDim<Count> index;
    for (Count group = 0; group < work.groups.tiles && std::ssize(computes) < most_dry_computes;) {
      add_compute(work, pipe, group, index, spills);
      auto dim = order.rbegin();
      for (; dim != order.rend() && ++index[*dim] == work.loops[*dim].tiles; ++dim) index[*dim] = 0;
      if (dim == order.rend()) ++group;
    }
  }

 private:
  PerOperand<SlotTracker> trackers_;
  // For each slot, the latest Compute that read it; or for outputs, the latest Store.
  PerOperand<std::array<int, 2>> users_{{{{none, none}, {none, none}, {none, none}}}};

  void add_compute(const TiledWork& work, const DramPipe& pipe, Count group,
                   const PerDim<Count>& index, bool spills) {
    const auto part = [](const TiledWork::Loop& loop, Count at) {
      return at + 1 == loop.tiles ? loop.last : loop.usual;
    };
    const TiledWork::Tile groups = part(work.groups, group);
    const PerDim<TiledWork::Tile> tiles{{part(work.loops[Dim::m], index[Dim::m]),
                                         part(work.loops[Dim::k], index[Dim::k]),
                                         part(work.loops[Dim::n], index[Dim::n])}};
    const auto compute = static_cast<int>(computes.size());
    int freeing_store = none;
    for (const Operand operand : {Operand::weight, Operand::input, Operand::output}) {
      const Dim first = operand == Operand::weight ? Dim::k : Dim::m;
      const Dim second = operand == Operand::input ? Dim::k : Dim::n;
      const Count tile =
          (group * work.loops[first].tiles + index[first]) * work.loops[second].tiles +
          index[second];
      const double share = groups.share * tiles[first].share * tiles[second].share;
      const auto time = [&](double bytes) { return pipe.time(bytes * share); };
      const auto [slot, is_new] = trackers_[operand].find(tile);
      int& user = users_[operand][slot];
      const bool is_output = operand == Operand::output;
      if (is_new && (is_output ? index[Dim::k] > 0 : work.pass_bytes[operand] > 0))
        loads.push_back({time(work.pass_bytes[operand]), operand, user});
      if (!is_output) {
        user = compute;
        continue;
      }
      freeing_store = user;
      const bool complete = index[Dim::k] + 1 == work.loops[Dim::k].tiles;
      if (!complete && !spills) continue;
      user = static_cast<int>(stores.size());
      stores.push_back({time(complete ? work.stored_bytes : work.pass_bytes[operand]),
                        complete ? work.move_cycles * share : 0, compute});
    }
    computes.push_back(
        {groups.cycles * tiles[Dim::m].cycles * tiles[Dim::k].cycles * tiles[Dim::n].cycles,
         static_cast<int>(loads.size()), freeing_store});
  }
};

// The DRAM serves transfers in the order in which they are issued.
class DryRun {
 public:
  DryRun(const TiledWork& work, const DramPipe& pipe, const Script& script)
      : work_(work), pipe_(pipe), script_(script), bus_free_(pipe.first_row) {}

  double cycles() {
    for (const Script::Compute& compute : script_.computes) {
      issue_loads();
      double start = std::max(ends_.empty() ? 0 : ends_.back(),
                              compute.loads > 0 ? loaded_[compute.loads - 1] : 0);
      if (compute.freeing_store != none) start = std::max(start, stored(compute.freeing_store));
      ends_.push_back(start + compute.cycles);
    }
    const auto computes = static_cast<double>(ends_.size());
    if (computes >= work_.computes) return stored(static_cast<int>(script_.stores.size()) - 1);

    // The first Computes fill the pipeline, so the rest go by the pace of the others.
    const std::size_t warm = ends_.size() / 4;
    double done = 0;
    double paced = 0;
    for (std::size_t compute = 0; compute < ends_.size(); ++compute)
      (compute <= warm ? done : paced) += script_.computes[compute].cycles;
    return ends_[warm] + (ends_.back() - ends_[warm]) * (work_.array_cycles - done) / paced +
           work_.drain + pipe_.latency;
  }

 private:
  double transfer(double issued, double time, bool write) {
    if (std::exchange(writing_, write) != write) bus_free_ += pipe_.turn_around;
    const double start = std::max(bus_free_, issued);
    bus_free_ = start + time;
    if (bus_free_ > next_refresh_) {
      // Only the latest refresh before the start can still be under way.
      next_refresh_ += pipe_.refresh_interval *
                       std::max(0.0, std::floor((start - next_refresh_) / pipe_.refresh_interval));
      bus_free_ +=
          std::clamp(next_refresh_ + pipe_.refresh_stall - start, 0.0, pipe_.refresh_stall);
      next_refresh_ += pipe_.refresh_interval;
      const double more = std::max(0.0, std::ceil((bus_free_ - next_refresh_) /
                                                  (pipe_.refresh_interval - pipe_.refresh_stall)));
      bus_free_ += more * pipe_.refresh_stall;
      next_refresh_ += more * pipe_.refresh_interval;
    }
    return bus_free_ + pipe_.latency;
  }

  bool store_is_due(double time) const {
    return stored_.size() < script_.stores.size() &&
           script_.stores[stored_.size()].compute < std::ssize(ends_) &&
           ends_[script_.stores[stored_.size()].compute] + work_.drain < time;
  }

  double stored(int index) {
    while (std::ssize(stored_) <= index) {
      const Script::Store& store = script_.stores[stored_.size()];
      const double issued = ends_[store.compute] + work_.drain;
      moved_ = std::max(moved_, issued) + store.move;
      stored_.push_back(std::max(moved_, store.time > 0 ? transfer(issued, store.time, true) : 0));
    }
    return stored_[index];
  }

  // Times the next Loads, up to the first that waits for a Compute which has not been timed yet.
  void issue_loads() {
    while (loaded_.size() < script_.loads.size()) {
      const Script::Load& load = script_.loads[loaded_.size()];
      if (load.after != none) {
        const bool sums = load.operand == Operand::output;
        if ((sums ? script_.stores[load.after].compute : load.after) >= std::ssize(ends_)) return;
        issued_ = std::max(
            issued_, sums ? stored(load.after) : ends_[load.after] + work_.read_lag[load.operand]);
      }
      while (store_is_due(issued_)) stored(static_cast<int>(stored_.size()));
      loaded_.push_back(transfer(issued_, load.time, false));
    }
  }

  const TiledWork& work_;
  const DramPipe& pipe_;
  const Script& script_;
  List<double> ends_;  // of each Compute: when the array could start another fold
  List<double, 3> loaded_;
  List<double> stored_;
  double issued_ = 0, bus_free_, moved_ = 0;
  double next_refresh_ = pipe_.refresh_interval;
  bool writing_ = false;
};

}  // namespace

double dry_run(const TiledWork& work, const LoopOrder& order, const DramPipe& pipe) {
  const Script script(work, order, pipe);
  return DryRun(work, pipe, script).cycles();
}

}  // namespace systolab
