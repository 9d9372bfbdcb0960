# 32 nm: logic between 45 and 7 nm, and CACTI for SRAM.
# docs/energy.md gives the sources in full. "Between" is a straight line on log scales.
multiply_pj:
  int4: {value: 0.0413, source: "between 45 and 7 nm"}
  int8: {value: 0.165, source: "between 45 and 7 nm"}
  int16: {value: 0.668, source: "between 45 and 7 nm"}
  int32: {value: 2.71, source: "between 45 and 7 nm"}
  fp16: {value: 0.887, source: "between 45 and 7 nm"}
  bf16: {value: 0.548, source: "between 45 and 7 nm"}
  fp32: {value: 3.06, source: "between 45 and 7 nm"}
add_pj:
  int4: {value: 0.0115, source: "between 45 and 7 nm"}
  int8: {value: 0.023, source: "between 45 and 7 nm"}
  int16: {value: 0.0398, source: "between 45 and 7 nm"}
  int32: {value: 0.0802, source: "between 45 and 7 nm"}
  fp16: {value: 0.338, source: "between 45 and 7 nm"}
  bf16: {value: 0.232, source: "between 45 and 7 nm"}
  fp32: {value: 0.768, source: "between 45 and 7 nm"}
multiply_um2:
  int4: {value: 32.4, source: "45 nm x 0.46 (stillmaker2017)"}
  int8: {value: 130, source: "45 nm x 0.46 (stillmaker2017)"}
  int16: {value: 457, source: "45 nm x 0.46 (stillmaker2017)"}
  int32: {value: 1610, source: "45 nm x 0.46 (stillmaker2017)"}
  fp16: {value: 754, source: "45 nm x 0.46 (stillmaker2017)"}
  bf16: {value: 466, source: "45 nm x 0.46 (stillmaker2017)"}
  fp32: {value: 3540, source: "45 nm x 0.46 (stillmaker2017)"}
add_um2:
  int4: {value: 8.28, source: "45 nm x 0.46 (stillmaker2017)"}
  int8: {value: 16.6, source: "45 nm x 0.46 (stillmaker2017)"}
  int16: {value: 30.8, source: "45 nm x 0.46 (stillmaker2017)"}
  int32: {value: 63, source: "45 nm x 0.46 (stillmaker2017)"}
  fp16: {value: 626, source: "45 nm x 0.46 (stillmaker2017)"}
  bf16: {value: 430, source: "45 nm x 0.46 (stillmaker2017)"}
  fp32: {value: 1920, source: "45 nm x 0.46 (stillmaker2017)"}
register_pj_per_bit: {value: 0.00742, source: "between 45 and 7 nm"}
register_um2_per_bit: {value: 2.75, source: "45 nm x 0.46 (stillmaker2017)"}
mux_um2_per_bit: {value: 0.917, source: "45 nm x 0.46 (stillmaker2017)"}
wire_pj_per_bit_mm: {value: 0.112, source: "between 45 and 7 nm"}
idle_pe_pj: {value: 0.0148, source: "between 45 and 7 nm"}
logic_leakage_mw_per_mm2: {value: 11.7, source: "aladdin's register at 40 nm, assumed to hold at any node"}
dram_pj_per_bit: {value: 20, source: "horowitz2014"}
sram:
  table_nm: {value: 32, source: "cacti7"}
  energy_scale: {value: 1, source: "cacti7"}
  leakage_scale: {value: 1, source: "cacti7"}
  area_scale: {value: 1, source: "cacti7"}
