#include "sim/cost/energy.h"

#include "sim/cost/dram_energy.h"

namespace systolab {

Energy& Energy::operator+=(const Energy& other) {
  by_component += other.by_component;
  by_operand += other.by_operand;
  dram_standby += other.dram_standby;
  return *this;
}

EnergyModel::EnergyModel(const Experiment& experiment, const Hardware& hardware,
                         const Formats& formats, const Pattern& pattern,
                         double standby_pj_per_cycle)
    : experiment_(experiment),
      hardware_(hardware),
      formats_{{formats.input, formats.weight, formats.accumulator}},
      register_bits_(register_bits(formats, pattern)),
      index_bits_(pattern.index_bits()),
      selector_pj_(selector_cost(experiment.technology, formats.input, pattern).pj),
      mac_pj_(multiplier_cost(experiment.technology, formats.input, formats.weight).pj +
              adder_cost(experiment.technology, formats.accumulator).pj),
      hop_pj_per_bit_(experiment.technology.wire_pj_per_bit_mm * std::sqrt(hardware.pe_um2) /
                      1000),  // a PE is a square
      standby_pj_per_cycle_(standby_pj_per_cycle) {}

template <class Visit>
void EnergyModel::terms(const Counters& counters, const Visit& visit) const {
  const Technology& technology = experiment_.technology;
  const Machine& machine = experiment_.machine;
  const ArrayCounters& array = counters.array;
  constexpr std::optional<Operand> none;

  visit({Component::mac, none, "MACs", array.macs - array.gated_macs, mac_pj_});
  if (index_bits_ > 0)
    visit({Component::mac, none, "selections of an input", array.macs, selector_pj_});
  // With several cores the cycles are a rounded mean, so the PE-cycles can be just under the MACs.
  visit({Component::registers, none, "idle PE-cycles",
         std::max<Count>(0, counters.cycles[Cause::array] * machine.pes() - array.macs),
         technology.idle_pe_pj});
  for (const Operand operand : all_operands) {
    const double bits = register_bits_[operand];
    visit({Component::registers, operand, "PE register writes", array.pe_writes[operand],
           bits * technology.register_pj_per_bit});
    visit({Component::registers, operand, "skew register writes", array.skew_writes[operand],
           bits * technology.register_pj_per_bit});
    visit({Component::registers, operand, "hops", array.hops[operand], bits * hop_pj_per_bit_});
  }

  // The lanes of a word are enabled one by one, so a part of a word costs its share.
  for (const Operand operand : all_operands) {
    const Hardware::Scratchpad& scratchpad =
        hardware_.scratchpads[machine.scratchpads.holder[operand]];
    const double read_byte = scratchpad.cost.read_pj / scratchpad.word_bytes;
    const double write_byte = scratchpad.cost.write_pj / scratchpad.word_bytes;
    const double element = (precision_bits[formats_[operand].storage] +
                            (operand == Operand::weight ? index_bits_ : 0)) /
                           8.0;
    const bool is_output = operand == Operand::output;
    visit({Component::sram, operand, "elements read by the array",
           is_output ? array.output_reads : array.edge[operand] - array.edge_zeros[operand],
           element * read_byte});
    if (is_output)
      visit({Component::sram, operand, "elements written by the array", array.edge[operand],
             element * write_byte});
    visit({Component::sram, operand, "bytes read by the DMA", counters.dma_reads[operand],
           read_byte});
    visit({Component::sram, operand, "bytes written by the DMA", counters.dma_writes[operand],
           write_byte});
    if (operand == Operand::input)
      visit({Component::sram, operand, "bytes read by the vector unit", counters.vector.read_bytes,
             read_byte});
    if (is_output)
      visit({Component::sram, operand, "bytes written by the vector unit",
             counters.vector.written_bytes, write_byte});
  }
  visit({Component::vector, none, "vector operations", counters.vector.operations,
         mac_pj_ + formats_[Operand::output].bits * technology.register_pj_per_bit});

  const bool banked = machine.dram.kind == DramKind::banked;
  if (banked) {
    const DramDevice& device = machine.dram.device;
    const DramEnergy dram(device);
    const double io_pj = device.io_pj_per_bit * 8 * static_cast<double>(device.burst_bytes);
    visit({Component::dram, none, "row activates", counters.dram.activates, dram.activate});
    visit({Component::dram, none, "read bursts", counters.dram.read_bursts, dram.read_burst});
    visit({Component::dram, none, "write bursts", counters.dram.write_bursts, dram.write_burst});
    visit({Component::dram, none, "bursts over the I/O pins",
           counters.dram.read_bursts + counters.dram.write_bursts, io_pj});
    visit({Component::dram, none, "cycles of standby and refresh", counters.cycles.sum(),
           standby_pj_per_cycle_});
  } else {
    visit({Component::dram, none, "bytes moved",
           counters.dram_reads.sum() + counters.dram_writes.sum(), 8 * technology.dram_pj_per_bit});
  }
  visit({Component::dram, none, "bytes through a codec", counters.coded_bytes,
         8 * technology.register_pj_per_bit});
  if (machine.cores > 1) {  // each crosses the chip's side
    visit({Component::dram, none, "bytes over the interconnect",
           counters.dram_reads.sum() + counters.dram_writes.sum(),
           8 * technology.wire_pj_per_bit_mm * std::sqrt(hardware_.total_mm2())});
  }
  visit({Component::dram, none, "bytes over the link", counters.link_bytes,
         8 * experiment_.link_pj_per_bit});
  visit({Component::leakage, none, "cycles of leakage", counters.cycles.sum(),
         hardware_.leakage_mw * 1000 / machine.clock_mhz});
}

void EnergyModel::for_each_term(const Counters& counters,
                                const std::function<void(const EnergyTerm&)>& visit) const {
  terms(counters, visit);
}

Energy EnergyModel::energy(const Counters& counters) const {
  Energy energy;
  terms(counters, [&](const EnergyTerm& term) {
    energy.by_component[term.component] += term.pj();
    if (term.operand) energy.by_operand[*term.operand] += term.pj();
  });
  // A DRAM's commands serve no one operand, so their energy is shared by the bytes moved.
  const auto moved = [&](Traffic traffic) {
    return static_cast<double>(counters.dram_reads[traffic] + counters.dram_writes[traffic]);
  };
  const PerOperand<double> bytes{{moved(Traffic::input) + moved(Traffic::im2col),
                                  moved(Traffic::weight),
                                  moved(Traffic::output) + moved(Traffic::partial_sums)}};
  energy.dram_standby = static_cast<double>(counters.cycles.sum()) * standby_pj_per_cycle_;
  const double moving = energy.by_component[Component::dram] - energy.dram_standby;
  for (const Operand operand : all_operands)
    energy.by_operand[operand] += moving * bytes[operand] / std::max(1.0, bytes.sum());
  return energy;
}

double standby_pj_per_cycle(const Machine& machine, const DramStandby& standby, Count cycles) {
  if (machine.dram.kind != DramKind::banked) return 0;
  return DramEnergy(machine.dram.device).of(standby) / static_cast<double>(cycles);
}

}  // namespace systolab
