# 16 nm: logic between 45 and 7 nm, and SRAM scaled from 22 nm.
# docs/energy.md gives the sources in full. "Between" is a straight line on log scales.
multiply_pj:
  int4: {value: 0.0279, source: "between 45 and 7 nm"}
  int8: {value: 0.112, source: "between 45 and 7 nm"}
  int16: {value: 0.479, source: "between 45 and 7 nm"}
  int32: {value: 2.06, source: "between 45 and 7 nm"}
  fp16: {value: 0.573, source: "between 45 and 7 nm"}
  bf16: {value: 0.354, source: "between 45 and 7 nm"}
  fp32: {value: 2.08, source: "between 45 and 7 nm"}
add_pj:
  int4: {value: 0.00668, source: "between 45 and 7 nm"}
  int8: {value: 0.0134, source: "between 45 and 7 nm"}
  int16: {value: 0.0251, source: "between 45 and 7 nm"}
  int32: {value: 0.0512, source: "between 45 and 7 nm"}
  fp16: {value: 0.24, source: "between 45 and 7 nm"}
  bf16: {value: 0.165, source: "between 45 and 7 nm"}
  fp32: {value: 0.557, source: "between 45 and 7 nm"}
multiply_um2:
  int4: {value: 13.4, source: "45 nm x 0.19 (stillmaker2017)"}
  int8: {value: 53.6, source: "45 nm x 0.19 (stillmaker2017)"}
  int16: {value: 189, source: "45 nm x 0.19 (stillmaker2017)"}
  int32: {value: 664, source: "45 nm x 0.19 (stillmaker2017)"}
  fp16: {value: 312, source: "45 nm x 0.19 (stillmaker2017)"}
  bf16: {value: 192, source: "45 nm x 0.19 (stillmaker2017)"}
  fp32: {value: 1460, source: "45 nm x 0.19 (stillmaker2017)"}
add_um2:
  int4: {value: 3.42, source: "45 nm x 0.19 (stillmaker2017)"}
  int8: {value: 6.84, source: "45 nm x 0.19 (stillmaker2017)"}
  int16: {value: 12.7, source: "45 nm x 0.19 (stillmaker2017)"}
  int32: {value: 26, source: "45 nm x 0.19 (stillmaker2017)"}
  fp16: {value: 258, source: "45 nm x 0.19 (stillmaker2017)"}
  bf16: {value: 178, source: "45 nm x 0.19 (stillmaker2017)"}
  fp32: {value: 795, source: "45 nm x 0.19 (stillmaker2017)"}
register_pj_per_bit: {value: 0.00501, source: "between 45 and 7 nm"}
register_um2_per_bit: {value: 1.14, source: "45 nm x 0.19 (stillmaker2017)"}
mux_um2_per_bit: {value: 0.379, source: "45 nm x 0.19 (stillmaker2017)"}
wire_pj_per_bit_mm: {value: 0.0949, source: "between 45 and 7 nm"}
idle_pe_pj: {value: 0.01, source: "between 45 and 7 nm"}
logic_leakage_mw_per_mm2: {value: 11.7, source: "aladdin's register at 40 nm, assumed to hold at any node"}
dram_pj_per_bit: {value: 20, source: "horowitz2014"}
sram:
  table_nm: {value: 22, source: "cacti7"}
  energy_scale: {value: 0.869, source: "between 22 and 7 nm"}
  leakage_scale: {value: 1, source: "assumed: as at 22 nm"}
  area_scale: {value: 0.772, source: "assumed: as logic (stillmaker2017), though SRAM shrinks less"}
