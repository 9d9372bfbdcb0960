# A 32x32 weight-stationary int8 array at 1 GHz, with 768 KiB of scratchpad and one DDR4 channel.
# It is every key's default.
