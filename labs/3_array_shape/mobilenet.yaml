# MobileNet v1, with overlapping folds and packing. Memory takes no time.
base: textbook
array: {dataflow: ws, overlap_folds: true}
vector: {lanes: 32}
mapping: {pack_groups: true}
workload: {name: mobilenet_v1, params: {resolution: {{resolution}}}}
