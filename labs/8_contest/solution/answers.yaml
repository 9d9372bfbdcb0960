least_ms: {{start_transformer.macs / 256 / 1e6}}
array_area: {{start_cnn.area_mm2.array * side * side / 256}}
