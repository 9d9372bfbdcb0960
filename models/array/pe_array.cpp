#include "models/array/pe_array.h"

#include "models/array/operands.h"

namespace systolab {

PeArray::PeArray(const sc_core::sc_module_name& name, Clock clock, const ArrayConfig& config,
                 const EdgeMemories& memories)
    : sc_module(name), clock_(clock), config_(config), memories_(memories) {
  SC_METHOD(deliver_reports);
  sensitive << reports_.get_event();
  dont_initialize();
}

// The counts here are the address generators': they know which elements are real, and the PEs
// do not.
void PeArray::issue(const Compute& compute, Counters& counters) {
  const DataflowSpec& flow = dataflow_specs[compute.mode.dataflow];
  const GemmShape shape = compute.shape();
  ArrayCounters& counts = counters.array;
  ++counters.tiles;
  counts.macs += compute.groups * shape[Dim::m] * shape[Dim::k] * shape[Dim::n];
  counts.occupied_pes += compute.groups * shape[flow.rows] * shape[flow.cols];

  // An operand enters once for each fold along the dimension that reuses it.
  const auto passes = [&](Operand operand, const GemmShape& gemm) {
    const Dim dim = reuse_dim[operand];
    if (dim == flow.time) return Count{1};
    return ceil_div(gemm[dim], dim == flow.rows ? config_.rows : config_.cols);
  };
  const Count padding = shape[Dim::m] * shape[Dim::k] - compute.input.stored_elements();
  for (const auto& [packed, gemms] : compute.packs()) {
    const GemmShape gemm = compute.shape(packed);
    const Count off_diagonal = (packed - 1) * gemm[Dim::k] * shape[Dim::n];
    counts.edge_zeros[Operand::input] += gemms * packed * padding * passes(Operand::input, gemm);
    counts.edge_zeros[Operand::weight] += gemms * off_diagonal * passes(Operand::weight, gemm);
  }
  if (config_.zero_gating && with_values()) {
    for (Count group = 0; group < compute.groups; ++group) {
      counts.gated_macs += PackedGemm{compute, group, 1}.zero_macs(memories_[Operand::input],
                                                                   memories_[Operand::weight]);
    }
  }
  run(compute, counters);
}

void PeArray::report(Milestone milestone, Count cycle) {
  // The queue holds pointers, so each milestone needs an object that outlives it.
  static constexpr std::array milestones{Milestone::input_read, Milestone::weight_read,
                                         Milestone::compute_done};
  reports_.notify(*std::ranges::find(milestones, milestone), clock_.until(cycle));
}

void PeArray::deliver_reports() {
  while (const Milestone* milestone = reports_.get_next_transaction())
    controller->reach(*milestone);
}

}  // namespace systolab
