"""The command port: the way into and out of the engine for every instruction."""

from collections.abc import Container

from litex.soc.interconnect import stream
from migen import Case, Cat, Constant, If, Mux, Signal

from kemsoc.cores.base import Core, EngineSpec, Value, any_of
from kemsoc.cores.control import effects
from kemsoc.cores.control.command import Command, is_in_call, is_one_of, queued_layout
from kemsoc.cores.control.sequence import SequenceRules
from kemsoc.cores.control.transfers import Transfers
from kemsoc.cores.control.validator import Validator
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.streams.gearbox import DOUBLE_WORD_LAYOUT, WORD_LAYOUT
from kemsoc.cores.streams.mover import ORDER_LAYOUT
from kemsoc.isa import fields, limits, table
from kemsoc.isa.choices import Cause, Property, Unit
from kemsoc.isa.encoding import FUNCTION_ID_BITS, Flow

REQUEST_LAYOUT = [("function_id", FUNCTION_ID_BITS), ("rs1", 32), ("rs2", 32)]
RESPONSE_LAYOUT = [("result", 32)]
# After this many cycles, every flag that lags behind an instruction's effects has caught up.
_SETTLING_CYCLES = 4


class CommandPort(Core):
    """Checks each instruction, queues or executes it, and answers it exactly once and in order.

    request, response      the CFU handshake
    queue                  output stream: commands that passed their checks
    orders                 output stream: sends and receives that passed their checks
    payload_in             output stream: the words of `put`
    payload_out            input stream: the words for `get`
    ram_first, ram_end     inputs: the addresses that the mover may use; the end is excluded
    idle                   input: no command is queued or running
    is_moving              input: the mover has transfers queued or under way
    has_room               input: `queue` and `orders` will each take ROOM more without a stall
    input_room             input: the words that `payload_in` will take without a stall
    is_starved             input: a running command has used up `payload_in`, and wants more
    singular, unreduced    inputs: the status bits of those names

    The port takes up to one instruction a cycle, and answers in the next cycle unless the
    instruction has to wait. It waits only for work that is sure to end, so it cannot deadlock:

    - Payload crosses in the order of its commands, and no command waits for a later one. So a `put`
      or a `get` waits only for commands that have had their payload.
    - A command waits for a place in the queue only if no open transfer can hold the engine up.
      Otherwise it is refused.

    A call of the library owns the engine from its first instruction to its wipe. Meanwhile the port
    refuses the instructions of other code, and the error that this records makes the call fail.
    """

    def __init__(self, spec: EngineSpec, wiper: Wiper) -> None:
        self.request = stream.Endpoint(REQUEST_LAYOUT)
        self.response = response = stream.Endpoint(RESPONSE_LAYOUT)
        self.queue = stream.Endpoint(queued_layout(spec))
        self.orders = stream.Endpoint(ORDER_LAYOUT)
        self.payload_in = stream.Endpoint(DOUBLE_WORD_LAYOUT)
        self.payload_out = stream.Endpoint(WORD_LAYOUT)
        self.ram_first, self.ram_end = Signal(32), Signal(32)
        self.idle, self.is_moving, self.has_room = Signal(), Signal(), Signal()
        self.input_room, self.is_starved = Signal(max=spec.queue_depth + 1), Signal()
        self.singular, self.unreduced = Signal(), Signal()

        self._slot = slot = Command(spec, "slot")
        self._answered = answered = self.wire("answered", 1, response.valid & response.ready)
        held, function_id = self._hold_instruction()
        queued_rows = (row for row in slot.instructions if row.flow is Flow.QUEUED)
        queued = self._is_one_of("queued", [row.name for row in queued_rows])
        self.is_wait = is_wait = self._is_one_of("is_wait", limits.WAITS)

        # Effects happen as the answer leaves, and only if the instruction is not refused.
        self._accepted = accepted = Signal()
        self._wiped = wiper.start
        intrudes, takes_over = self._track_owner(held)
        self.comb += self._wiped.eq((answered & slot.is_("wipe") & ~intrudes) | takes_over)
        self.sequence = sequence = SequenceRules(slot, accepted, self._wiped)
        self.transfers = transfers = Transfers(wiper)
        self.validator = Validator(slot, sequence.n)
        sends = self.wire("sends", 1, slot.is_("put", "send"))
        receives = self.wire("receives", 1, slot.is_("get", "receive"))
        opens = self._move_payload()

        # `holds_up` lags, so a command at a full queue waits a few cycles before it is refused.
        is_jammed = self.register(
            "is_jammed",
            1,
            transfers.holds_up & ~self.queue.ready & self._has_waited(_SETTLING_CYCLES) & ~answered,
        )
        refusals = {
            Cause.UNKNOWN_INSTRUCTION: ~self._is_one_of("is_known", slot.selected),
            Cause.INTRUSION: intrudes,
            Cause.TRANSFER_OPEN: (queued & is_jammed)
            | (opens & transfers.is_full)
            | (slot.is_("sync") & transfers.is_open),
            Cause.NO_RING: sequence.lacks_ring,
            Cause.BAD_OPERAND: self.validator.bad_operand,
            Cause.NOTHING_TO_PUT: sends & ~transfers.putting,
            Cause.NOTHING_TO_GET: receives & ~transfers.getting,
            Cause.HASH_ORDER: sequence.breaks_hash,
            Cause.NO_ROOTS: sequence.lacks_roots,
            Cause.BAD_BUFFER: self._check_buffer() if spec.has(Unit.MOVER) else Constant(0, 1),
        }
        cause = Signal(max=max(refusals) + 1)
        self.comb += [If(fault, cause.eq(int(why))) for why, fault in reversed(refusals.items())]
        self.comb += accepted.eq(answered & (any_of(list(refusals.values())) == 0))

        is_quiet = self.idle & ~self.is_moving & ~self.queue.valid & ~self.orders.valid
        settled = self.register("settled", 1, is_quiet)
        is_done_waiting = self._wait(settled, wiper)
        waiting = [
            queued & ~self.queue.ready & ~is_jammed,
            (sends | receives) & transfers.is_turning,
            slot.is_("put") & transfers.putting & (self.is_moving | ~self.payload_in.ready),
            slot.is_("get") & transfers.getting & (self.is_moving | ~self.payload_out.valid),
            slot.is_("send", "receive") & ~(self._buffer_is_checked & self.orders.ready),
            slot.is_("sync") & ~transfers.is_open & ~settled,
            is_wait & ~is_done_waiting & ~self._has_waited(limits.PATIENCE),
            takes_over,
            wiper.busy & ~is_wait,
        ]
        self.comb += response.valid.eq(held & (any_of(waiting) == 0))

        is_empty = slot.is_("absorb", "squeeze") & (slot[fields.LENGTH] == 0)
        self.comb += [
            self.queue.valid.eq(accepted & queued & ~is_empty),
            self.queue.function_id.eq(function_id),
            self.queue.operands.eq(slot.operands()),
        ]
        status = self._status(function_id, cause, settled)
        self._answer(spec, status, is_done_waiting)

    def _hold_instruction(self) -> tuple[Signal, Signal]:
        """Keep one instruction until it is answered, and count the cycles that it has waited.

        Return whether there is one, and its function id.
        """
        request, slot = self.request, self._slot
        held, function_id = Signal(name="held"), Signal(FUNCTION_ID_BITS, name="function_id")
        vacant = self.wire("vacant", 1, ~held | self._answered)
        self._arrives = self.wire("arrives", 1, vacant & request.valid)
        # VexRiscv issues an accepted command again if it stalls while ready is low.
        self.comb += request.ready.eq(~request.valid | vacant)
        self.sync += [
            If(vacant, held.eq(request.valid)),
            If(
                self._arrives,
                function_id.eq(request.function_id),
                slot.decode(request.function_id),
                slot.rs1.eq(request.rs1),
                slot.rs2.eq(request.rs2),
            ),
        ]
        self._waited = waited = Signal(limits.PATIENCE.bit_length(), name="waited")
        self._vacant = vacant
        self.sync += If(vacant, waited.eq(0)).Elif(~waited[-1], waited.eq(waited + 1))
        self._buffer_is_checked = self._has_waited(2)
        return held, function_id

    def _is_one_of(self, label: str, chosen: Container[str]) -> Signal:
        """As `slot.is_`, but registered as the instruction arrives, to keep the answer fast."""
        built = (name for name in self._slot.selected if name in chosen)
        is_chosen = is_one_of(self.request.function_id, *built)
        return self.register(label, 1, is_chosen, when=self._arrives)

    def _has_waited(self, cycles: int) -> Signal:
        return self.register("has_waited", 1, ~self._vacant & (self._waited >= cycles - 1))

    def _track_owner(self, held: Value) -> tuple[Value, Value]:
        """Return whether this instruction intrudes on a call, and whether a wipe must precede it.

        A call starts from a wiped engine, because a flag F left by other code would change its
        result.
        """
        slot = self._slot
        owned, used = Signal(name="owned"), Signal(name="used")
        is_guarded = self._is_one_of("is_guarded", slot.selected.keys() - table.OPEN_TO_ALL)
        in_call = self.register("in_call", 1, is_in_call(self.request.function_id), self._arrives)
        only_reads = self._accepted & slot.is_("identify", "status", *limits.WAITS)
        self.sync += If(self._wiped, owned.eq(0), used.eq(0)).Elif(
            self._answered, If(in_call & is_guarded, owned.eq(1)), If(~only_reads, used.eq(1))
        )
        return (
            self.wire("intrudes", 1, is_guarded & owned & ~in_call),
            self.wire("takes_over", 1, held & is_guarded & in_call & used & ~owned),
        )

    def _move_payload(self) -> Value:
        """Open transfers, and pass on their payload. Return whether this instruction opens one."""
        slot, transfers, orders = self._slot, self.transfers, self.orders
        takes = self.wire("takes", 1, effects.takes_payload(slot))
        gives = self.wire("gives", 1, effects.gives_payload(slot))
        # Nothing else can refuse a put or a get, so these need not wait for all the checks.
        puts = self.wire("puts", 1, self._answered & slot.is_("put") & transfers.putting)
        gets = self.wire("gets", 1, self._answered & slot.is_("get") & transfers.getting)
        has_buffer = slot.is_("send", "receive")
        self.comb += [
            transfers.opens_in.eq(self._accepted & takes),
            transfers.opens_out.eq(self._accepted & gives),
            transfers.length.eq(slot[fields.LENGTH]),
            transfers.crosses.eq(puts | gets | orders.valid),
            transfers.step.eq(Mux(has_buffer, orders.size, Mux(slot.is_("put"), 8, 4))),
            self.payload_in.valid.eq(puts),
            self.payload_in.data.eq(Cat(slot.rs1, slot.rs2)),
            self.payload_out.ready.eq(gets),
            orders.valid.eq(self._accepted & has_buffer),
            orders.is_send.eq(slot.is_("send")),
            orders.address.eq(slot[fields.ADDRESS]),
            orders.size.eq(slot[fields.SIZE]),
        ]
        return takes | gives

    def _check_buffer(self) -> Value:
        """Return whether this is a send or a receive that must be refused, after two cycles.

        After one refusal, all are refused until a wipe. A later buffer could otherwise take the
        place of the refused one, and get bytes that were not meant for it.
        """
        slot, transfers = self._slot, self.transfers
        address, size, left = slot[fields.ADDRESS], slot[fields.SIZE], transfers.left
        end = self.register("end", 33, address + size)
        is_whole_words = Mux(slot.is_("send"), size[:3], size[:2]) == 0
        suits = (size == left) | ((size < left) & is_whole_words)
        has_failed = Signal(name="has_failed")
        strays = (address < self.ram_first) | (end > self.ram_end)
        is_bad = self.register("is_bad", 1, has_failed | strays | ~suits)
        # The check must have seen the transfer that is now the oldest.
        self._buffer_is_checked &= ~self.delay("was_turning", transfers.is_turning)
        refuses = self.wire("refuses", 1, slot.is_("send", "receive") & is_bad)
        self.sync += If(self._wiped, has_failed.eq(0)).Elif(
            self._answered & refuses & transfers.is_open, has_failed.eq(1)
        )
        return refuses

    def _wait(self, settled: Value, wiper: Wiper) -> Signal:
        """Return whether a wait may answer 1. A condition that cannot come true counts as true."""
        transfers = self.transfers
        words = self.wire("words_left", len(transfers.left) + 1, transfers.left + 7)[3:]
        can_put = (words <= self.input_room) | self.is_starved
        flows = Mux(transfers.putting, can_put, self.payload_out.valid) & ~transfers.is_turning
        is_stuck = transfers.holds_up & self._has_waited(_SETTLING_CYCLES)
        conditions = {
            "wait_idle": (settled | transfers.is_open) & ~wiper.busy,
            "wait_room": self.has_room | is_stuck,
            "wait_payload": (flows & ~self.is_moving) | ~transfers.is_open,
            "wait_moved": ~self.is_moving,
        }
        chosen = any_of([self._slot.is_(name) & holds for name, holds in conditions.items()])
        holds = Signal(name="condition_holds")
        # The answer must not change once it is offered.
        self.sync += If(self._vacant, holds.eq(0)).Elif(~self.response.valid, holds.eq(chosen))
        return holds

    def _status(self, function_id: Signal, cause: Signal, settled: Value) -> Signal:
        """Record the first error, and return the status word."""
        slot = self._slot
        first_cause, culprit = Signal.like(cause), Signal.like(function_id)
        self.sync += If(self._wiped, first_cause.eq(0), culprit.eq(0)).Elif(
            self._answered & (first_cause == 0),
            first_cause.eq(cause),
            culprit.eq(Mux(cause != 0, function_id, 0)),
        )

        is_open = self.wire("is_open", 1, self.transfers.is_open | self.is_moving)
        # A sync or wipe that cuts a transfer short reports that in its own answer.
        cuts = self.wire("cuts", 1, is_open & slot.is_("sync", "wipe") & (first_cause == 0))
        parts = {
            fields.STATUS_CAUSE: Mux(cuts, int(Cause.TRANSFER_OPEN), first_cause),
            fields.STATUS_BUSY: ~settled & slot.is_("status"),
            fields.STATUS_OPEN: is_open,
            fields.STATUS_SINGULAR: self.singular,
            fields.STATUS_UNREDUCED: self.unreduced,
            fields.STATUS_CULPRIT: Mux(cuts, function_id, culprit),
        }
        status = Signal(32)
        self.comb += [status[f.lsb : f.lsb + f.bits].eq(value) for f, value in parts.items()]
        return status

    def _answer(self, spec: EngineSpec, status: Signal, is_done_waiting: Signal) -> None:
        """Select the instruction's result."""
        slot, result = self._slot, self.response.result
        properties = {
            Property.MAGIC: limits.MAGIC,
            Property.REVISION: limits.REVISION,
            Property.UNITS: sum(1 << unit for unit in spec.units),
            Property.LANES: spec.lanes,
            Property.REGISTERS: spec.registers,
            Property.CAPACITY: spec.capacity,
        }
        if spec.has(Unit.NTT):
            properties[Property.BUTTERFLIES] = spec.butterflies
        self.comb += (
            If(slot.is_("get") & self.transfers.getting, result.eq(self.payload_out.data))
            .Elif(slot.is_("status", "sync", "wipe"), result.eq(status))
            .Elif(slot.is_(*limits.WAITS), result.eq(is_done_waiting))
            .Elif(
                slot.is_("identify"),
                Case(slot[fields.PROPERTY], {int(k): result.eq(v) for k, v in properties.items()}),
            )
        )
        if spec.has(Unit.HASH_STATE):
            self.comb += If(slot.is_("hash_is_open"), result.eq(self.sequence.has_hash))
