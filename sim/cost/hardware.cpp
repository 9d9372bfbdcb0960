#include "sim/cost/hardware.h"

namespace systolab {
namespace {

// Fixed point of an odd width lies between the integers around it, on a log scale.
double entry_for(const PerPrecision<double>& table, const Format& format) {
  if (format.bits == precision_bits[format.storage]) return table[format.storage];
  const Precision above = std::max(format.storage, Precision::int8);
  const auto below = static_cast<Precision>(static_cast<int>(above) - 1);
  const double position = std::log2(static_cast<double>(format.bits) / precision_bits[below]);
  if (table[below] == 0) return table[above] * std::max(0.0, position);
  return table[below] * std::pow(table[above] / table[below], position);
}

Formats widest_formats(const Experiment& experiment) {
  const PrecisionSettings& precision = experiment.precision;
  Formats widest = precision.formats;
  for (const auto& layer : precision.layers) {
    for (const auto operand : {&Formats::input, &Formats::weight, &Formats::accumulator}) {
      const Format& format = layer.second.first.*operand;
      if (format.bits > (widest.*operand).bits) widest.*operand = format;
    }
  }
  return experiment.lowering == Lowering::winograd ? with_winograd(widest) : widest;
}

// For each core. A codec has a lane for each column, with a register and a shifter. Skipping takes
// an address register for each row, and the interconnect a register and a multiplexer for each
// wire.
double transfer_um2(const Experiment& experiment, const Formats& formats) {
  const Technology& technology = experiment.technology;
  const Machine& machine = experiment.machine;
  const SparsitySettings& sparsity = experiment.sparsity;
  constexpr double address_bits = 16;
  const int coded_bits =
      (sparsity.weight_codec != Codec::none ? formats.weight.bits : 0) +
      (sparsity.activation_codec != Codec::none ? formats.input.bits + formats.output.bits : 0);
  const auto lanes = static_cast<double>(machine.array.cols);
  const double wires = machine.cores > 1 && machine.dram.kind != DramKind::ideal
                           ? 8 * std::ceil(machine.interconnect_bytes_per_cycle)
                           : 0;
  return coded_bits * lanes *
             (technology.register_um2_per_bit +
              std::ceil(std::log2(lanes)) * technology.mux_um2_per_bit) +
         (sparsity.block_channels > 0 ? address_bits * static_cast<double>(machine.array.rows) *
                                            technology.register_um2_per_bit
                                      : 0) +
         wires * (technology.register_um2_per_bit + technology.mux_um2_per_bit);
}

double mac_um2(const Technology& technology, const Formats& formats) {
  return multiplier_cost(technology, formats.input, formats.weight).um2 +
         adder_cost(technology, formats.accumulator).um2;
}

// An array with several dataflows has the widest of each of their registers and words.
ArrayParts parts_of(const Machine& machine, const PerOperand<Count>& bits) {
  ArrayParts all = machine.dataflows[0]->parts(machine.array, bits);
  const auto widen = [](Count& own, Count other) { own = std::max(own, other); };
  for (const Dataflow dataflow : std::span(machine.dataflows).subspan(1)) {
    const ArrayParts parts = dataflow->parts(machine.array, bits);
    for (const auto& [name, each] : parts.in_each_pe)
      widen(all.in_each_pe.try_emplace(name, each).first->second.bits, each.bits);
    for (const auto& [name, total] : parts.edge_bits) widen(all.edge_bits[name], total);
    for (const Operand operand : all_operands)
      widen(all.word_lanes[operand], parts.word_lanes[operand]);
  }
  return all;
}

}  // namespace

UnitCost multiplier_cost(const Technology& technology, const Format& a, const Format& b) {
  const auto mean = [&](const PerPrecision<double>& table) {
    return a == b ? entry_for(table, a) : std::sqrt(entry_for(table, a) * entry_for(table, b));
  };
  return {mean(technology.multiply_pj), mean(technology.multiply_um2)};
}

UnitCost adder_cost(const Technology& technology, const Format& format) {
  return {entry_for(technology.add_pj, format), entry_for(technology.add_um2, format)};
}

Formats with_winograd(Formats formats) {
  formats.input = formats.input.widened(winograd_input_bits);
  formats.weight = formats.weight.widened(winograd_weight_bits);
  return formats;
}

PerOperand<double> register_bits(const Formats& formats, const Pattern& pattern) {
  return {
      {static_cast<double>(formats.input.bits * pattern.block) / static_cast<double>(pattern.kept),
       static_cast<double>(formats.weight.bits + pattern.index_bits()),
       static_cast<double>(formats.accumulator.bits)}};
}

UnitCost selector_cost(const Technology& technology, const Format& input, const Pattern& pattern) {
  const double um2 =
      static_cast<double>((pattern.block - 1) * input.bits) * technology.mux_um2_per_bit;
  return {um2 > 0 && technology.register_um2_per_bit > 0
              ? um2 / technology.register_um2_per_bit * technology.register_pj_per_bit
              : 0,
          um2};
}

Hardware::Hardware(const Experiment& experiment, const PerMemory<Count>& occupancy)
    : formats(widest_formats(experiment)) {
  const Technology& technology = experiment.technology;
  const Machine& machine = experiment.machine;
  const auto cores = static_cast<double>(machine.cores);
  PerOperand<Count> bits;
  for (const Operand operand : all_operands)
    bits[operand] =
        static_cast<Count>(std::ceil(register_bits(formats, experiment.sparsity.pattern)[operand]));
  const ArrayParts parts = parts_of(machine, bits);

  add_array(experiment, parts);
  vector_mm2 = cores * static_cast<double>(machine.vector_lanes) *
               (mac_um2(technology, formats) +
                register_bits(formats, {}).sum() * technology.register_um2_per_bit) /
               1e6;
  transfer_mm2 = cores * transfer_um2(experiment, formats) / 1e6;
  leakage_mw = (array_mm2 + vector_mm2 + transfer_mm2) * technology.logic_leakage_mw_per_mm2;

  const PerOperand<Format> held{{formats.input, formats.weight, formats.accumulator}};
  PerOperand<double> word_bytes;
  for (const Operand operand : all_operands) {
    const Count lane_bits =
        precision_bits[held[operand].storage] + bits[operand] - held[operand].bits;
    word_bytes[operand] = static_cast<double>(parts.word_lanes[operand] * lane_bits) / 8;
  }
  for (const MemoryId memory : machine.scratchpads.ids())
    add_scratchpad(
        experiment, memory,
        machine.scratchpads[memory].bytes.value_or(std::max<Count>(1, occupancy[memory])),
        word_bytes);
  if (technology.dsp_bits_a) count_fpga_blocks(experiment);
}

void Hardware::add_array(const Experiment& experiment, const ArrayParts& parts) {
  const Technology& technology = experiment.technology;
  const Machine& machine = experiment.machine;
  Count mux_bits = 0;
  for (const auto& [name, each] : parts.in_each_pe) {
    pe_register_bits += each.bits;
    if (each.is_switched && !machine.has_one_dataflow()) mux_bits += each.bits;
  }
  for (const auto& [name, bits] : parts.edge_bits) skew_register_bits += bits;
  pe_um2 = mac_um2(technology, formats) +
           selector_cost(technology, formats.input, experiment.sparsity.pattern).um2 +
           static_cast<double>(pe_register_bits) * technology.register_um2_per_bit +
           static_cast<double>(mux_bits) * technology.mux_um2_per_bit;
  array_mm2 = static_cast<double>(machine.cores) *
              (static_cast<double>(machine.array.pes()) * pe_um2 +
               static_cast<double>(skew_register_bits) * technology.register_um2_per_bit) /
              1e6;
}

// A memory's word is the widest of its operands', and a user's own costs for that operand apply.
void Hardware::add_scratchpad(const Experiment& experiment, MemoryId memory, Count bytes,
                              const PerOperand<double>& word_bytes) {
  const Technology& technology = experiment.technology;
  const Operand widest = std::ranges::max(all_operands, {}, [&](Operand operand) {
    return experiment.machine.scratchpads.holder[operand] == memory ? word_bytes[operand] : 0;
  });
  const SramCost table = sram_cost(static_cast<int>(technology.sram_table_nm),
                                   static_cast<double>(bytes), word_bytes[widest]);
  const Technology::Sram& own = technology.sram[widest];
  const SramCost cost{own.read_pj.value_or(table.read_pj * technology.sram_energy_scale),
                      own.write_pj.value_or(table.write_pj * technology.sram_energy_scale),
                      own.leakage_mw.value_or(table.leakage_mw * technology.sram_leakage_scale),
                      own.area_mm2.value_or(table.area_mm2 * technology.sram_area_scale)};
  scratchpads[memory] = {bytes, word_bytes[widest], cost};
  const auto cores = static_cast<double>(experiment.machine.cores);
  sram_mm2 += cores * cost.area_mm2;
  leakage_mw += cores * cost.leakage_mw;
}

void Hardware::count_fpga_blocks(const Experiment& experiment) {
  const Technology& technology = experiment.technology;
  const Machine& machine = experiment.machine;
  const auto blocks = [](double wanted, const std::optional<double>& each) {
    return static_cast<Count>(std::ceil(wanted / each.value_or(1)));
  };
  Count rams = 0;
  for (const MemoryId memory : machine.scratchpads.ids()) {
    const Scratchpad& scratchpad = scratchpads[memory];
    const Count across = blocks(scratchpad.word_bytes, technology.block_ram_word_bytes);
    rams += across * blocks(static_cast<double>(scratchpad.bytes) / static_cast<double>(across),
                            technology.block_ram_bytes);
  }
  const auto multiplier = [&](double a, double b) {
    return blocks(a, technology.dsp_bits_a) * blocks(b, technology.dsp_bits_b);
  };
  const Count each = std::min(multiplier(formats.input.bits, formats.weight.bits),
                              multiplier(formats.weight.bits, formats.input.bits));
  dsp_slices = machine.cores * (machine.array.pes() + machine.vector_lanes) * each;
  block_rams = machine.cores * rams;
}

}  // namespace systolab
