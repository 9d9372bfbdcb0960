title: Build the array in Verilog
numbers:
  rows: [3, 4, 5]
  cols: [2, 3, 4, 6]
  k: {from: 5, to: 12}
runs:
  fold: {experiment: array.yaml}
questions:
  fold_cycles:
    ask: The cycles of one fold with K = {{k}}.
    unit: cycles
    value: fold.cycles
    hint: The last of the K words still has to reach the bottom right PE.
  skew_registers:
    ask: The registers that delay the inputs and the weights at the two edges, counting one for each value.
    value: (rows * (rows - 1) + cols * (cols - 1)) / 2
    hint: Row r has r of them, counting from 0, and column c has c.
  values:
    ask: Your array gives the right values, in the right order.
    points: 5
    verilog: [adapter.sv, pe.sv, delay.sv]
    experiment: array.yaml
    hint: Run the testbench yourself, and look the case up in cases.txt.
  cycles:
    ask: It gives them in the right cycles, and raises fold_done.
    points: 3
    verilog: [adapter.sv, pe.sv, delay.sv]
    experiment: array.yaml
    check: cycles
    hint: Get the values right first. Then, a result is out after the very edge that takes its last operands in.
