# 22 nm: logic between 45 and 7 nm, and CACTI for SRAM.
# docs/energy.md gives the sources in full. "Between" is a straight line on log scales.
multiply_pj:
  int4: {value: 0.0334, source: "between 45 and 7 nm"}
  int8: {value: 0.134, source: "between 45 and 7 nm"}
  int16: {value: 0.558, source: "between 45 and 7 nm"}
  int32: {value: 2.33, source: "between 45 and 7 nm"}
  fp16: {value: 0.7, source: "between 45 and 7 nm"}
  bf16: {value: 0.433, source: "between 45 and 7 nm"}
  fp32: {value: 2.48, source: "between 45 and 7 nm"}
add_pj:
  int4: {value: 0.00857, source: "between 45 and 7 nm"}
  int8: {value: 0.0171, source: "between 45 and 7 nm"}
  int16: {value: 0.0311, source: "between 45 and 7 nm"}
  int32: {value: 0.0629, source: "between 45 and 7 nm"}
  fp16: {value: 0.281, source: "between 45 and 7 nm"}
  bf16: {value: 0.193, source: "between 45 and 7 nm"}
  fp32: {value: 0.646, source: "between 45 and 7 nm"}
multiply_um2:
  int4: {value: 17.4, source: "45 nm x 0.246 (stillmaker2017)"}
  int8: {value: 69.4, source: "45 nm x 0.246 (stillmaker2017)"}
  int16: {value: 244, source: "45 nm x 0.246 (stillmaker2017)"}
  int32: {value: 860, source: "45 nm x 0.246 (stillmaker2017)"}
  fp16: {value: 404, source: "45 nm x 0.246 (stillmaker2017)"}
  bf16: {value: 249, source: "45 nm x 0.246 (stillmaker2017)"}
  fp32: {value: 1900, source: "45 nm x 0.246 (stillmaker2017)"}
add_um2:
  int4: {value: 4.43, source: "45 nm x 0.246 (stillmaker2017)"}
  int8: {value: 8.86, source: "45 nm x 0.246 (stillmaker2017)"}
  int16: {value: 16.5, source: "45 nm x 0.246 (stillmaker2017)"}
  int32: {value: 33.7, source: "45 nm x 0.246 (stillmaker2017)"}
  fp16: {value: 335, source: "45 nm x 0.246 (stillmaker2017)"}
  bf16: {value: 230, source: "45 nm x 0.246 (stillmaker2017)"}
  fp32: {value: 1030, source: "45 nm x 0.246 (stillmaker2017)"}
register_pj_per_bit: {value: 0.006, source: "between 45 and 7 nm"}
register_um2_per_bit: {value: 1.47, source: "45 nm x 0.246 (stillmaker2017)"}
mux_um2_per_bit: {value: 0.491, source: "45 nm x 0.246 (stillmaker2017)"}
wire_pj_per_bit_mm: {value: 0.102, source: "between 45 and 7 nm"}
idle_pe_pj: {value: 0.012, source: "between 45 and 7 nm"}
logic_leakage_mw_per_mm2: {value: 11.7, source: "aladdin's register at 40 nm, assumed to hold at any node"}
dram_pj_per_bit: {value: 20, source: "horowitz2014"}
sram:
  table_nm: {value: 22, source: "cacti7"}
  energy_scale: {value: 1, source: "cacti7"}
  leakage_scale: {value: 1, source: "cacti7"}
  area_scale: {value: 1, source: "cacti7"}
