# An 8x8 int8 array at 200 MHz, of the class that sits beside a microcontroller.
# It is no one product. It leaves out the CPU, and its "DRAM" stands for a 32-bit system bus, whose
# energy is still costed as DRAM's.
clock_mhz: 200
technology_nm: 22
array: {size: 8x8, dataflow: ws}
scratchpad: {input: 32 KiB, weight: 16 KiB, output: 16 KiB}
dram: {device: fixed, bytes_per_cycle: 4, latency_cycles: 8}
