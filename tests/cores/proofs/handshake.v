// The CFU handshake, for any instructions and any behaviour of the CPU and the datapath.
module claims (
    input clock, reset, cmd_valid, rsp_ready,
    input [9:0] id,
    input [31:0] rs1, rs2,
    input [31:0] ram_first, ram_end,
    input wiping, wipe_ends, idle, verdict, queue_ready, put_ready, get_valid,
    input order_ready, is_moving, has_room, is_starved
);
  wire cmd_ready, rsp_valid, queues, puts, gets, orders, is_held, is_turning, awaits_payload;
  circuit port (.*);

  wire taken = cmd_valid && cmd_ready, answered = rsp_valid && rsp_ready;
  wire is_helped = !wiping && idle && queue_ready && put_ready && get_valid && order_ready
      && !is_moving && has_room && !is_turning;
  reg owed = 0;
  reg [2:0] helped_cycles = 0;
  always @(posedge clock) begin
    owed <= !reset && (taken || (owed && !answered));
    helped_cycles <= !reset && owed && is_helped && !answered
        ? helped_cycles + (helped_cycles != 7) : 0;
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
    assert (!orders || (answered && order_ready));
    // The CPU's payload never passes the mover's.
    assert (!(puts || gets) || !is_moving);
    // The port itself never holds up an answer for more than three cycles, unless it is asked to.
    assert (rsp_valid || !is_helped || helped_cycles < 3 || awaits_payload);
  end
endmodule
