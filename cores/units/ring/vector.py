"""Coefficient-wise operations, sums and checks."""

from migen import Array, Cat, Constant, If, Mux, Signal

from kemsoc.cores.base import (
    COEFFICIENT_BITS,
    ROW_BITS,
    ROW_COEFFICIENTS,
    EngineSpec,
    FunctionalUnit,
    Value,
    any_of,
    split,
)
from kemsoc.cores.control.command import Command
from kemsoc.cores.declaration import Declaration
from kemsoc.cores.storage.registers import READ_LATENCY, RowPort
from kemsoc.cores.units.ring.reducer import Reduction
from kemsoc.isa import choices, fields, table

QUAD = 4
OPERATIONS = table.names_on("vector")


def lane_count(spec: EngineSpec) -> int:
    """The coefficients that the unit handles in a cycle.

    A compact build with neither a multiplier nor a matrix unit gets one lane, because its schemes
    use this unit only for short secrets.
    """
    if spec.compact:
        return 2 if spec.has(choices.Unit.MULTIPLIER, choices.Unit.MATRIX) else 1
    return ROW_COEFFICIENTS if spec.widened else QUAD


class VectorUnit(FunctionalUnit):
    """Runs the coefficient-wise operations, sums and checks, and holds the scalar S and the flag F.

    Each operation is value * weight + addend on every lane, followed by optional prefix sums and by
    the reduction. On L lanes a command takes about n / L + 12 cycles. With eight lanes the unit
    reads b through `second_read`, and runs at half that rate if a and b start in the same bank.

    Reads may stall, but `write` must be granted at once. The input `mismatch` comes from the
    comparator, and is ORed into F.
    """

    def __init__(self, spec: EngineSpec, command: Command) -> None:
        super().__init__()
        self.read = RowPort(spec, "vector_read")
        self.write = RowPort(spec, "vector_write")
        self.mismatch = Signal()

        self._spec = spec
        self._lanes = lanes = lane_count(spec)
        self._operation = {
            name: self.latch(name, command.is_(name))
            for name in OPERATIONS
            if name in command.selected
        }
        self._scalar = Signal(COEFFICIENT_BITS, name="scalar")
        self._flag = Signal(name="flag")
        # The factor, the value and the bound share their place in the instruction.
        self._immediate = self.latch("immediate", command[fields.FACTOR])
        self._index = self.latch("index", command[fields.INDEX])
        self._last_index = self.latch("last_index", command.last_index)

        first_row, last_row = self._row_range(command)
        a = self.latch("a", Mux(command.is_("place"), command[fields.D], command[fields.A]))
        b = self.latch("b", command[fields.B])
        needs_b = self.latch("needs_b", command.having(fields.B))
        fetch = self._fetch_rows if lanes == ROW_COEFFICIENTS else self._fetch_pieces
        valid, position, values, others = fetch(a, b, needs_b, first_row, last_row)
        terms = self._multiply(valid, position, values, others)
        valid, position = self.delay("valid", valid, 2), self.delay("position", position, 2)
        self._check(valid, terms)
        results, total = self._add_up(valid, terms)
        valid, position = self.delay("summed", valid, 2), self.delay("summed_at", position, 2)
        piece_bits = len(position) - spec.row_bits
        row = position[piece_bits:]
        row_ends = valid & ~any_of([~position[bit] for bit in range(piece_bits)])
        self._store(command, valid, row, row_ends, results)

        done = self.delay("done", row_ends & (row == last_row))
        self.sync += If(done & self._is("pick", "sum", "dot"), self._scalar.eq(total))
        self.sync += If(done & self._is("constant"), self._scalar.eq(self._immediate))
        self.busy_until(done)

    def _is(self, *names: str) -> Value:
        return any_of([self._operation[name] for name in names if name in self._operation])

    def _row_range(self, command: Command) -> tuple[Value, Signal]:
        """Operations on one coefficient, or on none, visit a single row."""
        first_row = Mux(command.having(fields.INDEX), command[fields.INDEX][3:], 0)
        is_short = command.is_("pick", "place", "check_scalar", "constant")
        return first_row, self.latch("last_row", Mux(is_short, first_row, command.last_row))

    def _fetch_rows(
        self, a: Signal, b: Signal, needs_b: Signal, first_row: Value, last_row: Signal
    ) -> tuple[Signal, Signal, list[Value], list[Value]]:
        """Return a stream of rows: valid, position, and the coefficients of a and of b."""
        self.second_read = RowPort(self._spec, "vector_second_read")
        fetching, row = Signal(), Signal.like(last_row)
        advance = Signal()

        # The two reads of a row may be granted in different cycles.
        operands, waits = [], []
        for port, register, is_needed in ((self.read, a, 1), (self.second_read, b, needs_b)):
            was_granted = Signal()
            self.sync += was_granted.eq((was_granted | port.granted) & ~advance)
            self.comb += [
                port.valid.eq(fetching & is_needed & ~was_granted),
                port.register.eq(register),
                port.row.eq(row),
            ]
            arrives = self.delay("arrives", port.granted, READ_LATENCY)
            operands.append(split(self.register("operand", ROW_BITS, port.data, when=arrives)))
            waits.append(port.valid & ~port.ready)
        self.comb += advance.eq(fetching & ~any_of(waits))
        self.sync += If(self.start, fetching.eq(1), row.eq(first_row)).Elif(
            advance, row.eq(row + 1), fetching.eq(row != last_row)
        )
        valid = self.delay("fetched", advance, READ_LATENCY + 1)
        return valid, self.delay("row", row, READ_LATENCY + 1), operands[0], operands[1]

    def _fetch_pieces(
        self, a: Signal, b: Signal, needs_b: Signal, first_row: Value, last_row: Signal
    ) -> tuple[Signal, Signal, list[Value], list[Value]]:
        """As `_fetch_rows`, with each row cut into pieces of one coefficient for each lane."""
        read, pieces = self.read, ROW_COEFFICIENTS // self._lanes

        # A row has a phase for each piece. The first reads a, and the second reads b.
        fetching, phase = Signal(), Signal(max=pieces)
        on_a, on_b = phase == 0, phase == 1
        advance = self.wire("advance", 1, fetching & (read.ready | ~read.valid))
        self.comb += [
            read.valid.eq(fetching & (on_a | (on_b & needs_b))),
            read.register.eq(Mux(phase[0], b, a)),
        ]
        self.sync += If(self.start, fetching.eq(1), read.row.eq(first_row)).Elif(
            advance,
            phase.eq(phase + 1),
            If(phase == pieces - 1, read.row.eq(read.row + 1), fetching.eq(read.row != last_row)),
        )

        a_arrives = self.delay("a_arrives", advance & on_a, READ_LATENCY)
        b_arrives = self.delay("b_arrives", advance & on_b, READ_LATENCY)
        a_row = self.register("a_row", ROW_BITS, read.data, when=a_arrives)
        row = self.delay("row", read.row, READ_LATENCY)
        row = self.register("held_row", len(row), row, when=b_arrives)
        valid, piece = Signal(), Signal(max=pieces)
        self.sync += [
            valid.eq(b_arrives | (valid & (piece != pieces - 1))),
            If(valid, piece.eq(piece + 1)),
        ]

        def piece_of(name: str, data: Value) -> list[Value]:
            held = self.register(name, ROW_BITS, data, when=b_arrives)
            bits = ROW_BITS // pieces
            return split(self.wire(f"{name}_piece", bits, Array(split(held, bits))[piece]))

        position = self.wire("position", len(piece) + len(row), Cat(piece, row))
        return valid, position, piece_of("values", a_row), piece_of("others", read.data)

    def _multiply(
        self, valid: Signal, position: Signal, values: list[Value], others: list[Value]
    ) -> list[Signal]:
        """Two cycles: choose each lane's operands, then multiply and add."""
        scalar, immediate = self._scalar, self._immediate
        # Latch `mismatch` at the start, because a later comparison may run during a select.
        flag = self._flag | self.latch("mismatched", self.mismatch)
        carried = Signal(COEFFICIENT_BITS)
        self.sync += If(self.start, carried.eq(scalar)).Elif(valid, carried.eq(values[-1]))

        lane_bits = self._lanes.bit_length() - 1
        terms = []
        for lane, (own, below, other) in enumerate(
            zip(values, [carried, *values], others, strict=False)
        ):
            place = Cat(Constant(lane, lane_bits), position) if lane_bits else position
            index = self.wire("lane_index", self._spec.index_bits, place)
            is_chosen = index == self._index
            # Coefficients from n upward are unspecified, and must not reach a sum or a check.
            is_left_out = (
                ((index > self._last_index) & ~self._operation["place"])
                | (self._is("pick") & (is_chosen == 0))
                | (self._is("place") & is_chosen)
                | (self._is("select") & flag)
            )
            value, weight, addend = (
                Signal(COEFFICIENT_BITS, name=f"{name}{lane}")
                for name in ("value", "weight", "addend")
            )
            negates = self._is("flip") & scalar[-1] & ~index[0]
            has_factor = self._is(
                "scale", "scale_add", "scale_high", "offset", "prefix", "pick", "sum"
            )
            adds_scalar = self._is("offset", "scale_high") | (self._is("place") & is_chosen)
            self.sync += If(
                valid,
                value.eq(Mux(is_left_out, 0, Mux(self._is("shift"), below, own))),
                If(has_factor, weight.eq(immediate))
                .Elif(self._is("dot"), weight.eq(other))
                .Else(weight.eq(Mux(negates, 0xFFFF, 1))),
                If(self._is("scale_add") | (self._is("select") & flag), addend.eq(other))
                .Elif(adds_scalar, addend.eq(scalar))
                .Else(addend.eq(Mux(self._is("check_bound"), immediate, 0))),
            )
            terms.append(self.register("term", COEFFICIENT_BITS, self._term(value, weight, addend)))
        return terms

    def _term(self, value: Signal, weight: Signal, addend: Signal) -> Value:
        if "scale_high" not in self._operation:
            return value * weight + addend
        exact = self.wire(
            "exact", 31, self.signed(value) * self.signed(weight) + self.signed(addend)
        )
        return Mux(self._is("scale_high"), exact[15:], exact[:COEFFICIENT_BITS])

    def _check(self, valid: Signal, terms: list[Signal]) -> None:
        # With the bound added, a coefficient in range lies from 0 to twice the bound.
        outside = any_of([term > Cat(0, self._immediate[:-1]) for term in terms])
        differs = self._scalar != self._immediate
        failed = (self._is("check_bound") & outside) | (self._is("check_scalar") & differs)
        self.sync += If(valid & failed, self._flag.eq(1))

    def _add_up(self, valid: Signal, terms: list[Signal]) -> tuple[list[Signal], Signal]:
        """Return, two cycles later, each lane's result and the sum of all terms so far."""
        running = self._is("prefix", "pick", "sum", "dot")
        total = Signal(COEFFICIENT_BITS)

        # The first cycle adds within each four lanes, and the second adds all that came before.
        results, before = [], total
        for first in range(0, len(terms), QUAD):
            quad = terms[first : first + QUAD]
            partial = [
                self.register("partial", COEFFICIENT_BITS, Mux(running, prefix, term), when=valid)
                for prefix, term in zip(self._prefixes(quad), quad, strict=True)
            ]
            results += [self.register("result", COEFFICIENT_BITS, p + before) for p in partial]
            before = self.wire("preceding", COEFFICIENT_BITS, before + Mux(running, partial[-1], 0))
        self.sync += If(self.start, total.eq(0)).Elif(self.delay("adds", valid), total.eq(before))
        return results, total

    def _prefixes(self, terms: list[Signal]) -> list[Value]:
        """The sum of the first term, of the first two and so on, by a tree of adders."""
        half = len(terms) // 2
        if not half:
            return list(terms)
        low, high = self._prefixes(terms[:half]), self._prefixes(terms[half:])
        return low + [self.wire("prefix_sum", COEFFICIENT_BITS, low[-1] + each) for each in high]

    def _store(
        self, command: Command, valid: Signal, row: Value, row_ends: Value, results: list[Signal]
    ) -> None:
        write = self.write
        reduce = Reduction(self, command)
        writes = self.latch("writes", command.having(fields.D))
        self.comb += write.register.eq(self.latch("d", command[fields.D]))
        earlier = split(write.data)[self._lanes :]
        self.sync += [
            write.valid.eq(row_ends & writes),
            write.row.eq(row),
            If(valid, write.data.eq(Cat(*earlier, *map(reduce, results)))),
        ]


UNIT = Declaration("vector", lambda site: VectorUnit(site.spec, site.command), urgent="write")
