// Keeps the Verilog array busy with folds of 1,024 changing words, for timing Verilator.
module driver #(
    parameter SIDE = 16
) (
    input  logic        clk,
    output logic [31:0] checksum
);
  logic reset = 1'b1;
  logic [9:0] word = '0;
  logic [SIDE*8-1:0] noise = 1;
  logic [SIDE*32-1:0] sums;
  logic [SIDE-1:0] valid;
  logic done;

  systolic_array #(SIDE, SIDE) array (
      .clk, .reset,
      .left_data(noise), .left_valid('1), .left_first(word == 10'(SIDE)), .left_last(word == 10'(SIDE - 1)),
      .top_data(~noise), .top_valid('1), .top_load(word < 10'(SIDE)), .top_last(word == 10'(SIDE - 1)),
      .bottom_data(sums), .bottom_valid(valid), .fold_done(done)
  );

  // Every output counts, so that none of the array can be optimised away.
  always_ff @(posedge clk) begin
    reset <= 1'b0;
    word <= word + 1;
    noise <= {noise[SIDE*8-2:0], noise[SIDE*8-1] ^ noise[6] ^ noise[1] ^ noise[0]};
    checksum <= checksum + 32'(^{sums, valid, done});
  end
endmodule
