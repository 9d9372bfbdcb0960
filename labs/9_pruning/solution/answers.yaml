unstructured_cycles: {{k / 8 * n / 8 * (22 + m)}}
bitmap_bytes: {{round(k * n * density) + k * n / 8}}
patterned_cycles: {{k / 16 * n / 8 * (22 + m)}}
patterned_bytes: {{k * n / 2 * 10 / 8}}
loose_accuracy: {{100 * loose.accuracy}}
patterned_accuracy: {{100 * patterned.accuracy}}
