"""The ring multiplier."""

from litex.gen import FSM, NextState, NextValue
from migen import Array, Cat, If, Mux, Signal

from kemsoc.cores.base import (
    COEFFICIENT_BITS,
    ROW_BITS,
    ROW_COEFFICIENTS,
    EngineSpec,
    FunctionalUnit,
    Value,
    split,
)
from kemsoc.cores.control.command import Command
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.declaration import Declaration
from kemsoc.cores.storage.registers import READ_LATENCY, RowPort
from kemsoc.cores.units.ring.halves import Halves, halved_length
from kemsoc.cores.units.ring.lanes import Lanes
from kemsoc.cores.units.ring.reducer import Reduction
from kemsoc.cores.units.ring.remainder import Remainder
from kemsoc.isa import choices, fields


class Multiplier(FunctionalUnit):
    """Multiplies polynomials by the schoolbook method, in blocks of `lanes` coefficients of d.

    For the block that starts at k, step j adds a[k + lane - j] * b[j] to each lane. A block takes
    n + 9 cycles, plus two for each of its rows: one to preload it and one to drain it. `write` may
    stall, but `read` must be granted at once.

    A negative index of a wraps around. Modulo x^n + 1, the wrapped coefficient changes its sign.
    Modulo x^n - x - 1 it contributes twice, because x^n = x + 1. So for i <= 0, a[i] + a[i - 1]
    takes the place of a[i], except in the sum for coefficient 0. Sums modulo an odd q drain one a
    cycle.

    To accumulate, a block first preloads its rows of d and takes one step with the factor 1. That
    costs a cycle a row and needs no extra adder.

    In a widened build, a `convolve` of one length takes half the steps: see `Halves`.
    """

    def __init__(self, spec: EngineSpec, command: Command, wiper: Wiper) -> None:
        super().__init__()
        self.read = read = RowPort(spec, "multiplier_read")
        self.write = write = RowPort(spec, "multiplier_write")
        has_prime_ring = spec.has(choices.Unit.PRIME_RING)
        has_negacyclic = spec.has(choices.Unit.NEGACYCLIC)
        halved_n = halved_length(spec)
        self.lanes = lanes = Lanes(spec.lanes, has_prime_ring, spec.matrix_width, halved_n)

        a, b = self.latch("a", command[fields.A]), self.latch("b", command[fields.B])
        self.comb += write.register.eq(self.latch("d", command[fields.D]))
        last_index = self.latch("last_index", command.last_index)
        last_row = last_index[3:]
        reduce = Reduction(self, command)

        block_row = Signal(spec.row_bits)  # the block's lowest row
        top_row = Signal(spec.row_bits)
        row = Signal(spec.row_bits)
        a_index = Signal(spec.index_bits)  # the coefficient that enters the window next
        b_index = Signal(spec.index_bits)
        block_end = self.wire("block_end", spec.row_bits + 1, block_row + (spec.lanes // 8 - 1))
        block_top = self.wire("block_top", len(row), Mux(block_end < last_row, block_end, last_row))

        preloading, stepping = Signal(name="preloading"), Signal(name="stepping")
        fetch_a, fetch_b = Signal(name="fetch_a"), Signal(name="fetch_b")
        fetch_a_next = Signal()
        b_wanted = Signal()
        in_flight, row_leaves, finished = Signal(), Signal(), Signal()
        begins_block = NextState("PRELOAD")
        if has_negacyclic:
            convolves = command.is_("convolve")
            adds = self.latch("adds", convolves & command[fields.PRODUCT_ADDS])
            begins_block = If(adds, NextState("ADDEND")).Else(begins_block)
        last_step = last_index
        if halved_n:
            halves_it = convolves & (command.last_index == halved_n - 1)
            is_halved = self.latch("is_halved", halves_it)
            last_step = self.latch(
                "last_step", Mux(halves_it, command.last_index[1:], command.last_index)
            )
            begins_block = If(is_halved, NextState("HALVE")).Else(begins_block)
            self.halves = halves = Halves(halved_n, read, b_index, wiper)
        self.fsm = fsm = FSM()
        fsm.act("IDLE", If(self.start, NextValue(block_row, 0), NextState("BLOCK")))
        fsm.act(
            "BLOCK",
            lanes.clear.eq(1),
            fetch_b.eq(1),
            NextValue(top_row, block_top),
            NextValue(row, block_top),
            NextValue(a_index, Mux(block_row == 0, last_index, Cat([1] * 3, block_row - 1))),
            NextValue(b_index, 0),
            NextValue(fetch_a_next, 1),
            begins_block,
        )
        if has_negacyclic:
            fetch_d, d_ends = Signal(name="fetch_d"), Signal(name="d_ends")
            fsm.act(
                "ADDEND",
                preloading.eq(1),
                fetch_d.eq(1),
                d_ends.eq(row == block_row),
                If(d_ends, NextValue(row, top_row), NextState("PRELOAD")).Else(
                    NextValue(row, row - 1)
                ),
            )
        if halved_n:
            fsm.act("HALVE", halves.begins.eq(1), NextState("PRELOAD"))
        fsm.act(
            "PRELOAD",
            preloading.eq(1),
            If(row == block_row, NextState("MULTIPLY")).Else(NextValue(row, row - 1)),
        )
        fsm.act(
            "MULTIPLY",
            stepping.eq(1),
            # Each operand needs a row every 8 steps. b's is fetched early, when a needs none.
            fetch_a.eq(fetch_a_next),
            fetch_b.eq(b_wanted & ~fetch_a_next),
            NextValue(fetch_a_next, a_index[:3] == 0),
            NextValue(a_index, Mux(a_index == 0, last_index, a_index - 1)),
            NextValue(b_index, b_index + 1),
            If(b_index == last_step, NextState("SETTLE")),
        )
        fsm.act("SETTLE", If(~in_flight, NextState("DRAIN")))
        fsm.act(
            "DRAIN",
            If(
                row_leaves,
                lanes.drain.eq(1),
                NextValue(row, row + 1),
                If(
                    row == top_row,
                    NextValue(block_row, row + 1),
                    If(row == last_row, NextState("FINISH")).Else(NextState("BLOCK")),
                ),
            ),
        )
        fsm.act("FINISH", If(finished, NextState("IDLE")))
        self.comb += self.busy.eq(~fsm.ongoing("IDLE"))

        # Fetch rows.
        b_row_starts = self.wire("b_row_starts", 1, stepping & (b_index[:3] == 0))
        self.sync += b_wanted.eq(stepping & (b_row_starts | (b_wanted & ~fetch_b)))
        self.comb += [
            read.valid.eq(preloading | fetch_a | fetch_b),
            read.register.eq(Mux(fetch_b, b, a)),
            If(preloading, read.row.eq(row))
            .Elif(fetch_a, read.row.eq(a_index[3:]))
            .Elif(stepping, read.row.eq(b_index[3:] + 1)),
            lanes.preload.eq(self.delay("preloading", preloading, READ_LATENCY)),
            lanes.row.eq(read.data),
        ]
        if has_negacyclic:
            self.comb += If(fetch_d, read.register.eq(write.register))
        if halved_n:
            self.comb += [
                halves.stepping.eq(stepping & is_halved),
                If(halves.fetches_b | halves.fetches_d, read.valid.eq(1), read.row.eq(halves.row)),
                If(halves.fetches_b, read.register.eq(b)),
                If(halves.fetches_d, read.register.eq(write.register)),
            ]
        a_arrives = self.delay("fetch_a", fetch_a, READ_LATENCY)
        b_arrives = self.delay("fetch_b", fetch_b, READ_LATENCY)
        a_row = self.register("a_row", ROW_BITS, read.data, when=a_arrives)
        b_ahead = self.register("b_ahead", ROW_BITS, read.data, when=b_arrives)

        # Feed the lanes one coefficient of each operand a cycle.
        a_column = self.delay("a_column", a_index[:3], READ_LATENCY + 1)
        b_row = Signal(ROW_BITS)
        b_reloads = self.delay("b_row_starts", b_row_starts, READ_LATENCY + 1)
        self.sync += b_row.eq(Mux(b_reloads, b_ahead, b_row[COEFFICIENT_BITS:]))
        upcoming = self.wire("upcoming", COEFFICIENT_BITS, Array(split(a_row))[a_column])
        entering = self.register("entering", COEFFICIENT_BITS, upcoming)
        plain, broadcast = entering, b_row[:COEFFICIENT_BITS]
        if has_prime_ring:
            # Coefficient 0 needs a[i] alone. So the first block adds a[i - 1] between lanes 0 and 1
            # (`lanes.fold`), and the other blocks add it before lane 0.
            in_prime_ring = command.is_prime & ~convolves if has_negacyclic else command.is_prime
            is_prime = self.latch("is_prime", in_prime_ring)
            self.sync += lanes.fold.eq(is_prime & (block_row == 0))
            wrapped = Signal()
            self.sync += wrapped.eq(stepping & (wrapped | (a_index == 0)))
            folds = self.delay("folds", wrapped & is_prime & ~lanes.fold, READ_LATENCY + 1)
            entering = self.wire("folded", COEFFICIENT_BITS, entering + Mux(folds, upcoming, 0))
        steps = Signal(READ_LATENCY + 3)
        self.sync += steps.eq(Cat(stepping, steps))
        if has_negacyclic:
            is_negacyclic = self.latch("is_negacyclic", convolves & command[fields.NEGACYCLIC])
            below_zero = self.register(
                "below_zero",
                1,
                Mux(stepping, a_index == 0, block_row == 0),
                when=~stepping | (a_index == 0),
            )
            negates = self.delay("negates", below_zero & is_negacyclic, READ_LATENCY + 2)
            entering = Mux(negates, self.wire("negated", COEFFICIENT_BITS, ~plain + 1), entering)
            # The step that adds d meets the lanes together with the first row of a.
            self.sync += If(d_ends, steps[-1 - READ_LATENCY].eq(1))
            broadcast = Mux(self.delay("d_ends", d_ends, READ_LATENCY), 1, broadcast)
        self.comb += [
            lanes.entering.eq(self.delay("entering", entering)),
            lanes.broadcast.eq(self.delay("broadcast", broadcast)),
            lanes.step.eq(steps[-1]),
            in_flight.eq(steps != 0),
        ]
        if halved_n:
            second = self.delay("second_broadcast", Mux(is_halved, halves.broadcast, broadcast))
            self.comb += [lanes.is_split.eq(is_halved), lanes.second_broadcast.eq(second)]

        # Reduce the sums and write them, a row at a time.
        has_room = self.wire("has_room", 1, ~write.valid | write.ready)
        self.comb += [row_leaves.eq(has_room), finished.eq(write.ready)]
        is_due, due_row, sums = lanes.drain, row, lanes.lowest_sums
        if halved_n:
            # Adding the halves takes a cycle of its own.
            terms = halves.missing_terms(lanes.sums, row, is_negacyclic, adds)
            sums = [
                self.register("joined", COEFFICIENT_BITS, total + Mux(is_halved, term, 0), is_due)
                for total, term in zip(sums, terms, strict=True)
            ]
            due_row = self.register("joined_row", len(row), row, when=is_due)
            is_joined = self.register("is_joined", 1, is_due, when=has_room)
            is_due = is_joined & has_room
            self.comb += If(is_joined, finished.eq(0))
        reduced = Cat(reduce(total) for total in sums)
        whole_row = If(is_due, write.valid.eq(1), write.row.eq(due_row), write.data.eq(reduced))
        self.sync += If(write.ready, write.valid.eq(0))
        if not has_prime_ring:
            self.sync += whole_row
            return

        by_odd_q = self.latch(
            "by_odd_q", command.is_prime & command.chooses(fields.MODULUS, choices.Modulus.Q)
        )
        column = self._divide(command, by_odd_q & fsm.ongoing("DRAIN"), has_room)
        self.comb += If(
            by_odd_q,
            row_leaves.eq(has_room & (column == ROW_COEFFICIENTS - 1)),
            finished.eq(write.granted & (write.row == last_row)),
        )
        self.sync += If(~by_odd_q, whole_row)

    def _divide(self, command: Command, draining: Value, has_room: Signal) -> Signal:
        """Write the sums modulo an odd q, and return the column that is being taken.

        The next block starts while the last remainders are on their way.
        """
        write, lanes = self.write, self.lanes
        self.remainder = remainder = Remainder(self.latch("q", command.odd_q))
        column, index = Signal(3), Signal.like(command.last_index)
        low = self.wire("low", COEFFICIENT_BITS, Array(lanes.lowest_sums)[column])
        self.comb += [
            remainder.advance.eq(has_room),
            remainder.valid.eq(draining),
            remainder.value.eq(Cat(low, lanes.lowest_top)),
            lanes.drain_top.eq(draining & has_room),
        ]
        self.sync += [
            If(draining & has_room, column.eq(column + 1)),
            If(self.start, index.eq(0)),
            If(
                remainder.done & has_room,
                index.eq(index + 1),
                write.valid.eq(index[:3] == ROW_COEFFICIENTS - 1),
                write.row.eq(index[3:]),
                write.data.eq(Cat(write.data[COEFFICIENT_BITS:], remainder.result)),
            ),
        ]
        return column


UNIT = Declaration(
    "multiplier",
    lambda site: Multiplier(site.spec, site.command, site.wiper),
    (choices.Unit.MULTIPLIER,),
    urgent="read",
)
