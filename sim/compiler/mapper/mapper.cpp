#include "sim/compiler/mapper/mapper.h"

#include "sim/compiler/allocate/allocate.h"
#include "sim/compiler/mapper/vector_tiles.h"

namespace systolab {
namespace {

// Estimates are worst, and trials cheapest, for small layers. So each layer gets about the same
// effort, in Computes, and a layer that is too large for two trials goes by its estimate.
constexpr std::size_t most_trials = 32;
constexpr double trial_budget = 3000;
constexpr double largest_margin = 0.08;
constexpr double estimate_error_cycles = 200;

double effort_of(const Candidate& candidate) {
  constexpr double set_up = 10;
  constexpr double bytes_per_compute = 32768;  // that take as long to simulate
  return set_up + candidate.computes + candidate.dram_bytes / bytes_per_compute;
}

// How many mappings to try on the machine. With an ideal memory the estimate is exact, so one is
// enough. A long layer needs few, because its start and end, which are hardest to estimate, count
// for little.
std::size_t candidates_wanted(const TilingProblem& problem, const Experiment& experiment) {
  constexpr Count long_layer_macs = Count{1} << 23;
  if (experiment.machine.dram.kind == DramKind::ideal &&
      experiment.machine.scratchpads.are_all_unbounded())
    return 1;
  return macs_of(problem.size) < long_layer_macs ? most_trials : most_trials / 3;
}

}  // namespace

double Mapper::estimate(const Plan& plan, const Step& step) {
  return step.visit([&](const auto& own) { return this->estimate(plan, own); });
}

void Mapper::choose_tiles(const Plan& plan, Step& step) {
  step.visit([&](auto& own) { this->choose_tiles(plan, own); });
}

const Pin* Mapper::pin_of(const Plan& plan, const MatrixStep& step) const {
  const auto& pins = experiment_.mapping.layers;
  const auto pin = pins.find(plan.network.layers[step.layer].name);
  return pin == pins.end() ? nullptr : &pin->second;
}

double Mapper::estimate(const Plan& plan, const MatrixStep& step) {
  const TilingProblem problem = step.problem(plan);
  const Pin* pin = pin_of(plan, step);
  std::optional<double>& known = known_[{problem, pin}].estimate;
  if (!known) {
    const std::vector<Candidate> best = search(problem, experiment_, pin, evaluator_.energy, 1);
    known = best.empty() ? std::numeric_limits<double>::infinity() : best[0].score;
  }
  return *known;
}

double Mapper::estimate(const Plan& plan, const VectorStep& step) const {
  const VectorTiling tiling = best_tiling(plan, step, experiment_);
  if (experiment_.mapping.objective == Objective::latency || std::isinf(tiling.cycles))
    return tiling.cycles;
  Counters counters;
  counters.cycles[Cause::vector] = static_cast<Count>(tiling.cycles);
  counters.dram_reads[Traffic::input] = static_cast<Count>(tiling.dram_bytes);
  counters.dram.read_bursts =
      counters.dram_reads.sum() / experiment_.machine.dram.device.burst_bytes;
  return objective_of(experiment_.mapping.objective, counters, evaluator_.energy);
}

void Mapper::choose_tiles(const Plan& plan, MatrixStep& step) {
  const TilingProblem problem = step.problem(plan);
  const Pin* pin = pin_of(plan, step);
  std::optional<Mapping>& known = known_[{problem, pin}].chosen;
  if (!known) {
    const std::vector<Candidate> candidates = search(problem, experiment_, pin, evaluator_.energy,
                                                     candidates_wanted(problem, experiment_));
    if (candidates.empty())
      refuse(plan, step, problem.tile_bytes(smallest_tile(problem, experiment_, pin)),
             pin ? "the pinned tile" : "one fold");
    constexpr double most_computes = 0x1p32;
    if (candidates[0].computes > most_computes) {
      throw InputError(
          "{}: it would take {:.3g} tiles, which is past the limit of 2^32; use larger scratchpads",
          plan.network.layers[step.layer].origin, candidates[0].computes);
    }
    known = run_trials(plan, step, candidates);
  }
  step.mapping = *known;
}

void Mapper::choose_tiles(const Plan& plan, VectorStep& step) const {
  const VectorTiling tiling = best_tiling(plan, step, experiment_);
  step.tile = tiling.tile;
  if (std::isinf(tiling.cycles))
    refuse(plan, step, step.tile_sizes(plan).bytes, "one window or row");
}

void Mapper::choose_tiles(const Plan& plan, Im2colStep& step) { step.tile = best_tile(plan, step); }

Mapping Mapper::run_trials(const Plan& plan, const MatrixStep& step,
                           const std::vector<Candidate>& candidates) const {
  // A trial on several cores would take as many times as long.
  if (candidates.size() == 1 || experiment_.machine.cores > 1 ||
      effort_of(candidates[0]) + effort_of(candidates[1]) > trial_budget)
    return candidates[0].mapping;
  TrialPlan trial(plan, step, experiment_);
  const Candidate* best = nullptr;
  double least = std::numeric_limits<double>::infinity();
  double effort = 0;
  double doubt = 0;  // by how much of the run an estimate may be too high
  for (const Candidate& candidate : candidates) {
    // A candidate is tried only if its estimate is better than the best trial so far, by a margin
    // that grows with the effort that has been spent.
    if (candidate.score > least * (1 + doubt - largest_margin * std::sqrt(effort / trial_budget)))
      break;
    if (effort + effort_of(candidate) > trial_budget) continue;
    effort += effort_of(candidate);
    const Counters counters = evaluator_.simulate(trial.with(candidate.mapping));
    const double score = candidate.handicap *
                         objective_of(experiment_.mapping.objective, counters, evaluator_.energy);
    doubt = std::max(doubt, estimate_error_cycles / static_cast<double>(counters.cycles.sum()));
    if (best == nullptr || score < least) {
      least = score;
      best = &candidate;
    }
  }
  return best->mapping;
}

void Mapper::refuse(const Plan& plan, const StepBase& step, const PerOperand<Count>& tile_bytes,
                    std::string_view what) const {
  const MemoryTable& table = plan.scratchpads;
  PerMemory<Count> needed;
  for (const Operand operand : all_operands) {
    const MemoryId memory = table.holder[operand];
    needed[memory] = std::max(needed[memory], tile_bytes[operand] * table.operands_in(memory));
  }
  const std::string& layer = plan.network.layers[step.layer].name;
  const Node* first = nullptr;
  std::string problems;
  for (const MemoryId memory : table.ids()) {
    const Count size = table[memory].bytes.value_or(needed[memory]);
    if (size >= needed[memory]) continue;
    const std::string key = fmt::format("scratchpad.{}", table[memory].name);
    if (first != nullptr) {
      problems += fmt::format(". {} needs {} too", key, bytes_text(needed[memory]));
      continue;
    }
    first = &experiment_.value_of(key);
    problems = fmt::format(
        "{} is too small for {} of the layer `{}` in {}; {} would do, and {} would double-buffer "
        "it",
        bytes_text(size), what, layer, key, bytes_text(needed[memory]),
        bytes_text(2 * needed[memory]));
  }
  if (first == nullptr) throw std::logic_error("no mapping was found for " + layer);
  throw ScratchpadsTooSmall(first->error(problems), needed);
}

// The three tensors get the numbers of their operands.
TrialPlan::TrialPlan(const Plan& plan, const MatrixStep& step, const Experiment& experiment)
    : experiment_(experiment),
      plan_{.array = plan.array,
            .cores = plan.cores,
            .scratchpads = plan.scratchpads,
            .overlap_layers = plan.overlap_layers} {
  MatrixStep alone = step;
  for (Access<Box>& access : alone.op.operands.items) {
    const TensorId id = std::exchange(access.tensor, static_cast<TensorId>(plan_.tensors.size()));
    plan_.tensors.push_back(plan.tensors[id]);
  }
  plan_.tensors[0].role = Tensor::Role::input;
  if (!plan_.tensors[1].is_constant()) plan_.tensors[1].role = Tensor::Role::input;
  alone.layer = 0;
  alone.inputs = inputs_of(alone.op);
  alone.output = output_of(alone.op);
  if (alone.residence.kept_input) alone.residence.kept_input = 0;
  plan_.network.layers.resize(1);
  plan_.steps.emplace_back(std::move(alone));
}

const Plan& TrialPlan::with(const Mapping& mapping) {
  plan_.steps[0].as<MatrixStep>()->mapping = mapping;
  size_buffers(plan_, experiment_.mapping.double_buffering);
  allocate(plan_, experiment_.machine.dram);
  return plan_;
}

}  // namespace systolab
