// The array. The testbench looks for a module of this name.
module adapter #(
    parameter ROWS = 4, COLS = 4, LEFT_WIDTH = 8, TOP_WIDTH = 8, SUM_WIDTH = 32,
    parameter OUTPUT_STATIONARY = 1, OVERLAP = 0, SHIFT_DRAIN = 0  // fixed in this lab
) (
    input  logic                       clk, reset,
    input  logic [ROWS*LEFT_WIDTH-1:0] left_data,   // row r's input is [r*LEFT_WIDTH +: LEFT_WIDTH]
    input  logic [           ROWS-1:0] left_valid,
    input  logic                       left_first,  // with a fold's first word
    input  logic                       left_last,   // with its last
    input  logic [ COLS*TOP_WIDTH-1:0] top_data,    // column c's weight
    input  logic [           COLS-1:0] top_valid,
    input  logic                       top_load, top_last,  // not used in this lab
    output logic [ COLS*SUM_WIDTH-1:0] bottom_data,
    output logic [           COLS-1:0] bottom_valid,
    output logic                       fold_done
);
  // PE (r, c) takes a[r][c] and b[r][c]. bus[r][c] has the result of any PE above it.
  wire [LEFT_WIDTH-1:0] a[ROWS][COLS+1];
  wire [TOP_WIDTH-1:0] b[ROWS+1][COLS];
  wire a_valid[ROWS][COLS+1], last[ROWS][COLS+1], b_valid[ROWS+1][COLS];
  wire [SUM_WIDTH:0] bus[ROWS+1][COLS];

  for (genvar r = 0; r < ROWS; r++) begin : left_edge
    delay #(LEFT_WIDTH + 2, r) skew (
        clk, reset, {left_data[r*LEFT_WIDTH+:LEFT_WIDTH], left_valid[r], left_last},
        {a[r][0], a_valid[r][0], last[r][0]});
  end

  for (genvar c = 0; c < COLS; c++) begin : column
    delay #(TOP_WIDTH + 1, c) skew (
        clk, reset, {top_data[c*TOP_WIDTH+:TOP_WIDTH], top_valid[c]}, {b[0][c], b_valid[0][c]});
    assign bus[0][c] = '0;
    for (genvar r = 0; r < ROWS; r++) begin : row
      wire [SUM_WIDTH-1:0] result;
      wire result_valid;
      pe #(LEFT_WIDTH, TOP_WIDTH, SUM_WIDTH) unit (
          clk, reset, a[r][c], a_valid[r][c], last[r][c], b[r][c], b_valid[r][c],
          a[r][c+1], a_valid[r][c+1], last[r][c+1], b[r+1][c], b_valid[r+1][c], result, result_valid);
      assign bus[r+1][c] = result_valid ? {1'b1, result} : bus[r][c];
    end
    assign {bottom_valid[c], bottom_data[c*SUM_WIDTH+:SUM_WIDTH]} = bus[ROWS][c];
  end

  assign fold_done = last[ROWS-1][COLS];
endmodule
