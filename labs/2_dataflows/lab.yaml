title: "Weight, output and input stationary: count the cycles, then watch them"
numbers:
  rows: [4, 6, 8]
  cols: [3, 5, 7]
  m: [11, 13, 17, 19, 23, 29]
  k: [10, 14, 22, 26, 34]
  n: [8, 11, 13, 16, 19]
runs:
  ws: {experiment: gemm.yaml, set: {array.dataflow: ws}}
  os: {experiment: gemm.yaml, set: {array.dataflow: os}}
  is: {experiment: gemm.yaml, set: {array.dataflow: is}}
  overlapped: {experiment: gemm.yaml, set: {array.overlap_folds: true}}
questions:
  ws_cycles:
    ask: The cycles under ws.
    unit: cycles
    value: ws.cycles
    hint: Count the folds over K and N, rounding each up, and multiply by the length of one.
    mistakes:
      ws.folds * (rows + cols + m - 2): Each fold starts by loading its weights.
      ws.cycles / ws.folds: That is one fold.
  os_cycles:
    ask: The cycles under os.
    unit: cycles
    value: os.cycles
    hint: M lies along the rows and N along the columns, and K streams through.
    mistakes: {os.cycles + os.folds * rows: Nothing is loaded beforehand under os.}
  is_cycles:
    ask: The cycles under is.
    unit: cycles
    value: is.cycles
    hint: It is ws with M and N exchanged.
  ws_utilization:
    ask: The utilization under ws, in percent, to 3 digits.
    unit: "%"
    value: 100 * ws.utilization
    tolerance: 0.01
    hint: Divide the MACs by what all of the PEs could do in those cycles.
  os_weight_reads:
    ask: The weights that enter the array under os.
    value: os.sram.weight_reads
    hint: Every weight streams through once for each fold along M.
  ws_output_writes:
    ask: The sums that leave the array under ws.
    value: ws.sram.output_writes
    hint: A fold adds up only as many products as the array has rows.
    mistakes: {m * n: "Each output leaves once for every fold along K, as a partial sum."}
  fewest_accesses:
    ask: The dataflow (ws, os or is) with the least sum of input reads, weight reads and output writes.
    least:
      ws: ws.sram.input_reads + ws.sram.weight_reads + ws.sram.output_writes
      os: os.sram.input_reads + os.sram.weight_reads + os.sram.output_writes
      is: is.sram.input_reads + is.sram.weight_reads + is.sram.output_writes
    hint: The sweep's sweep.csv has the three counts, in the columns that start with `sram.`.
  overlapped_cycles:
    ask: The cycles under ws with overlapping folds.
    unit: cycles
    value: overlapped.cycles
    hint: Each fold but the last adds only the time for which it streams.
