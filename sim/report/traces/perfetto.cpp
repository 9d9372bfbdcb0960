#include "sim/report/traces/perfetto.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace systolab {

PerfettoWriter::PerfettoWriter(std::ostream& out, const std::vector<Layer>& layers,
                               const Experiment& experiment)
    : out_(out), clock_mhz_(experiment.machine.clock_mhz) {
  for (const Layer& layer : layers)
    names_.push_back(
        nlohmann::json(layer.name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  out_ << R"({"displayTimeUnit":"ns","traceEvents":[)";
  for (Count core = 0; core < experiment.machine.cores; ++core) {
    out_ << (core > 0 ? ",\n" : "\n")
         << fmt::format(
                R"({{"ph":"M","pid":{},"name":"process_name","args":{{"name":"core {}"}}}})",
                core + 1, core);
    for (std::size_t queue = 0; queue < queue_names.items.size(); ++queue) {
      if (static_cast<Queue>(queue) == Queue::link && experiment.chips == 1) continue;
      out_ << ",\n"
           << fmt::format(
                  R"({{"ph":"M","pid":{},"tid":{},"name":"thread_name","args":{{"name":"{}"}}}})",
                  core + 1, queue + 1, queue_names.items[queue]);
    }
  }
}

// Times are in microseconds. Perfetto rounds a start and a length to nanoseconds, each by itself,
// which could push a slice into the next. So both ends are rounded here first.
void PerfettoWriter::add(const CommandSpan& span) {
  const auto nanoseconds = [&](Count cycle) {
    return std::round(static_cast<double>(cycle) * 1000 / clock_mhz_);
  };
  const double start = nanoseconds(span.start);
  std::string transfer;
  if (span.far_end != nullptr)
    transfer = fmt::format(R"(,"scratchpad":"{}")", operand_names[span.operand]);
  if (span.bytes > 0) transfer += fmt::format(R"(,"bytes":{})", span.bytes);
  out_
      << ",\n"
      << fmt::format(
             R"({{"ph":"X","pid":{},"tid":{},"cat":"{}","name":{},"ts":{},"dur":{},"args":{{"first_cycle":{},"cycles":{}{}}}}})",
             span.core + 1, static_cast<int>(span.queue) + 1, queue_names[span.queue],
             names_[span.layer], start / 1000, (nanoseconds(span.end) - start) / 1000, span.start,
             span.end - span.start, transfer);
}

void PerfettoWriter::finish() { out_ << "\n]}\n"; }

}  // namespace systolab
