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
  // Steps 2 and 3 of the handout take the place of these three lines.
  assign bottom_data = '0;
  assign bottom_valid = '0;
  assign fold_done = 1'b0;
endmodule
