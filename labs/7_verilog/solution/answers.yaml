fold_cycles: {{rows + cols + k - 2}}
skew_registers: {{rows * (rows - 1) / 2 + cols * (cols - 1) / 2}}
