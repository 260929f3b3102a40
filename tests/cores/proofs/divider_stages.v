// For every odd q, a step of the divider keeps the partial remainder congruent and from -q to
// q - 1, and the last stage centres it. A whole division is 31 such steps from 0 or -1.
module claims (input clock, digit, input [13:0] any_q, input signed [14:0] any_partial);
  reg [13:0] q;
  reg signed [14:0] partial_in;
  reg [1:0] age = 0;
  always @(posedge clock) begin
    if (age == 0) {q, partial_in} <= {any_q, any_partial};
    age <= age + (age != 3);
  end

  wire reset = 0;
  wire signed [14:0] stepped;
  wire signed [15:0] result;
  circuit stages (.*);

  wire signed [17:0] m = q, moved = stepped - 2 * partial_in - $signed({1'b0, digit});
  wire signed [17:0] shifted = result - partial_in;
  always @* if (age == 3 && q[0] && partial_in >= -m && partial_in < m) begin
    assert (stepped >= -m && stepped < m && (moved == m || moved == -m));
    assert (2 * result > -m && 2 * result < m && (shifted == 0 || shifted == m || shifted == -m));
  end
endmodule
