# A 12x12 int16 array at 100 MHz that fits a small FPGA; it reports DSP slices and block RAMs.
# It leaves out LUTs, flip-flops and routing. Energy and area are those of the same design as a
# 32 nm chip, far below an FPGA's: use them to compare designs, or override them with your own.
clock_mhz: 100
technology_nm: 32
technology:
  fpga:  # the DSP48E1 and the 36 Kb block RAM of AMD's 7 series, without its parity bits
    dsp_bits_a: 25
    dsp_bits_b: 18
    block_ram_bytes: 4096
    block_ram_word_bytes: 8
array: {size: 12x12, dataflow: ws}
precision: {input: int16, weight: int16, accumulator: int32, output: int16}
scratchpad: {input: 96 KiB, weight: 96 KiB, output: 96 KiB}
dram: {device: fixed, bytes_per_cycle: 8, latency_cycles: 30}  # one 64-bit port
