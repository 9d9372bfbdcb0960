# 65 nm: logic scaled from 45 nm, and CACTI for SRAM.
# docs/energy.md gives the sources in full. "Between" is a straight line on log scales.
multiply_pj:
  int4: {value: 0.0773, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
  int8: {value: 0.309, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
  int16: {value: 1.22, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
  int32: {value: 4.79, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
  fp16: {value: 1.7, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
  bf16: {value: 1.05, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
  fp32: {value: 5.72, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
add_pj:
  int4: {value: 0.0232, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
  int8: {value: 0.0464, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
  int16: {value: 0.0773, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
  int32: {value: 0.155, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
  fp16: {value: 0.619, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
  bf16: {value: 0.425, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
  fp32: {value: 1.39, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
multiply_um2:
  int4: {value: 106, source: "45 nm x 1.5 (stillmaker2017)"}
  int8: {value: 423, source: "45 nm x 1.5 (stillmaker2017)"}
  int16: {value: 1490, source: "45 nm x 1.5 (stillmaker2017)"}
  int32: {value: 5240, source: "45 nm x 1.5 (stillmaker2017)"}
  fp16: {value: 2460, source: "45 nm x 1.5 (stillmaker2017)"}
  bf16: {value: 1520, source: "45 nm x 1.5 (stillmaker2017)"}
  fp32: {value: 11600, source: "45 nm x 1.5 (stillmaker2017)"}
add_um2:
  int4: {value: 27, source: "45 nm x 1.5 (stillmaker2017)"}
  int8: {value: 54, source: "45 nm x 1.5 (stillmaker2017)"}
  int16: {value: 100, source: "45 nm x 1.5 (stillmaker2017)"}
  int32: {value: 206, source: "45 nm x 1.5 (stillmaker2017)"}
  fp16: {value: 2040, source: "45 nm x 1.5 (stillmaker2017)"}
  bf16: {value: 1400, source: "45 nm x 1.5 (stillmaker2017)"}
  fp32: {value: 6280, source: "45 nm x 1.5 (stillmaker2017)"}
register_pj_per_bit: {value: 0.0139, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
register_um2_per_bit: {value: 8.97, source: "45 nm x 1.5 (stillmaker2017)"}
mux_um2_per_bit: {value: 2.99, source: "45 nm x 1.5 (stillmaker2017)"}
wire_pj_per_bit_mm: {value: 0.187, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
idle_pe_pj: {value: 0.0278, source: "45 nm x 1.55 (stillmaker2017 at 1 V)"}
logic_leakage_mw_per_mm2: {value: 11.7, source: "aladdin's register at 40 nm, assumed to hold at any node"}
dram_pj_per_bit: {value: 20, source: "horowitz2014"}
sram:
  table_nm: {value: 65, source: "cacti7"}
  energy_scale: {value: 1, source: "cacti7"}
  leakage_scale: {value: 1, source: "cacti7"}
  area_scale: {value: 1, source: "cacti7"}
