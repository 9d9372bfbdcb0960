fc_efficiency: {{100 * k * n / (ceil(k / 32) * ceil(n / 32) * 1024)}}
fc_utilization: {{100 * k * n / (ceil(k / 32) * ceil(n / 32) * 1024) / 95}}
batched_utilization: {{100 * k * n / (ceil(k / 32) * ceil(n / 32) * 1024) * batch / (94 + batch)}}
depthwise_pes: 9
packed_cycles: {{ceil(channels / 3) * (94 + 196)}}
speed_up: {{small.cycles / large.cycles}}
best_shape: {{best.best_shape}}
