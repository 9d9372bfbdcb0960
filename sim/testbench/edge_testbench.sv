// Feeds an array at its edges, and checks what leaves it. `systolab testbench` writes this file.
module testbench;
  `include "parameters.svh"

  // An array that is only held to its values may take this much longer.
  localparam SLACK = CHECK_CYCLES != 0 ? 0 : 1000 + 4 * (ROWS + COLS);
  // A cycle has a word for each lane, with its valid bit in bit 32, and then one of control.
  localparam IN_WORDS = ROWS + COLS + 1, OUT_WORDS = COLS + 1;
  logic [35:0] stimulus[0:CYCLES*IN_WORDS-1];
  logic [35:0] expected[0:CYCLES*OUT_WORDS-1];

  logic clk = 0, reset = 1;
  logic [ROWS*LEFT_WIDTH-1:0] left_data = '0, next_left;
  logic [ROWS-1:0] left_valid = '0, next_left_valid;
  logic [COLS*TOP_WIDTH-1:0] top_data = '0, next_top;
  logic [COLS-1:0] top_valid = '0, next_top_valid;
  logic left_first = 0, left_last = 0, top_load = 0, top_last = 0;
  wire [COLS*SUM_WIDTH-1:0] bottom_data;
  wire [COLS-1:0] bottom_valid;
  wire fold_done;

  adapter #(ROWS, COLS, LEFT_WIDTH, TOP_WIDTH, SUM_WIDTH, OUTPUT_STATIONARY, OVERLAP, SHIFT_DRAIN) dut (.*);

  int due[0:COLS-1];  // the cycle of each column's next output in `expected`
  int outputs = 0, folds = 0;

  function automatic logic [35:0] input_word(int cycle, int index);
    return cycle < CYCLES ? stimulus[cycle*IN_WORDS+index] : '0;
  endfunction

  function automatic int case_at(int cycle);
    return int'(expected[(cycle < CYCLES ? cycle : CYCLES - 1)*OUT_WORDS+COLS] >> 4);
  endfunction

  function automatic int next_output(int col, int from);
    int cycle, found;
    found = CYCLES;
    for (cycle = from; cycle < found; cycle++) if (expected[cycle*OUT_WORDS+col][32]) found = cycle;
    return found;
  endfunction

  task automatic drive(int cycle);
    for (int r = 0; r < ROWS; r++) begin
      next_left[r*LEFT_WIDTH+:LEFT_WIDTH] = LEFT_WIDTH'(input_word(cycle, r));
      next_left_valid[r] = 1'(input_word(cycle, r) >> 32);
    end
    for (int c = 0; c < COLS; c++) begin
      next_top[c*TOP_WIDTH+:TOP_WIDTH] = TOP_WIDTH'(input_word(cycle, ROWS + c));
      next_top_valid[c] = 1'(input_word(cycle, ROWS + c) >> 32);
    end
    {left_data, left_valid, top_data, top_valid} = {next_left, next_left_valid, next_top, next_top_valid};
    {top_last, top_load, left_last, left_first} = 4'(input_word(cycle, ROWS + COLS));
  endtask

  task automatic check_column(int cycle, int c);
    logic signed [SUM_WIDTH-1:0] got, wanted;
    logic valid;
    valid = CHECK_CYCLES != 0 ? due[c] == cycle : bottom_valid[c] === 1'b1 && due[c] < CYCLES;
    if (bottom_valid[c] !== valid)
      $fatal(1, "FAIL: cycle %0d, port bottom_valid[%0d] is %b, expected %b (case %0d in cases.txt)",
             cycle, c, bottom_valid[c], valid, case_at(cycle));
    if (valid) begin
      got = bottom_data[c*SUM_WIDTH+:SUM_WIDTH];
      wanted = SUM_WIDTH'(expected[due[c]*OUT_WORDS+c]);
      if (got !== wanted)
        $fatal(1, "FAIL: cycle %0d, port bottom_data[%0d] is %0d, expected %0d (case %0d in cases.txt)",
               cycle, c, got, wanted, case_at(due[c]));
      outputs++;
      due[c] = next_output(c, due[c] + 1);
    end
  endtask

  initial begin
    $readmemh("stimulus.hex", stimulus);
    $readmemh("expected.hex", expected);
        if ((stimulus[IN_WORDS-1] != 0 && expected[CYCLES*OUT_WORDS-1] != 0) !== 1'b1)
      $fatal(1, "FAIL: cannot read stimulus.hex and expected.hex; run this in their folder");
    for (int c = 0; c < COLS; c++) due[c] = next_output(c, 0);
    repeat (2 * (ROWS + COLS + 2)) #1 clk = !clk;
    reset = 0;
    for (int cycle = 0; cycle < CYCLES + SLACK; cycle++) begin
      drive(cycle);
      #1 clk = 1;
      #1 clk = 0;
      for (int c = 0; c < COLS; c++) check_column(cycle, c);
      if (CHECK_CYCLES != 0 && fold_done !== expected[cycle*OUT_WORDS+COLS][0])
        $fatal(1, "FAIL: cycle %0d, port fold_done is %b, expected %b (case %0d in cases.txt)",
               cycle, fold_done, expected[cycle*OUT_WORDS+COLS][0], case_at(cycle));
      if (fold_done === 1'b1) folds++;
    end
    for (int c = 0; c < COLS; c++) begin
      if (due[c] < CYCLES)
        $fatal(1, "FAIL: port bottom_valid[%0d] never gave the output of cycle %0d (case %0d in cases.txt)",
               c, due[c], case_at(due[c]));
    end
    if (CHECK_CYCLES != 0) $display("PASS: %0d outputs of %0d folds in %0d cycles", outputs, folds, CYCLES);
    else $display("PASS: %0d outputs", outputs);
    $finish;
  end
endmodule
