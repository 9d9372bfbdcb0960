// A line of CYCLES registers; with none, a wire. This one is finished.
module delay #(parameter WIDTH = 8, CYCLES = 1) (
    input  logic             clk, reset,
    input  logic [WIDTH-1:0] in,
    output logic [WIDTH-1:0] out
);
  if (CYCLES == 0) begin : wired
    assign out = in;
  end else begin : clocked
    logic [CYCLES*WIDTH-1:0] line;
    always_ff @(posedge clk) line <= reset ? '0 : line << WIDTH | in;
    assign out = line[CYCLES*WIDTH-1-:WIDTH];
  end
endmodule
