# Gemmini's default configuration: 16x16 int8 (Genc et al., DAC 2021).
# It leaves out the host CPU, its caches and the TLB. Gemmini has one 256 KiB scratchpad for inputs
# and weights, which is split evenly here. It is a generator, so the clock and node are assumptions.
clock_mhz: 1000
technology_nm: 22
array: {size: 16x16, dataflow: ws}
scratchpad: {input: 128 KiB, weight: 128 KiB, output: 64 KiB}
dram: {device: fixed, bytes_per_cycle: 16}  # its DMA's bus
