"""The command port: the only way into and out of the engine."""

from litex.soc.interconnect import stream
from migen import Case, Cat, If, Mux, Signal

from kemsoc.cores.base import Core, EngineSpec, Value, any_of
from kemsoc.cores.control.command import Command, is_in_call, names
from kemsoc.cores.control.validator import Validator
from kemsoc.cores.control.wiper import Wiper
from kemsoc.isa import table
from kemsoc.isa.encoding import FUNCTION_ID_BITS, Flow
from kemsoc.isa.table import Cause, Port, Property

REQUEST_LAYOUT = [("function_id", FUNCTION_ID_BITS), ("rs1", 32), ("rs2", 32)]
RESPONSE_LAYOUT = [("result", 32)]


class CommandPort(Core):
    """Checks each instruction, queues or executes it, and answers it exactly once and in order.

    request, response    the CFU handshake
    queue                output stream: commands that passed their checks
    payload_in           output stream: the words of `put`
    payload_out          input stream: the words for `get`
    idle                 input: no command is queued or running
    singular, unreduced  inputs: the status bits of those names; the second only with the NTT unit

    The port takes up to one instruction a cycle, and answers in the next cycle unless the
    instruction has to wait for the queue, for payload, or for a sync or a wipe to finish.

    A command with payload opens a transfer, and no other command is queued until that payload has
    crossed. A queued command therefore never waits for a later command, and the port cannot
    deadlock.

    A call of the library owns the engine from its first instruction to its wipe. Meanwhile the port
    refuses the instructions of other code, and the error that this records makes the call fail.
    """

    def __init__(self, spec: EngineSpec, wiper: Wiper) -> None:
        self.request = request = stream.Endpoint(REQUEST_LAYOUT)
        self.response = response = stream.Endpoint(RESPONSE_LAYOUT)
        self.payload_in = stream.Endpoint([("data", 64)])
        self.payload_out = stream.Endpoint([("data", 32)])
        self.idle = Signal()
        self.singular = Signal()
        self._slot = slot = Command(spec, "slot")
        self.queue = stream.Endpoint(
            [("function_id", FUNCTION_ID_BITS), ("operands", len(slot.operands()))]
        )

        # Hold one instruction until it is answered.
        held = Signal()
        function_id = Signal(FUNCTION_ID_BITS)
        queued, in_call = Signal(), Signal()
        answered = self.wire("answered", 1, response.valid & response.ready)
        vacant = self.wire("vacant", 1, ~held | answered)
        queued_rows = [row for row in slot.instructions if row.flow is Flow.QUEUED]
        # VexRiscv issues an accepted command again if it stalls while ready is low.
        self.comb += request.ready.eq(~request.valid | vacant)
        self.sync += If(
            vacant,
            held.eq(request.valid),
            If(
                request.valid,
                function_id.eq(request.function_id),
                slot.decode(request.function_id),
                queued.eq(any_of([names(request.function_id, row) for row in queued_rows])),
                in_call.eq(is_in_call(request.function_id)),
                slot.rs1.eq(request.rs1),
                slot.rs2.eq(request.rs2),
            ),
        )

        # Effects happen as the answer leaves, and only if the instruction is not refused.
        self._accepted = accepted = Signal()
        self._wiped = Signal(name="wiped")
        intrudes, takes_over = self._track_owner(held, in_call, answered)
        wipes = self.wire("wipes", 1, slot.is_("wipe") & ~intrudes)
        self.comb += self._wiped.eq(answered & wipes | takes_over)
        n = self._track_ring()
        putting, getting = self._track_transfer()
        hash_fault = self._track_hash()
        is_open = self.wire("is_open", 1, putting | getting)

        self.validator = Validator(slot, n)
        needs_ring = slot.is_(*(row.name for row in slot.instructions if row.needs_ring))
        refusals = {
            Cause.UNKNOWN_INSTRUCTION: slot.is_(*slot.selected) == 0,
            Cause.INTRUSION: intrudes,
            Cause.TRANSFER_OPEN: is_open
            & (queued | slot.is_("sync", "ring", "ring_prime", "wipe")),
            Cause.NO_RING: needs_ring & (n == 0),
            Cause.BAD_OPERAND: self.validator.bad_operand,
            Cause.NOTHING_TO_PUT: slot.is_("put") & ~putting,
            Cause.NOTHING_TO_GET: slot.is_("get") & ~getting,
            Cause.HASH_ORDER: hash_fault,
        }
        if spec.has(table.Unit.NTT):
            refusals[Cause.NO_ROOTS] = self._track_roots()
        cause = Signal(max=max(refusals) + 1)
        self.comb += [If(fault, cause.eq(int(why))) for why, fault in reversed(refusals.items())]
        self.comb += accepted.eq(answered & (any_of(list(refusals.values())) == 0))

        # Wait only for things that are sure to happen.
        wipe_started = Signal()
        settled = self.register("settled", 1, self.idle & ~self.queue.valid)
        waiting = [
            queued & ~is_open & ~self.queue.ready,
            slot.is_("put") & putting & ~self.payload_in.ready,
            slot.is_("get") & getting & ~self.payload_out.valid,
            slot.is_("sync") & ~is_open & ~settled,
            wipes & ~wipe_started,
            takes_over,
            wiper.busy,
        ]
        self.comb += [
            response.valid.eq(held & (any_of(waiting) == 0)),
            wiper.start.eq((held & wipes & ~wipe_started | takes_over) & ~wiper.busy),
        ]
        self.sync += If(answered | takes_over, wipe_started.eq(0)).Elif(
            wiper.start, wipe_started.eq(1)
        )

        is_empty = slot.is_("absorb", "squeeze") & (slot[table.LENGTH] == 0)
        self.comb += [
            self.queue.valid.eq(accepted & queued & ~is_empty),
            self.queue.function_id.eq(function_id),
            self.queue.operands.eq(slot.operands()),
        ]

        # A wipe returns the status from before it, so keep the bits that it clears in the datapath.
        is_current = ~wipe_started | self._wiped
        self._was_singular = self.register("was_singular", 1, self.singular, when=is_current)
        self._verdicts = {table.STATUS_SINGULAR: self._was_singular}
        if spec.has(table.Unit.NTT):
            self.unreduced = Signal()
            self._verdicts[table.STATUS_UNREDUCED] = self.register(
                "was_unreduced", 1, self.unreduced, when=is_current
            )
        self._answer(spec, function_id, cause, answered, is_open, getting, settled)

    def _track_owner(self, held: Value, in_call: Value, answered: Value) -> tuple[Value, Value]:
        """Return whether this instruction intrudes on a call, and whether a wipe must precede it.

        A call starts from a wiped engine, because a flag F left by other code would change its
        result.
        """
        slot = self._slot
        owned, used = Signal(name="owned"), Signal(name="used")
        guarded = (name for name in slot.selected if name not in table.OPEN_TO_ALL)
        is_guarded = self.wire("is_guarded", 1, slot.is_(*guarded))
        only_reads = self._accepted & slot.is_("identify", "status")
        self.sync += If(self._wiped, owned.eq(0), used.eq(0)).Elif(
            answered, If(in_call & is_guarded, owned.eq(1)), If(~only_reads, used.eq(1))
        )
        return (
            self.wire("intrudes", 1, is_guarded & owned & ~in_call),
            self.wire("takes_over", 1, held & is_guarded & in_call & used & ~owned),
        )

    def _track_ring(self) -> Signal:
        """Keep the current ring, and return its n: 0 while there is none."""
        slot = self._slot
        n = Signal(slot.spec.index_bits + 1)
        chosen = self._accepted & slot.is_("ring", "ring_prime")
        if slot.spec.has(table.Unit.PRIME_RING):
            self.sync += If(chosen, slot.is_prime.eq(slot.is_("ring_prime")))
        self.sync += If(self._wiped, n.eq(0)).Elif(
            chosen,
            n.eq(slot[table.N]),
            slot.last_index.eq(slot[table.N] - 1),
            slot.q_mask.eq(slot[table.Q] - 1),
        )
        return n

    def _track_transfer(self) -> tuple[Signal, Signal]:
        """Count the payload that has yet to cross; return whether puts and gets are due."""
        slot = self._slot
        putting, getting = Signal(name="putting"), Signal(name="getting")
        left = Signal(table.LENGTH.bits)
        answered = self.response.valid & self.response.ready
        self.comb += [
            self.payload_in.valid.eq(answered & slot.is_("put") & putting),
            self.payload_in.data.eq(Cat(slot.rs1, slot.rs2)),
            self.payload_out.ready.eq(answered & slot.is_("get") & getting),
        ]
        has_bytes, has_port = slot[table.LENGTH] != 0, slot.having(table.PORT)
        opens = self.wire("opens", 1, has_bytes & (~has_port | slot.chooses(table.PORT, Port.CPU)))
        compares = has_bytes & has_port & slot.chooses(table.PORT, Port.COMPARE)
        self.sync += [
            If(~putting & ~getting, left.eq(slot[table.LENGTH])),
            If(self._accepted & slot.is_(*table.TAKES_PAYLOAD), putting.eq(opens)),
            If(
                self._accepted & slot.is_(*table.GIVES_PAYLOAD),
                getting.eq(opens),
                putting.eq(compares),
            ),
            If(self.payload_in.valid, left.eq(left - 8), putting.eq(left > 8)),
            If(self.payload_out.ready, left.eq(left - 4), getting.eq(left > 4)),
            If(self._wiped, putting.eq(0), getting.eq(0)),
        ]
        return putting, getting

    def _track_hash(self) -> Value:
        """Follow the hash's phase; return whether this instruction is out of order."""
        slot = self._slot
        started, absorbing = Signal(), Signal()
        on_hash = slot[table.PORT] == int(Port.HASH)
        absorbs = slot.is_("absorb") | (slot.is_("store", "merge") & on_hash)
        always_squeezes = slot.is_("squeeze", *table.names_in(table.Unit.SAMPLER))
        squeezes = always_squeezes | (slot.is_("load", "sort_load", "split") & on_hash)
        self.sync += [
            If(self._accepted & slot.is_("hash_init"), started.eq(1), absorbing.eq(1)),
            If(self._accepted & squeezes, absorbing.eq(0)),
            If(self._wiped, started.eq(0), absorbing.eq(0)),
        ]
        if slot.spec.has(table.Unit.SAMPLER):
            self.sync += If(self._accepted & slot.is_("sample_uniform"), started.eq(0))
        fault = (absorbs & ~absorbing) | (squeezes & ~started)
        if slot.spec.has(table.Unit.MATRIX):
            streams = slot.having(table.SQUEEZES) & slot[table.SQUEEZES]
            is_sponge = any_of([slot[table.FUNCTION] == int(member) for member in table.SPONGES])
            is_sponge = self.register(
                "is_sponge", 1, is_sponge, when=self._accepted & slot.is_("hash_init")
            )
            self.sync += If(self._accepted & streams, started.eq(0), absorbing.eq(0))
            fault |= streams & ~(absorbing & is_sponge)
        return self.wire("hash_fault", 1, fault)

    def _track_roots(self) -> Value:
        """Return whether this instruction needs roots and there are none."""
        slot, has_roots = self._slot, Signal(name="has_roots")
        self.sync += If(self._wiped, has_roots.eq(0)).Elif(
            self._accepted & slot.is_("roots"), has_roots.eq(1)
        )
        users = (name for name in table.names_in(table.Unit.NTT) if name != "roots")
        return slot.is_(*users) & ~has_roots

    def _answer(
        self,
        spec: EngineSpec,
        function_id: Signal,
        cause: Signal,
        answered: Signal,
        is_open: Signal,
        getting: Signal,
        settled: Signal,
    ) -> None:
        """Record the first error, and select the instruction's result."""
        slot = self._slot
        first_cause, culprit = Signal.like(cause), Signal.like(function_id)
        self.sync += If(self._wiped, first_cause.eq(0), culprit.eq(0)).Elif(
            answered & (first_cause == 0),
            first_cause.eq(cause),
            culprit.eq(Mux(cause != 0, function_id, 0)),
        )

        # A sync or wipe that cuts a transfer short reports that in its own answer.
        cuts = self.wire("cuts", 1, is_open & slot.is_("sync", "wipe") & (first_cause == 0))
        parts = {
            table.STATUS_CAUSE: Mux(cuts, int(Cause.TRANSFER_OPEN), first_cause),
            table.STATUS_BUSY: ~settled & slot.is_("status"),
            table.STATUS_OPEN: is_open,
            **self._verdicts,
            table.STATUS_CULPRIT: Mux(cuts, function_id, culprit),
        }
        status = Signal(32)
        self.comb += [status[f.lsb : f.lsb + f.bits].eq(value) for f, value in parts.items()]

        properties = {
            Property.MAGIC: table.MAGIC,
            Property.REVISION: table.REVISION,
            Property.UNITS: sum(1 << unit for unit in spec.units),
            Property.LANES: spec.lanes,
            Property.REGISTERS: spec.registers,
            Property.CAPACITY: spec.capacity,
        }
        if spec.has(table.Unit.NTT):
            properties[Property.BUTTERFLIES] = spec.butterflies
        result = self.response.result
        self.comb += (
            If(slot.is_("get") & getting, result.eq(self.payload_out.data))
            .Elif(slot.is_("status", "sync", "wipe"), result.eq(status))
            .Elif(
                slot.is_("identify"),
                Case(slot[table.PROPERTY], {int(k): result.eq(v) for k, v in properties.items()}),
            )
        )
