// A systolic array with its skew registers. docs/verilog.md describes the ports and their timing.
// WS and IS are the same hardware, with the operands at opposite edges.
module systolic_array #(
    parameter ROWS              = 4,
    parameter COLS              = 4,
    parameter LEFT_WIDTH        = 8,
    parameter TOP_WIDTH         = 8,
    parameter SUM_WIDTH         = 32,
    parameter OUTPUT_STATIONARY = 0,
    parameter OVERLAP           = 1,
    parameter SHIFT_DRAIN       = 1
) (
    input  logic                       clk,
    input  logic                       reset,
    input  logic [ROWS*LEFT_WIDTH-1:0] left_data,
    input  logic [           ROWS-1:0] left_valid,
    input  logic                       left_first,
    input  logic                       left_last,
    input  logic [ COLS*TOP_WIDTH-1:0] top_data,
    input  logic [           COLS-1:0] top_valid,
    input  logic                       top_load,
    input  logic                       top_last,
    output logic [ COLS*SUM_WIDTH-1:0] bottom_data,
    output logic [           COLS-1:0] bottom_valid,
    output logic                       fold_done
);
  // From here on, each lane has its valid bit on top.
  localparam L = LEFT_WIDTH + 1, T = TOP_WIDTH + 1, S = SUM_WIDTH + 1;
  logic [ROWS*L-1:0] left;
  logic [COLS*T-1:0] top;
  logic [COLS*S-1:0] bottom;
  logic [ROWS-1:0] row_marker;
  logic [COLS-1:0] col_load, col_last;

  for (genvar r = 0; r < ROWS; r++) begin : row
    logic marker;
    assign marker = OUTPUT_STATIONARY != 0 ? left_last : left_first;
    delay #(L + 1, r) skew (
        .clk, .reset,
        .in ({marker, left_valid[r], left_data[r*LEFT_WIDTH+:LEFT_WIDTH]}),
        .out({row_marker[r], left[r*L+:L]})
    );
  end

  // Without overlap the array is empty during a preload, so every column loads at once.
  for (genvar c = 0; c < COLS; c++) begin : col
    delay #(T + 2, OUTPUT_STATIONARY != 0 || OVERLAP != 0 ? c : 0) skew (
        .clk, .reset,
        .in ({top_load, top_last, top_valid[c], top_data[c*TOP_WIDTH+:TOP_WIDTH]}),
        .out({col_load[c], col_last[c], top[c*T+:T]})
    );
    assign {bottom_valid[c], bottom_data[c*SUM_WIDTH+:SUM_WIDTH]} = bottom[c*S+:S];
  end

  if (OUTPUT_STATIONARY != 0) begin : os
    accumulating_grid #(ROWS, COLS, LEFT_WIDTH, TOP_WIDTH, SUM_WIDTH, SHIFT_DRAIN) grid (
        .clk, .reset, .left, .left_last(row_marker), .top, .bottom
    );
  end else begin : ws
    stationary_grid #(ROWS, COLS, LEFT_WIDTH, TOP_WIDTH, SUM_WIDTH, OVERLAP) grid (
        .clk, .reset, .left, .left_first(row_marker), .top, .top_load(col_load), .top_last(col_last), .bottom
    );
  end

  // A fold's last word passes the bottom row's skew, that row's PEs, and any shift down the column.
  localparam DRAIN = OUTPUT_STATIONARY != 0 && SHIFT_DRAIN != 0 ? ROWS : 0;
  delay #(1, ROWS - 1 + COLS + DRAIN) end_marker (.clk, .reset, .in(left_last), .out(fold_done));
endmodule
