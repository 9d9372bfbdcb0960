// A PE that holds one operand: a weight under WS, and an input under IS. The other operand passes
// from left to right, and the partial sum from top to bottom.
module stationary_pe #(
    parameter LEFT_WIDTH = 8,
    parameter TOP_WIDTH  = 8,
    parameter SUM_WIDTH  = 32,
    parameter OVERLAP    = 1
) (
    input logic clk,
    input logic reset,

    // Each value has its valid bit on top.
    input  logic [LEFT_WIDTH:0] left_in,
    input  logic                swap_in,   // with a fold's first word
    output logic [LEFT_WIDTH:0] left_out,
    output logic                swap_out,

    // The chain that takes the held operands down a column.
    input  logic               load_in,
    input  logic [TOP_WIDTH:0] chain_in,
    output logic               load_out,
    output logic [TOP_WIDTH:0] chain_out,

    input  logic [SUM_WIDTH:0] sum_in,
    output logic [SUM_WIDTH:0] sum_out
);
  // With overlap the chain is the shadow register, and the fold in progress has a copy.
  logic [TOP_WIDTH:0] held, operand;
  assign operand = OVERLAP != 0 && !swap_in ? held : chain_out;

  logic mac;
  logic signed [SUM_WIDTH-1:0] product;
  assign mac = left_in[LEFT_WIDTH] && operand[TOP_WIDTH];
  assign product = $signed(left_in[LEFT_WIDTH-1:0]) * $signed(operand[TOP_WIDTH-1:0]);

  always_ff @(posedge clk) begin
    if (reset) begin
      left_out <= '0;
      swap_out <= 1'b0;
      load_out <= 1'b0;
      chain_out <= '0;
      held <= '0;
      sum_out <= '0;
    end else begin
      left_out <= left_in;
      swap_out <= swap_in;
      load_out <= load_in;
      if (load_in) chain_out <= chain_in;
      held <= operand;
      sum_out <= mac ? {1'b1, sum_in[SUM_WIDTH-1:0] + product} : sum_in;
    end
  end
endmodule
