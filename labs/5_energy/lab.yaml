title: Where the energy goes
numbers:
  side: [14, 20, 28]
  channels: [32, 48, 64]
  filters: [64, 96, 128]
  k: [512, 768, 1024]
  batch: [8, 16, 32]
runs:
  base: {experiment: layers.yaml}
  os: {experiment: layers.yaml, set: {array.dataflow: os}}
  is: {experiment: layers.yaml, set: {array.dataflow: is}}
  batched: {experiment: layers.yaml, set: {batch: "{{batch}}"}}
  s2: {experiment: layers.yaml, set: {scratchpad: 2 KiB}}
  s16: {experiment: layers.yaml, set: {scratchpad: 16 KiB}}
  s128: {experiment: layers.yaml, set: {scratchpad: 128 KiB}}
  s1024: {experiment: layers.yaml, set: {scratchpad: 1 MiB}}
questions:
  conv_mac_nj:
    ask: The energy of conv's MACs, in nJ, to 3 digits.
    unit: nJ
    value: base.conv.energy_pj.mac / 1000
    tolerance: 0.01
    hint: Each MAC is an 8-bit multiplication and a 32-bit addition.
    mistakes: {base.conv.energy_pj.mac: That is in pJ.}
  fc_dram_nj:
    ask: The energy of fc's DRAM traffic, in nJ, to 4 digits.
    unit: nJ
    value: base.fc.energy_pj.dram / 1000
    tolerance: 0.003
    hint: Count the bytes of its weights, inputs and outputs. The cost is for a bit.
    mistakes: {base.fc.energy_pj.dram / 8000: A byte has 8 bits.}
  macs_per_byte:
    ask: How many MACs cost as much as one byte from DRAM, to 3 digits.
    unit: MACs
    value: base.fc.energy_pj.dram / (base.fc.dram.read_bytes + base.fc.dram.write_bytes) / (base.energy_pj.mac / base.macs)
    tolerance: 0.01
    hint: Divide the energy of a byte by that of a MAC.
  fc_batch_gain:
    ask: The energy of fc at batch 1, over its energy for each sample at batch {{batch}}, to 3 digits.
    unit: x
    value: base.fc.energy_pj.total * batch / batched.fc.energy_pj.total
    tolerance: 0.02
    hint: A run gives the energy of the whole batch.
  conv_dataflow:
    ask: The dataflow (ws, os or is) with which conv spends the least in the scratchpads.
    least: {ws: base.conv.energy_pj.sram, os: os.conv.energy_pj.sram, is: is.conv.energy_pj.sram}
    hint: Look at the column energy_pj.sram of sweep_layers.csv, in conv's rows.
  best_scratchpad_kib:
    ask: The size of the scratchpads, of 2, 16, 128 and 1024 KiB, with the least total energy.
    unit: [KiB, KB]
    least: {2: s2.energy_pj.total, 16: s16.energy_pj.total, 128: s128.energy_pj.total, 1024: s1024.energy_pj.total}
    hint: The last sweep prints it in the row `Best energy_pj.total`.
