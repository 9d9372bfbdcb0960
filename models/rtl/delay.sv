// A chain of CYCLES registers; with none, a wire.
module delay #(
    parameter WIDTH  = 8,
    parameter CYCLES = 1
) (
    input  logic             clk,
    input  logic             reset,
    input  logic [WIDTH-1:0] in,
    output logic [WIDTH-1:0] out
);
  for (genvar i = 0; i <= CYCLES; i++) begin : stage
    logic [WIDTH-1:0] value;
    if (i == 0) begin : first
      assign value = in;
    end else begin : later
      always_ff @(posedge clk) value <= reset ? '0 : stage[i-1].value;
    end
  end
  assign out = stage[CYCLES].value;
endmodule
