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
  logic signed [SUM_WIDTH-1:0] sum, product, total;
  logic mac;
  assign mac = a_valid_in && b_valid_in;
  assign product = a_in * b_in;
  assign total = mac ? sum + product : sum;

  always_ff @(posedge clk) begin
    {a_out, a_valid_out, last_out} <= reset ? '0 : {a_in, a_valid_in, last_in};
    {b_out, b_valid_out} <= reset ? '0 : {b_in, b_valid_in};
    sum <= reset || last_in ? '0 : total;
    result <= total;
    result_valid <= !reset && last_in && mac;
  end
endmodule
