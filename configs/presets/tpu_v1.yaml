# Google's first TPU: 256x256 int8 at 700 MHz (Jouppi et al., ISCA 2017).
# It leaves out the host and PCIe, and costs the 28 nm chip at 32 nm. On the chip, DRAM holds only
# weights; here it also holds the network's inputs and outputs, and skip connections.
clock_mhz: 700
technology_nm: 32
array: {size: 256x256, dataflow: ws}
scratchpad:
  input: 24 MiB    # the unified buffer
  weight: 256 KiB  # a FIFO of four tiles
  output: 4 MiB    # the accumulators
dram: {device: fixed, bytes_per_cycle: 48.6}  # 34 GB/s
