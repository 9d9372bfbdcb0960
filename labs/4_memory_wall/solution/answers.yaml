least_bytes: {{m * 64 + 64 * 32 + m * 32}}
ridge: {{256 / bandwidth}}
slow_bound: {{(m * 64 + 64 * 32 + m * 32) / 4}}
largest_tile: 32
