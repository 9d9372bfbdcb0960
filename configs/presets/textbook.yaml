# The array of the textbooks and of SCALE-Sim: each layer takes exactly folds x fold length.
# It leaves out everything but the array: memory is instant and unbounded, and nothing overlaps.
array: {overlap_folds: false, drain: direct}
scratchpad: unbounded
dram: ideal
mapping: {keep_on_chip: false, overlap_layers: false, pack_groups: false}
