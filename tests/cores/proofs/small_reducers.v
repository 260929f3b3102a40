// Reduction modulo 3 and modulo every power of two, for every coefficient.
module claims (input clock, reset, input signed [15:0] value, input [4:0] width);
  wire signed [15:0] ternary, extended;
  wire [1:0] of_byte;
  circuit reducers (.*);

  wire signed [17:0] multiple = value - ternary, half = 18'sd1 << (width - 1);
  wire [15:0] dropped = (value - extended) << (16 - width);
  always @* begin
    assert (ternary >= -1 && ternary <= 1 && multiple % 18'sd3 == 0);
    assert (of_byte == value[7:0] % 8'd3);
    if (width >= 1 && width <= 16) assert (dropped == 0 && extended >= -half && extended < half);
  end
endmodule
