// The PEs of an output-stationary array, and the drain of each column. Its inputs are already
// skewed.
module accumulating_grid #(
    parameter ROWS        = 4,
    parameter COLS        = 4,
    parameter LEFT_WIDTH  = 8,
    parameter TOP_WIDTH   = 8,
    parameter SUM_WIDTH   = 32,
    parameter SHIFT_DRAIN = 1
) (
    input  logic                           clk,
    input  logic                           reset,
    input  logic [ROWS*(LEFT_WIDTH+1)-1:0] left,
    input  logic [               ROWS-1:0] left_last,
    input  logic [ COLS*(TOP_WIDTH+1)-1:0] top,
    output logic [ COLS*(SUM_WIDTH+1)-1:0] bottom
);
  for (genvar c = 0; c < COLS; c++) begin : col
    logic start;  // the bottom PE has its result

    for (genvar r = 0; r < ROWS; r++) begin : row
      logic [LEFT_WIDTH:0] left_in, left_out;
      logic [TOP_WIDTH:0] top_in, top_out;
      logic [SUM_WIDTH:0] total;
      logic last_in, last_out;
      // What the drain passes to the row below.
      logic [SUM_WIDTH:0] drain_in, drain_out;
      logic moving_in, moving_out;

      if (c == 0) begin : left_edge
        assign left_in = left[r*(LEFT_WIDTH+1)+:LEFT_WIDTH+1];
        assign last_in = left_last[r];
      end else begin : from_left
        assign left_in = col[c-1].row[r].left_out;
        assign last_in = col[c-1].row[r].last_out;
      end

      if (r == 0) begin : top_edge
        assign top_in = top[c*(TOP_WIDTH+1)+:TOP_WIDTH+1];
        assign drain_in = '0;
        assign moving_in = 1'b0;
      end else begin : from_above
        assign top_in = row[r-1].top_out;
        assign drain_in = row[r-1].drain_out;
        assign moving_in = row[r-1].moving_out;
      end

      accumulating_pe #(LEFT_WIDTH, TOP_WIDTH, SUM_WIDTH) pe (.*);

      if (SHIFT_DRAIN != 0) begin : shift
        // A result waits in its shadow register until the bottom PE has one, and then all shift.
        logic [SUM_WIDTH:0] shadow;
        always_ff @(posedge clk) begin
          moving_out <= !reset && (moving_in || start);
          if (last_in) shadow <= total;
          else if (moving_in) shadow <= drain_in;
        end
        assign drain_out = moving_out ? shadow : '0;
      end else begin : bus
        // Only one PE of a column finishes in a cycle.
        assign drain_out = last_in ? total : drain_in;
        assign moving_out = 1'b0;
      end
    end

    logic [SUM_WIDTH:0] port;
    assign start = row[ROWS-1].last_in;
    always_ff @(posedge clk) port <= reset ? '0 : row[ROWS-1].drain_out;
    assign bottom[c*(SUM_WIDTH+1)+:SUM_WIDTH+1] = port;
  end
endmodule
