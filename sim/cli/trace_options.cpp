#include "sim/cli/trace_options.h"

#include "sim/cli/experiment_options.h"
#include "sim/compiler/plan/least_work.h"
#include "sim/run/dram_trace.h"

namespace systolab {
namespace {

// A busy PE writes some 70 bytes a cycle.
constexpr Count most_vcd_pe_cycles = 100'000'000;
// A command takes some 170 bytes, and a burst 25.
constexpr Count most_commands = 20'000'000;
constexpr Count most_bursts = 1'000'000'000;

constexpr const char* mend = "choose another --trace-layer NAME or --trace-cycles FIRST..LAST";

void check_size(const char* option, Count count, const char* unit, Count most, const char* advice) {
  if (count > most)
    throw InputError("{}: {} {} or more are past the limit of {}; {}", option, count, unit, most,
                     advice);
}

void check_sizes(const Arguments& arguments, Count commands, Count pe_cycles, Count bursts) {
  if (arguments.has("trace")) check_size("--trace", commands, "commands", most_commands, mend);
  if (arguments.has("vcd")) check_size("--vcd", pe_cycles, "PE-cycles", most_vcd_pe_cycles, mend);
  if (arguments.has("dram-trace"))
    check_size("--dram-trace", bursts, "bursts", most_bursts, "use a smaller workload");
}

// The plan alone gives the least that the files would hold, without the time of a long run.
void check_least_sizes(const Arguments& arguments, const Plan& plan,
                       std::optional<std::size_t> layer, Count burst_bytes) {
  Count tiles = 0, macs = 0, bursts = 0;
  for (const MatrixStep* step : plan.matrix_steps()) {
    const LeastWork least = least_work(plan, *step);
    bursts += static_cast<Count>(least.stored_bytes) / burst_bytes;
    if (arguments.has("trace-cycles") || (layer && std::cmp_not_equal(*layer, step->layer)))
      continue;
    tiles += least.computes;
    macs += least.first_core_macs;
  }
  check_sizes(arguments, tiles, macs, bursts);
}

}  // namespace

void add_trace_options(po::options_description& options) {
  auto add = options.add_options();
  add("vcd", one("FILE"), "write the array's ports and PE registers, for GTKWave");
  add("trace", one("FILE.json"), "write the commands' timeline, for Perfetto");
  add("trace-layer", one("NAME"), "limit those two to a layer");
  add("trace-cycles", one("FIRST..LAST"), "limit them to these cycles");
  add("dram-trace", one("FILE"),
      "write every DRAM burst, as `systolab dram` and DRAMsim3 read them");
}

Traces::Traces(const Arguments& arguments, const Experiment& experiment, const Plan& plan,
               Probes& probes) {
  read_window(arguments, plan.network);
  if (const auto file = arguments.text("dram-trace")) {
    require_dram_device(experiment, "--dram-trace");
    probes.bursts = [&out = dram_file_.emplace(*file).stream()](Count address, bool write,
                                                                Count clock) {
      write_trace_line(out, address, write, clock);
    };
  }
  const auto perfetto = arguments.text("trace");
  const auto vcd = arguments.text("vcd");
  if (vcd) experiment.require_systolic("--vcd");
  if (vcd && experiment.machine.detail == Detail::pes)
    experiment.value_of("detail").fail(
        "--vcd records the register level, and not the modules of `pe`; use `register`");
  if (!perfetto && !vcd && !dram_file_) return;

  check_least_sizes(arguments, plan, layer_, experiment.machine.dram.device.burst_bytes);

  // A quick run at the event level says what each file would hold, before any work can be lost.
  Count commands = 0;
  Count cycles = 0;
  FrameObserver frames{[this](const ArrayFrame& frame) { vcd_->add(frame); }, last_cycle_,
                       first_cycle_};
  Probes finder;
  finder.commands = [&](const CommandSpan& span) {
    if (!shows(span)) return;
    ++commands;
    const Count first = std::max(span.start, first_cycle_);
    const Count last = std::min(span.end - 1, last_cycle_);
    if (span.queue != Queue::compute || span.core > 0 || first > last) return;
    frames.first_cycle = std::min(frames.first_cycle, first);
    frames.last_cycle = std::max(frames.last_cycle, last);
    cycles += last - first + 1;
  };
  Machine quick = experiment.machine;
  quick.detail = Detail::event;
  const DramCounters dram = simulate(plan, quick, finder).total().dram;
  check_sizes(arguments, commands, cycles * quick.array.pes(),
              dram.read_bursts + dram.write_bursts);

  if (perfetto) {
    if (commands == 0) throw InputError("--trace: no command runs in all of that; {}", mend);

    perfetto_.emplace(perfetto_file_.emplace(*perfetto).stream(), plan.network.layers, experiment);
    probes.commands = [this, others = probes.commands](const CommandSpan& span) {
      if (others) others(span);
      if (shows(span)) perfetto_->add(span);
    };
  }
  if (!vcd) return;
  if (cycles == 0) throw InputError("--vcd: the array is idle in all of that; {}", mend);

  if (experiment.sparsity.pattern.is_sparse() && arguments.has("inputs"))
    throw InputError(
        "--vcd shows one value for each register, and N:M has bundles; leave --inputs out");
  vcd_.emplace(vcd_file_.emplace(*vcd).stream(), quick.array);
  probes.frames = frames;
}

bool Traces::shows(const CommandSpan& span) const {
  return (!layer_ || *layer_ == static_cast<std::size_t>(span.layer)) && span.end >= first_cycle_ &&
         span.start <= last_cycle_;
}

void Traces::read_window(const Arguments& arguments, const Outline& network) {
  if ((arguments.has("trace-layer") || arguments.has("trace-cycles")) && !arguments.has("vcd") &&
      !arguments.has("trace")) {
    throw InputError(
        "--trace-layer and --trace-cycles limit a trace; add --vcd FILE or --trace FILE.json");
  }
  if (const auto name = arguments.text("trace-layer"))
    layer_ = layer_named(network, *name, "--trace-layer");
  const auto window = arguments.text("trace-cycles");
  if (!window) return;
  const std::size_t dots = window->find("..");
  if (dots == std::string::npos)
    throw InputError("--trace-cycles {}: expected FIRST..LAST, as in `1000..1200`", *window);
  first_cycle_ = typed(window->substr(0, dots), "--trace-cycles").as_integer(0, Count{1} << 52);
  last_cycle_ =
      typed(window->substr(dots + 2), "--trace-cycles").as_integer(first_cycle_, Count{1} << 52);
}

std::vector<OutputFile*> Traces::finish() {
  std::vector<OutputFile*> files;
  if (vcd_) vcd_->finish();
  if (perfetto_) perfetto_->finish();
  for (std::optional<OutputFile>* file : {&dram_file_, &vcd_file_, &perfetto_file_}) {
    if (*file) files.push_back(&**file);
  }
  return files;
}

}  // namespace systolab
