// The reference array, connected to the edge testbench.
module adapter #(
    parameter ROWS = 4, COLS = 4, LEFT_WIDTH = 8, TOP_WIDTH = 8, SUM_WIDTH = 32,
    parameter OUTPUT_STATIONARY = 0, OVERLAP = 0, SHIFT_DRAIN = 0
) (
    input  logic                       clk, reset, left_first, left_last, top_load, top_last,
    input  logic [ROWS*LEFT_WIDTH-1:0] left_data,
    input  logic [           ROWS-1:0] left_valid,
    input  logic [ COLS*TOP_WIDTH-1:0] top_data,
    input  logic [           COLS-1:0] top_valid,
    output logic [ COLS*SUM_WIDTH-1:0] bottom_data,
    output logic [           COLS-1:0] bottom_valid,
    output logic                       fold_done
);
  systolic_array #(ROWS, COLS, LEFT_WIDTH, TOP_WIDTH, SUM_WIDTH, OUTPUT_STATIONARY, OVERLAP, SHIFT_DRAIN) array (.*);
endmodule
