// The PEs of a weight-stationary or input-stationary array. Its inputs are already skewed.
module stationary_grid #(
    parameter ROWS       = 4,
    parameter COLS       = 4,
    parameter LEFT_WIDTH = 8,
    parameter TOP_WIDTH  = 8,
    parameter SUM_WIDTH  = 32,
    parameter OVERLAP    = 1
) (
    input  logic                           clk,
    input  logic                           reset,
    input  logic [ROWS*(LEFT_WIDTH+1)-1:0] left,
    input  logic [               ROWS-1:0] left_first,
    input  logic [ COLS*(TOP_WIDTH+1)-1:0] top,
    input  logic [               COLS-1:0] top_load,
    input  logic [               COLS-1:0] top_last,
    output logic [ COLS*(SUM_WIDTH+1)-1:0] bottom
);
  for (genvar c = 0; c < COLS; c++) begin : col
    // A load spreads down the column a row a cycle, just behind the swap of the fold before. When
    // the last word has entered, every word is in its row, and the chain stops.
    logic stop;
    always_ff @(posedge clk) stop <= !reset && top_last[c];

    for (genvar r = 0; r < ROWS; r++) begin : row
      logic [LEFT_WIDTH:0] left_in, left_out;
      logic [TOP_WIDTH:0] chain_in, chain_out;
      logic [SUM_WIDTH:0] sum_in, sum_out;
      logic swap_in, swap_out, load_in, load_out;

      if (c == 0) begin : left_edge
        assign left_in = left[r*(LEFT_WIDTH+1)+:LEFT_WIDTH+1];
        assign swap_in = left_first[r];
      end else begin : from_left
        assign left_in = col[c-1].row[r].left_out;
        assign swap_in = col[c-1].row[r].swap_out;
      end

      if (r == 0) begin : top_edge
        assign load_in = top_load[c];
        assign chain_in = top[c*(TOP_WIDTH+1)+:TOP_WIDTH+1];
        assign sum_in = '0;
      end else begin : from_above
        assign load_in = row[r-1].load_out && !stop;
        assign chain_in = row[r-1].chain_out;
        assign sum_in = row[r-1].sum_out;
      end

      stationary_pe #(LEFT_WIDTH, TOP_WIDTH, SUM_WIDTH, OVERLAP) pe (.*);
    end

    assign bottom[c*(SUM_WIDTH+1)+:SUM_WIDTH+1] = row[ROWS-1].sum_out;
  end
endmodule
