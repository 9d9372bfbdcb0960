// Connect your accelerator to these ports. When `start` is high, multiply inputs (m x k) by weights
// (k x n), write the outputs (m x n), and then raise `done`. Each matrix is row by row from address 0
// of its own RAM, in two's complement, and the outputs start as zeros.
//
// Each RAM has PORTS ports; port i is [i*WIDTH +: WIDTH] of each signal. Use as few as you like.
// Data comes in the cycle after its address.
module adapter #(
    parameter ROWS = 4, COLS = 4, PORTS = 4, INPUT_WIDTH = 8, WEIGHT_WIDTH = 8, SUM_WIDTH = 32
) (
    input  logic                          clk,
    input  logic                          reset,  // synchronous, active high, before each case
    input  logic                          start,  // for one cycle
    input  logic [                  31:0] m, k, n,
    output logic                          done,
    output logic [          PORTS*32-1:0] input_address,
    input  logic [ PORTS*INPUT_WIDTH-1:0] input_data,
    output logic [          PORTS*32-1:0] weight_address,
    input  logic [PORTS*WEIGHT_WIDTH-1:0] weight_data,
    output logic [          PORTS*32-1:0] output_address,
    output logic [             PORTS-1:0] output_write,
    output logic [   PORTS*SUM_WIDTH-1:0] output_write_data,
    input  logic [   PORTS*SUM_WIDTH-1:0] output_read_data  // for adding to partial sums
);
  // Put your accelerator in place of this line.
  assign {done, input_address, weight_address, output_address, output_write, output_write_data} = '0;
endmodule
