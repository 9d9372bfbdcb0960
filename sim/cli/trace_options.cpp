#include "sim/cli/trace_options.h"

#include "sim/cli/experiment_options.h"
#include "sim/run/dram_trace.h"

namespace systolab {
namespace {

// A busy PE writes some 70 bytes a cycle.
constexpr Count most_vcd_pe_cycles = 100'000'000;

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

Traces::Traces(const Arguments& arguments, const Experiment& experiment, const Network& network,
               Probes& probes) {
  read_window(arguments, network);
  if (const auto file = arguments.text("dram-trace")) {
    require_dram_device(experiment, "--dram-trace");
    probes.bursts = [&out = dram_file_.emplace(*file).stream()](Count address, bool write,
                                                                Count clock) {
      write_trace_line(out, address, write, clock);
    };
  }
  if (const auto file = arguments.text("trace")) {
    perfetto_.emplace(perfetto_file_.emplace(*file).stream(), network.layers,
                      experiment.machine.clock_mhz);
    probes.commands = [this, others = probes.commands](const CommandSpan& span) {
      if (others) others(span);
      const bool in_layer = layer_.value_or(span.layer) == static_cast<std::size_t>(span.layer);
      if (!in_layer || span.end < first_cycle_ || span.start > last_cycle_) return;
      has_spans_ = true;
      perfetto_->add(span);
    };
  }
  const auto file = arguments.text("vcd");
  if (!file) return;

  // A quick run at the event level says when the layer computes, and how large the file would be.
  FrameObserver& frames = probes.frames = {[this](const ArrayFrame& frame) { vcd_->add(frame); },
                                           last_cycle_, first_cycle_};
  Count cycles = 0;
  Probes finder;
  finder.commands = [&](const CommandSpan& span) {
    const Count first = std::max(span.start, first_cycle_);
    const Count last = std::min(span.end - 1, last_cycle_);
    if (span.queue != Queue::compute ||
        layer_.value_or(span.layer) != static_cast<std::size_t>(span.layer) || first > last)
      return;
    frames.first_cycle = std::min(frames.first_cycle, first);
    frames.last_cycle = std::max(frames.last_cycle, last);
    cycles += last - first + 1;
  };
  Machine quick = experiment.machine;
  quick.detail = Detail::event;
  simulate(plan_for(experiment, network), quick, finder);
  if (cycles == 0)
    throw InputError(
        "--vcd: the array is idle in all of that; choose another --trace-layer or --trace-cycles");
  if (cycles * quick.array.pes() > most_vcd_pe_cycles) {
    throw InputError(
        "--vcd: {} cycles of {} PEs are past the limit of {} PE-cycles; add --trace-layer NAME or "
        "--trace-cycles FIRST..LAST",
        cycles, quick.array.pes(), most_vcd_pe_cycles);
  }
  vcd_.emplace(vcd_file_.emplace(*file).stream(), quick.array);
}

void Traces::read_window(const Arguments& arguments, const Network& network) {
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

void Traces::commit() {
  if (perfetto_ && !has_spans_)
    throw InputError(
        "--trace: no command runs in all of that; choose another --trace-layer or --trace-cycles");
  if (vcd_) vcd_->finish();
  if (perfetto_) perfetto_->finish();
  for (std::optional<OutputFile>* file : {&dram_file_, &vcd_file_, &perfetto_file_}) {
    if (*file) (*file)->commit();
  }
}

}  // namespace systolab
