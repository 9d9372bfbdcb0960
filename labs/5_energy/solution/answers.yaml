conv_mac_nj: {{side * side * 9 * channels * filters * 0.3 / 1000}}
fc_dram_nj: {{(k * 256 + k + 256) * 160 / 1000}}
macs_per_byte: 533
fc_batch_gain: {{base.fc.energy_pj.total * batch / batched.fc.energy_pj.total}}
conv_dataflow: {{best.conv_dataflow}}
best_scratchpad_kib: {{best.best_scratchpad_kib}}
