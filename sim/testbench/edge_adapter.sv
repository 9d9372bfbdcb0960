// Connect your array to these ports. Lane i of a word is [i*WIDTH +: WIDTH], in two's complement.
// Words come as a scratchpad gives them, without skew. Outputs are read after each rising edge.
module adapter #(
    parameter ROWS = 4, COLS = 4, LEFT_WIDTH = 8, TOP_WIDTH = 8, SUM_WIDTH = 32,
    parameter OUTPUT_STATIONARY = 0, OVERLAP = 0, SHIFT_DRAIN = 0
) (
    input  logic                       clk,
    input  logic                       reset,         // synchronous, active high
    input  logic [ROWS*LEFT_WIDTH-1:0] left_data,     // delay row r by r cycles
    input  logic [           ROWS-1:0] left_valid,
    input  logic                       left_first,    // a fold's first word
    input  logic                       left_last,     // and its last
    input  logic [ COLS*TOP_WIDTH-1:0] top_data,      // under OS, delay column c by c cycles
    input  logic [           COLS-1:0] top_valid,
    input  logic                       top_load,      // WS and IS: ROWS words, bottom row first
    input  logic                       top_last,      // the last of those
    output logic [ COLS*SUM_WIDTH-1:0] bottom_data,   // each column's sums, as they leave it
    output logic [           COLS-1:0] bottom_valid,
    output logic                       fold_done      // in a fold's last cycle; for --check cycles
);
  // Put your array in place of these three lines.
  assign bottom_data = '0;
  assign bottom_valid = '0;
  assign fold_done = 1'b0;
endmodule
