# A systolic array of Eyeriss's size: 12x14 int16 at 200 MHz (Chen et al., JSSC 2017).
# It is not row stationary, and leaves out the PEs' register files, the on-chip network and the
# compression. The chip's one 108 KiB buffer is split evenly here.
clock_mhz: 200
technology_nm: 65
array: {size: 12x14, dataflow: ws, zero_gating: true}
precision: {input: int16, weight: int16, accumulator: int32, output: int16}
scratchpad: 36 KiB
dram: {device: fixed, bytes_per_cycle: 2.4}  # a 64-bit link at 60 MHz
