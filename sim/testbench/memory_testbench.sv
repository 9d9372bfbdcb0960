// Gives an accelerator its operands in RAMs, and checks the product.
// `systolab testbench` writes this file.
module testbench;
  `include "parameters.svh"

  // For each case: m, k, n, the cycle limit, the inputs and the weights; and the outputs.
  logic [31:0] stimulus[0:STIMULUS_WORDS-1];
  logic [31:0] expected[0:EXPECTED_WORDS-1];
  logic [SUM_WIDTH-1:0] outputs[0:EXPECTED_WORDS-1];

  logic clk = 0, reset = 1, start = 0;
  logic [31:0] m = 0, k = 0, n = 0;
  wire done;
  wire [PORTS*32-1:0] input_address, weight_address, output_address;
  wire [PORTS-1:0] output_write;
  wire [PORTS*SUM_WIDTH-1:0] output_write_data;
  logic [PORTS*INPUT_WIDTH-1:0] input_data;
  logic [PORTS*WEIGHT_WIDTH-1:0] weight_data;
  logic [PORTS*SUM_WIDTH-1:0] output_read_data;

  adapter #(ROWS, COLS, PORTS, INPUT_WIDTH, WEIGHT_WIDTH, SUM_WIDTH) dut (.*);

  int number = 0, cycle, limit, total_cycles = 0;
  int inputs_at = 0, weights_at = 0, outputs_at = 0;  // of this case

  // A read past the end of a matrix gives zero.
  function automatic logic [31:0] operand(int first, logic [31:0] size, logic [31:0] address);
    return address < size ? stimulus[first+address] : '0;
  endfunction

  for (genvar p = 0; p < PORTS; p++) begin : port
    wire [31:0] address = output_address[p*32+:32];
    always @(posedge clk) begin
      input_data[p*INPUT_WIDTH+:INPUT_WIDTH] <= INPUT_WIDTH'(operand(inputs_at, m * k, input_address[p*32+:32]));
      weight_data[p*WEIGHT_WIDTH+:WEIGHT_WIDTH] <= WEIGHT_WIDTH'(operand(weights_at, k * n, weight_address[p*32+:32]));
      output_read_data[p*SUM_WIDTH+:SUM_WIDTH] <= address < m * n ? outputs[outputs_at+address] : '0;
      if (!reset && output_write[p]) begin
        if (address >= m * n)
          $fatal(1, "FAIL: cycle %0d writes address %0d, past the %0d x %0d outputs (case %0d in cases.txt)",
                 cycle, address, m, n, number);
        outputs[outputs_at+address] <= output_write_data[p*SUM_WIDTH+:SUM_WIDTH];
      end
    end
  end

  task automatic tick;
    #1 clk = 1;
    #1 clk = 0;
    #1;
  endtask

  initial begin
    $readmemh("stimulus.hex", stimulus);
    $readmemh("expected.hex", expected);
        if ((stimulus[0] != 0 && expected[0] != 0) !== 1'b1)
      $fatal(1, "FAIL: cannot read stimulus.hex and expected.hex; run this in their folder");
    for (int i = 0; i < EXPECTED_WORDS; i++) outputs[i] = '0;
    for (int at = 0; at < STIMULUS_WORDS; at = weights_at + k * n) begin
      number++;
      outputs_at += m * n;
      {m, k, n, limit} = {stimulus[at], stimulus[at+1], stimulus[at+2], stimulus[at+3]};
      inputs_at = at + 4;
      weights_at = inputs_at + m * k;
      reset = 1;
      repeat (ROWS + COLS + 2) tick;
      reset = 0;
      for (cycle = 0; cycle == 0 || done !== 1'b1; cycle++) begin
        if (cycle == limit) $fatal(1, "FAIL: no done within %0d cycles (case %0d in cases.txt)", limit, number);
        start = cycle == 0;
        tick;
      end
      start = 0;
      tick;  // a write may come with done
      total_cycles += cycle;
      for (int i = 0; i < m * n; i++) begin
        if (outputs[outputs_at+i] !== SUM_WIDTH'(expected[outputs_at+i]))
          $fatal(1, "FAIL: output[%0d][%0d] is %0d, expected %0d (case %0d in cases.txt)", i / n, i % n,
                 $signed(outputs[outputs_at+i]), $signed(expected[outputs_at+i]), number);
      end
    end
    $display("PASS: %0d cases in %0d cycles", number, total_cycles);
    $finish;
  end
endmodule
