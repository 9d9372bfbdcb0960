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

// The registers of one PE, and of the skew registers around the array. An array with several
// dataflows has the widest of each, and a multiplexer before it.
struct Registers {
  Count left = 0, top = 0, sum = 0, shadow = 0, top_skew = 0;

  void add(const ArrayConfig& array, const DataflowSpec& flow, const PerOperand<Count>& bits) {
    left = std::max(left, bits[flow.left]);
    top = std::max(top, bits[flow.top]);
    sum = bits[Operand::output];
    const bool has_shadow =
        array.overlap_folds && (!flow.outputs_stay() || array.drain == Drain::shift);
    if (has_shadow) shadow = std::max(shadow, bits[flow.stationary]);
    if (array.overlap_folds || flow.outputs_stay()) top_skew = std::max(top_skew, bits[flow.top]);
  }
};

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

Hardware::Hardware(const Experiment& experiment, const PerOperand<Count>& occupancy)
    : formats(widest_formats(experiment)) {
  const Technology& technology = experiment.technology;
  const ArrayConfig& array = experiment.machine.array;
  const PerOperand<Format> held{{formats.input, formats.weight, formats.accumulator}};
  const Pattern& pattern = experiment.sparsity.pattern;
  const auto cores = static_cast<double>(experiment.machine.cores);
  PerOperand<Count> bits;
  for (const Operand operand : all_operands)
    bits[operand] = static_cast<Count>(std::ceil(register_bits(formats, pattern)[operand]));

  Registers registers;
  PerOperand<Count> lanes;
  for (const Dataflow dataflow : all_dataflows) {
    if (experiment.dataflow.value_or(dataflow) != dataflow) continue;
    const DataflowSpec& flow = dataflow_specs[dataflow];
    registers.add(array, flow, bits);
    for (const Operand operand : all_operands)
      lanes[operand] = std::max(lanes[operand], operand == flow.left ? array.rows : array.cols);
  }
  pe_register_bits = registers.left + registers.top + registers.sum + registers.shadow;
  skew_register_bits = array.rows * (array.rows - 1) / 2 * registers.left +
                       array.cols * (array.cols - 1) / 2 * (registers.top_skew + registers.sum);
  const double mac_um2 = multiplier_cost(technology, formats.input, formats.weight).um2 +
                         adder_cost(technology, formats.accumulator).um2;
  const Count mux_bits = experiment.dataflow ? 0 : registers.top + registers.sum + registers.shadow;
  pe_um2 = mac_um2 + selector_cost(technology, formats.input, pattern).um2 +
           static_cast<double>(pe_register_bits) * technology.register_um2_per_bit +
           static_cast<double>(mux_bits) * technology.mux_um2_per_bit;
  array_mm2 = cores *
              (static_cast<double>(array.pes()) * pe_um2 +
               static_cast<double>(skew_register_bits) * technology.register_um2_per_bit) /
              1e6;
  vector_mm2 = cores * static_cast<double>(experiment.machine.vector_lanes) *
               (mac_um2 + register_bits(formats, {}).sum() * technology.register_um2_per_bit) / 1e6;
  transfer_mm2 = cores * transfer_um2(experiment, formats) / 1e6;
  leakage_mw = (array_mm2 + vector_mm2 + transfer_mm2) * technology.logic_leakage_mw_per_mm2;

  const auto slices = [](double wanted, const std::optional<double>& each) {
    return static_cast<Count>(std::ceil(wanted / each.value_or(1)));
  };
  Count rams = 0;
  for (const Operand operand : all_operands) {
    Scratchpad& scratchpad = scratchpads[operand];
    scratchpad.bytes =
        experiment.scratchpad[operand].value_or(std::max<Count>(1, occupancy[operand]));
    scratchpad.word_bytes =
        static_cast<double>(lanes[operand] * (precision_bits[held[operand].storage] +
                                              bits[operand] - held[operand].bits)) /
        8;
    const auto bytes = static_cast<double>(scratchpad.bytes);
    const SramCost table =
        sram_cost(static_cast<int>(technology.sram_table_nm), bytes, scratchpad.word_bytes);
    const Technology::Sram& own = technology.sram[operand];
    scratchpad.cost = {own.read_pj.value_or(table.read_pj * technology.sram_energy_scale),
                       own.write_pj.value_or(table.write_pj * technology.sram_energy_scale),
                       own.leakage_mw.value_or(table.leakage_mw * technology.sram_leakage_scale),
                       own.area_mm2.value_or(table.area_mm2 * technology.sram_area_scale)};
    sram_mm2 += cores * scratchpad.cost.area_mm2;
    leakage_mw += cores * scratchpad.cost.leakage_mw;
    const Count across = slices(scratchpad.word_bytes, technology.block_ram_word_bytes);
    rams += across * slices(bytes / static_cast<double>(across), technology.block_ram_bytes);
  }
  if (!technology.dsp_bits_a) return;
  const auto multiplier = [&](double a, double b) {
    return slices(a, technology.dsp_bits_a) * slices(b, technology.dsp_bits_b);
  };
  const Count each = std::min(multiplier(formats.input.bits, formats.weight.bits),
                              multiplier(formats.weight.bits, formats.input.bits));
  dsp_slices = experiment.machine.cores * (array.pes() + experiment.machine.vector_lanes) * each;
  block_rams = experiment.machine.cores * rams;
}

}  // namespace systolab
