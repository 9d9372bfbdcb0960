# 7 nm: published energies for arithmetic; the rest is scaled.
# docs/energy.md gives the sources in full. "Between" is a straight line on log scales.
multiply_pj:
  int4: {value: 0.0175, source: "int8 scaled by width squared"}
  int8: {value: 0.07, source: "jouppi2021"}
  int16: {value: 0.322, source: "geometric mean of int8 and int32"}
  int32: {value: 1.48, source: "jouppi2021"}
  fp16: {value: 0.34, source: "jouppi2021"}
  bf16: {value: 0.21, source: "jouppi2021"}
  fp32: {value: 1.31, source: "jouppi2021"}
add_pj:
  int4: {value: 0.0035, source: "int8 scaled by width"}
  int8: {value: 0.007, source: "jouppi2021"}
  int16: {value: 0.0145, source: "geometric mean of int8 and int32"}
  int32: {value: 0.03, source: "jouppi2021"}
  fp16: {value: 0.16, source: "jouppi2021"}
  bf16: {value: 0.11, source: "jouppi2021"}
  fp32: {value: 0.38, source: "jouppi2021"}
multiply_um2:
  int4: {value: 4.16, source: "45 nm x 0.059 (stillmaker2017)"}
  int8: {value: 16.6, source: "45 nm x 0.059 (stillmaker2017)"}
  int16: {value: 58.6, source: "45 nm x 0.059 (stillmaker2017)"}
  int32: {value: 206, source: "45 nm x 0.059 (stillmaker2017)"}
  fp16: {value: 96.8, source: "45 nm x 0.059 (stillmaker2017)"}
  bf16: {value: 59.8, source: "45 nm x 0.059 (stillmaker2017)"}
  fp32: {value: 454, source: "45 nm x 0.059 (stillmaker2017)"}
add_um2:
  int4: {value: 1.06, source: "45 nm x 0.059 (stillmaker2017)"}
  int8: {value: 2.12, source: "45 nm x 0.059 (stillmaker2017)"}
  int16: {value: 3.95, source: "45 nm x 0.059 (stillmaker2017)"}
  int32: {value: 8.08, source: "45 nm x 0.059 (stillmaker2017)"}
  fp16: {value: 80.2, source: "45 nm x 0.059 (stillmaker2017)"}
  bf16: {value: 55.2, source: "45 nm x 0.059 (stillmaker2017)"}
  fp32: {value: 247, source: "45 nm x 0.059 (stillmaker2017)"}
register_pj_per_bit: {value: 0.00313, source: "45 nm x 0.348 (jouppi2021's mean for arithmetic)"}
register_um2_per_bit: {value: 0.353, source: "45 nm x 0.059 (stillmaker2017)"}
mux_um2_per_bit: {value: 0.118, source: "45 nm x 0.059 (stillmaker2017)"}
wire_pj_per_bit_mm: {value: 0.0781, source: "keckler2011 at 10 nm"}
idle_pe_pj: {value: 0.00627, source: "45 nm x 0.348 (jouppi2021's mean for arithmetic)"}
logic_leakage_mw_per_mm2: {value: 11.7, source: "aladdin's register at 40 nm, assumed to hold at any node"}
dram_pj_per_bit: {value: 20, source: "horowitz2014"}
sram:
  table_nm: {value: 22, source: "cacti7"}
  energy_scale: {value: 0.602, source: "jouppi2021's 1 MB read at 7 nm over 45 nm, over CACTI's at 22 nm over 45 nm"}
  leakage_scale: {value: 1, source: "assumed: as at 22 nm"}
  area_scale: {value: 0.24, source: "assumed: as logic (stillmaker2017), though SRAM shrinks less"}
