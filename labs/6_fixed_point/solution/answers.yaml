stored: {{round(weight * pow(2, frac))}}
largest: {{pow(2, bits - 1 - frac) - step}}
accuracy: {{100 * given.accuracy}}
wrapped_accuracy: {{100 * wrapped.accuracy}}
energy_ratio: {{wide.energy_pj.total / given.energy_pj.total}}
