title: "Design contest: the best energy-delay product within 3 mm²"
numbers:
  side: [24, 40, 48, 56]
runs:
  start_cnn: {experiment: cnn.yaml}
  start_transformer: {experiment: transformer.yaml}
  grown: {experiment: cnn.yaml, set: {array.size: "{{side}}x{{side}}"}}
  cnn:
    experiment: cnn.yaml
    design: design.yaml
    may_set: &keys [array.size, array.rows, array.cols, array.dataflow, array.overlap_folds, array.drain, vector.lanes,
                    scratchpad, scratchpad.input, scratchpad.weight, scratchpad.output, mapping.objective]
  transformer: {experiment: transformer.yaml, design: design.yaml, may_set: *keys}
questions:
  least_ms:
    ask: The least time for the transformer on 16x16 PEs, in ms, to 3 digits.
    unit: ms
    value: start_transformer.macs / start_transformer.pes / 1e6
    tolerance: 0.01
    hint: Each PE does at most one MAC a cycle, and there are 10^9 cycles a second.
  array_area:
    ask: The area of a {{side}}x{{side}} array without its scratchpads, in mm², within 5%.
    unit: [mm², mm2]
    value: grown.area_mm2.array
    tolerance: 0.05
    hint: Scale the area of the 16x16 array by the number of PEs.
  design:
    ask: In design.yaml, make the energy-delay product 19 times lower than at the start, within 3 mm².
    points: 8
    report: >
      Yours takes {{max(cnn.area_mm2.total, transformer.area_mm2.total)}} mm², and gains
      {{start_cnn.edp_js / cnn.edp_js}}x on the CNN and {{start_transformer.edp_js / transformer.edp_js}}x on the transformer:
      {{pow(start_cnn.edp_js / cnn.edp_js * start_transformer.edp_js / transformer.edp_js, 0.5)}}x in all.
    require:
      max(cnn.area_mm2.total, transformer.area_mm2.total) <= 3: That is over the budget of 3 mm².
    score: (pow(start_cnn.edp_js / cnn.edp_js * start_transformer.edp_js / transformer.edp_js, 0.5) - 1) / 18
    leaderboard: pow(cnn.edp_js * transformer.edp_js, 0.5) * 1e6
    hint: Ask `systolab explain` what bounds the slowest layers, and move area to that.
