// The least that passes the memory testbench: one MAC unit, which adds to the outputs in their RAM.
module adapter #(
    parameter ROWS = 4, COLS = 4, PORTS = 4, INPUT_WIDTH = 8, WEIGHT_WIDTH = 8, SUM_WIDTH = 32
) (
    input  logic                          clk, reset, start,
    input  logic [                  31:0] m, k, n,
    output logic                          done,
    output logic [          PORTS*32-1:0] input_address, weight_address, output_address,
    input  logic [ PORTS*INPUT_WIDTH-1:0] input_data,
    input  logic [PORTS*WEIGHT_WIDTH-1:0] weight_data,
    output logic [             PORTS-1:0] output_write,
    output logic [   PORTS*SUM_WIDTH-1:0] output_write_data,
    input  logic [   PORTS*SUM_WIDTH-1:0] output_read_data
);
  // Each MAC reads in an even step, and writes in an odd one.
  logic [31:0] step, place, depth, row;
  logic running;
  logic signed [SUM_WIDTH-1:0] product;
  assign {place, depth, row} = {step / 32'd2 / k, step / 32'd2 % k, step / 32'd2 / k / n};
  assign product = $signed(input_data[INPUT_WIDTH-1:0]) * $signed(weight_data[WEIGHT_WIDTH-1:0]);
  assign done = step == 2 * m * k * n;
  assign input_address = {PORTS{row * k + depth}};
  assign weight_address = {PORTS{depth * n + place % n}};
  assign output_address = {PORTS{place}};
  assign output_write = PORTS'(step[0]);
  assign output_write_data = {PORTS{output_read_data[SUM_WIDTH-1:0] + product}};

  always_ff @(posedge clk) begin
    running <= !reset && (running || start);
    step <= reset ? 0 : step + 32'(running && !done);
  end
endmodule
