// One processing element. a is an input and moves right; b is a weight and moves down.
module pe #(parameter LEFT_WIDTH = 8, TOP_WIDTH = 8, SUM_WIDTH = 32) (
    input  logic                         clk, reset,
    input  logic signed [LEFT_WIDTH-1:0] a_in,
    input  logic                         a_valid_in, last_in,
    input  logic signed [ TOP_WIDTH-1:0] b_in,
    input  logic                         b_valid_in,
    output logic signed [LEFT_WIDTH-1:0] a_out,
    output logic                         a_valid_out, last_out,
    output logic signed [ TOP_WIDTH-1:0] b_out,
    output logic                         b_valid_out,
    output logic signed [ SUM_WIDTH-1:0] result,
    output logic                         result_valid
);
  // Step 1 of the handout goes here.
endmodule
