# A 128x128 int8 array at 1 GHz and 7 nm, with four stacks of HBM2: 1 TB/s and 32 GiB.
# It is no one product. It leaves out the host, links between chips, and the several arrays that
# such a chip has.
clock_mhz: 1000
technology_nm: 7
array: {size: 128x128, dataflow: ws}
vector: {lanes: 1024}
scratchpad: {input: 16 MiB, weight: 8 MiB, output: 8 MiB}
dram: {device: hbm2, channels: 32}
