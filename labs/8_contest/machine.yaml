# The rules of the contest, and the design that you start from.
clock_mhz: 1000
technology_nm: 45
dram: {device: ddr4_3200, channels: 1}
array: {size: 16x16, dataflow: ws, overlap_folds: false}
scratchpad: 32 KiB
