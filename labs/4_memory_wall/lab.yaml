title: "The memory wall: tiling, double buffering and the roofline"
numbers:
  m: [96, 104, 112, 120, 128]
  bandwidth: [16, 18, 20]
  half: m / 2
runs:
  mapper: {experiment: gemm.yaml}
  single: {experiment: gemm.yaml, set: {mapping.commands: single.txt}}
  mine: {experiment: gemm.yaml, commands: schedule.txt}
  slow: {experiment: gemm.yaml, set: {dram.bytes_per_cycle: 4}}
questions:
  least_bytes:
    ask: The least DRAM traffic in bytes, read and written.
    unit: [bytes, B]
    value: single.dram.read_bytes + single.dram.write_bytes
    hint: Each input, weight and output crosses once, at one byte.
    mistakes: {single.dram.read_bytes + 4 * single.dram.write_bytes: "Sums take four bytes on chip, but outputs leave at one."}
  ridge:
    ask: The intensity, in MACs a byte, at which the roofline turns flat, to 3 digits.
    unit: [MACs/byte, MACs/B]
    value: single.pes / bandwidth
    tolerance: 0.01
    hint: It is where the DRAM brings just enough bytes to keep every PE busy.
  slow_bound:
    ask: With a DRAM of 4 bytes a cycle, the cycles that no schedule can go below.
    unit: cycles
    value: (single.dram.read_bytes + single.dram.write_bytes) / 4
    hint: Take the longer of the array's time and the DRAM's.
    mistakes: {single.macs / single.pes: "That is the array's bound, and the DRAM's is now the higher."}
  largest_tile:
    ask: The most rows of M in a tile with all of K and N, if inputs and sums are double-buffered.
    unit: rows
    value: min(mapper.sram.input.bytes / 64, mapper.sram.output.bytes / 128) / 2
    hint: A row takes K bytes of the input scratchpad, and 4 x N of the output scratchpad.
    mistakes: {64: Double buffering needs room for two tiles.}
  overlap:
    ask: Make schedule.txt as fast as the mapper's schedule.
    points: 4
    report: Yours takes {{mine.cycles}} cycles, the mapper's {{mapper.cycles}}, and single.txt {{single.cycles}}.
    score: (single.cycles - mine.cycles) / (single.cycles - mapper.cycles)
    hint: >
      Give neighbouring tiles different addresses, so that one loads while the other computes. Tiles of fewer than 16 rows
      waste cycles. Splitting K, with `add`, lets the array start sooner.
  beat_the_mapper:
    ask: Make it faster than the mapper's.
    points: 2
    require:
      mine.cycles < mapper.cycles: The array idles until the first tiles have loaded, and after the last Compute. Can those be smaller?
    leaderboard: mine.cycles / mapper.cycles
