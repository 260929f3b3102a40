// The CFU handshake, for any instructions and any behaviour of the CPU and the datapath.
module claims (
    input clock, reset, cmd_valid, rsp_ready,
    input [9:0] id,
    input [31:0] rs1, rs2,
    input wiping, idle, verdict, queue_ready, put_ready, get_valid
);
  wire cmd_ready, rsp_valid, queues, puts, gets, is_held;
  circuit port (.*);

  wire taken = cmd_valid && cmd_ready, answered = rsp_valid && rsp_ready;
  wire is_helped = !wiping && idle && queue_ready && put_ready && get_valid;
  reg owed = 0;
  reg [1:0] helped_cycles = 0;
  always @(posedge clock) begin
    owed <= !reset && (taken || (owed && !answered));
    helped_cycles <= !reset && owed && is_helped && !answered
        ? helped_cycles + (helped_cycles != 3) : 0;
  end

  always @* begin
    // It makes the others inductive.
    assert (owed == is_held);
    // No answer without a command, and no second command before the answer.
    assert (!rsp_valid || owed);
    assert (!taken || !owed || answered);
    // VexRiscv repeats a command if ready is low while nothing is offered.
    assert (cmd_ready || (cmd_valid && owed));
    // Effects come only with an answer, and none is lost.
    assert (!queues || (answered && queue_ready));
    assert (!puts || (answered && put_ready));
    assert (!gets || (answered && get_valid));
    // The port itself never holds up an answer for more than two cycles.
    assert (rsp_valid || !is_helped || helped_cycles < 2);
  end
endmodule
