// A PE of an output-stationary array. Both operands pass through, and the sum stays.
module accumulating_pe #(
    parameter LEFT_WIDTH = 8,
    parameter TOP_WIDTH  = 8,
    parameter SUM_WIDTH  = 32
) (
    input logic clk,
    input logic reset,

    // Each value has its valid bit on top.
    input  logic [LEFT_WIDTH:0] left_in,
    input  logic                last_in,   // with a fold's last word
    input  logic [ TOP_WIDTH:0] top_in,
    output logic [LEFT_WIDTH:0] left_out,
    output logic                last_out,
    output logic [ TOP_WIDTH:0] top_out,

    output logic [SUM_WIDTH:0] total  // with this cycle's product: the result, if last_in
);
  logic [SUM_WIDTH:0] sum;
  logic signed [SUM_WIDTH-1:0] product;
  assign product = $signed(left_in[LEFT_WIDTH-1:0]) * $signed(top_in[TOP_WIDTH-1:0]);
  assign total = left_in[LEFT_WIDTH] && top_in[TOP_WIDTH] ? {1'b1, sum[SUM_WIDTH-1:0] + product} : sum;

  always_ff @(posedge clk) begin
    if (reset) begin
      left_out <= '0;
      last_out <= 1'b0;
      top_out <= '0;
      sum <= '0;
    end else begin
      left_out <= left_in;
      last_out <= last_in;
      top_out <= top_in;
      sum <= last_in ? '0 : total;
    end
  end
endmodule
