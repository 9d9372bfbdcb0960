ws_cycles: {{ceil(k / rows) * ceil(n / cols) * (2 * rows + cols + m - 2)}}
os_cycles: {{ceil(m / rows) * ceil(n / cols) * (rows + cols + k - 2)}}
is_cycles: {{ceil(k / rows) * ceil(m / cols) * (2 * rows + cols + n - 2)}}
ws_utilization: {{100 * m * k * n / (ws.cycles * rows * cols)}}
os_weight_reads: {{k * n * ceil(m / rows)}}
ws_output_writes: {{m * n * ceil(k / rows)}}
fewest_accesses: {{best.fewest_accesses}}
overlapped_cycles: {{(ceil(k / rows) * ceil(n / cols) - 1) * m + 2 * rows + cols + m - 2}}
