m: {{side * side}}
k: {{kernel * kernel * channels}}
macs: {{side * side * kernel * kernel * channels * filters}}
strided_expansion: {{kernel * kernel / 4}}
implicit_bytes: {{side * side * (channels + filters) + kernel * kernel * channels * filters}}
extra_bytes: {{2 * side * side * kernel * kernel * channels}}
energy_ratio: {{explicit.energy_pj.total / implicit.energy_pj.total}}
