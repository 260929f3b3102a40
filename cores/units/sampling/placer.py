"""Sparse polynomials from secret positions."""

from litex.gen import FSM, NextState, NextValue
from migen import Array, Cat, If, Mux, Replicate, Signal

from kemsoc.cores.base import (
    COEFFICIENT_BITS,
    ROW_COEFFICIENTS,
    EngineSpec,
    FunctionalUnit,
    Value,
    split,
)
from kemsoc.cores.bits import sign_extended
from kemsoc.cores.control.command import Command
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.declaration import Declaration
from kemsoc.cores.storage.registers import READ_LATENCY, RowPort
from kemsoc.cores.storage.swept_memory import SweptMemory
from kemsoc.isa import choices, fields

_WIDEST_SWEEP = 512
_DIGIT_BITS = 2


def sweep_width(spec: EngineSpec) -> int:
    """The positions that a sweep covers in a cycle: about two for each multiplier lane."""
    return min(1 << spec.lanes.bit_length(), _WIDEST_SWEEP, spec.capacity // 2)


class Placer(FunctionalUnit):
    """Runs `scatter` and `distinct`, with no address or duration that depends on the candidates.

    A pipeline divides each candidate to find its position, and marks that position in `marks`. If
    the mark is new, the candidate is a hit, and enters `signs` (for scatter) or `found` (for
    distinct). At the end that memory is copied to d.

    Every candidate sweeps the memories, whether it is a hit or not, so each takes the cycles of one
    sweep. Marking does not depend on the number of hits, so no stage waits for a later one. `read`
    and `write` may stall.
    """

    def __init__(self, spec: EngineSpec, command: Command, wiper: Wiper) -> None:
        super().__init__()
        self.read = RowPort(spec, "placer_read")
        self.write = RowPort(spec, "placer_write")
        self._lists = lists = self.latch("lists", command.is_("distinct"))
        width = sweep_width(spec)
        words = spec.capacity // width

        last_index = self.latch("last_index", command.last_index)
        last_word, last_entry_row = (
            # A word cannot be read again in the cycle in which it is written.
            self.register("last_swept", len(last), last | (last == 0))
            for last in (last_index[width.bit_length() - 1 :], last_index[3:])
        )
        pause = self.register("pause", spec.row_bits, Mux(lists, last_entry_row, last_word))
        valid, is_last, candidate = self._fetch(command, pause)
        position, is_in_range, latency = self._locate(command, last_index, candidate)

        tag = Cat(position, self.delay("is_last", is_last, latency))
        self.marks = marks = SweptMemory("marks", (words, width, 1), last_word, tag, wiper)
        position, is_last = marks.done_tag[:-1], marks.done_tag[-1]
        self.signs = signs = SweptMemory(
            "signs", (words, width, _DIGIT_BITS), last_word, is_last, wiper
        )
        self.found = found = SweptMemory(
            "found", (spec.rows, ROW_COEFFICIENTS, COEFFICIENT_BITS), last_entry_row, is_last, wiper
        )

        hits = Signal(spec.index_bits + 1)
        self.sync += If(self.start, hits.eq(0)).Elif(marks.done & marks.is_new, hits.eq(hits + 1))
        self.comb += [
            [memory.restart.eq(self.start) for memory in (marks, signs, found)],
            marks.valid.eq(self.delay("valid", valid, latency)),
            marks.index.eq(tag[:-1]),
            marks.value.eq(is_in_range),
            signs.valid.eq(marks.done & ~lists),
            signs.index.eq(position),
            signs.value.eq(Mux(marks.is_new, self._digit(command, hits), 0)),
            found.valid.eq(marks.done & lists),
            found.index.eq(hits),
            found.value.eq(Mux(marks.is_new, position, 0)),
        ]
        self._drain(command, last_index, width)

    def _fetch(self, command: Command, pause: Signal) -> tuple[Signal, Signal, Signal]:
        """Read a candidate at most every `pause` + 1 cycles. Return (valid, is last, candidate)."""
        read = self.read
        count = self.latch("candidates", command[fields.CANDIDATES])
        fetching, index, waits = Signal(), Signal.like(command.last_index), Signal.like(pause)
        is_last = self.wire("is_last", 1, self.wire("fetched", len(count), index + 1) == count)
        self.comb += [
            read.valid.eq(fetching & (waits == 0)),
            read.register.eq(self.latch("a", command[fields.A])),
            read.row.eq(index[3:]),
        ]
        # `pause` takes two cycles to settle.
        self.sync += (
            If(self.start, fetching.eq(1), index.eq(0), waits.eq(2))
            .Elif(read.granted, fetching.eq(~is_last), index.eq(index + 1), waits.eq(pause))
            .Elif(waits != 0, waits.eq(waits - 1))
        )
        column = self.delay("column", index[:3], READ_LATENCY)
        arrives = self.delay("arrives", read.granted, READ_LATENCY)
        return (
            self.delay("has_candidate", arrives),
            self.delay("is_last", is_last, READ_LATENCY + 1),
            self.register("candidate", COEFFICIENT_BITS, Array(split(read.data))[column], arrives),
        )

    def _locate(
        self, command: Command, last_index: Signal, candidate: Signal
    ) -> tuple[Signal, Signal, int]:
        """Return a candidate's position, whether it is in range, and the latency of both.

        This is a pipelined long division, one bit a stage. One of n and `share` is the divisor, and
        the candidate is in range if the quotient is below the other.
        """
        by_n = self.latch("modulo", command[fields.MODULO])
        share = self.latch("share", command[fields.SHARE])
        n = self.wire("n", len(share), last_index + 1)
        divisor = self.register("divisor", len(share), Mux(by_n, n, share))
        bound = self.register("bound", len(share), Mux(by_n, share, n))

        # The quotient shifts in as the dividend shifts out.
        digits = candidate
        rest: list[Signal] = []
        for _ in range(COEFFICIENT_BITS):
            partial = Cat(digits[-1], *rest)
            reduced = self.wire("reduced", len(divisor) + 2, partial - divisor)
            borrows = reduced[-1]
            bits = min(len(partial), len(divisor))
            rest = [self.register("rest", bits, Mux(borrows, partial, reduced))]
            digits = self.register("digits", COEFFICIENT_BITS, Cat(~borrows, digits))
        position = self.register("position", len(last_index), Mux(by_n, rest[0], digits))
        return position, self.register("is_in_range", 1, digits < bound), COEFFICIENT_BITS + 1

    def _digit(self, command: Command, hits: Signal) -> Signal:
        """The coefficient for the next hit, a cycle late. Hits are at least two cycles apart."""
        plus, minus = (self.latch(f.name, command[f]) for f in (fields.PLUS, fields.MINUS))
        weight = self.register("weight", len(plus) + 1, plus + minus)
        alternates = self.latch("alternates", command[fields.ALTERNATES])
        is_minus = Mux(alternates, hits[0], hits >= plus)
        return self.register("digit", _DIGIT_BITS, Mux(hits < weight, Cat(1, is_minus), 0))

    def _drain(self, command: Command, last_index: Signal, width: int) -> None:
        """Copy the signs or the list to d, a row in three cycles."""
        write, signs, found = self.write, self.signs, self.found
        within = (width // ROW_COEFFICIENTS).bit_length() - 1
        row_bits = _DIGIT_BITS * ROW_COEFFICIENTS
        digits = self.wire("row", row_bits, Array(split(signs.word, row_bits))[write.row[:within]])

        def coefficient(digit: Value, entry: Value) -> Value:
            bits = len(last_index)
            value = Mux(self._lists, entry[:bits], Cat(digit[0], Replicate(digit[1], bits)))
            held = self.register("coefficient", bits + 1, value)
            return sign_extended(held, COEFFICIENT_BITS)

        self.comb += [
            signs.address.eq(write.row[within:]),
            found.address.eq(write.row),
            write.register.eq(self.latch("d", command[fields.D])),
            write.data.eq(Cat(map(coefficient, split(digits, _DIGIT_BITS), split(found.word)))),
        ]
        entered = (signs.done & signs.done_tag) | (found.done & found.done_tag)
        self.fsm = fsm = FSM()
        fsm.act("WAIT", If(entered, NextValue(write.row, 0), NextState("FETCH")))
        fsm.act("FETCH", NextState("SELECT"))
        fsm.act("SELECT", NextValue(write.valid, 1), NextState("WRITE"))
        is_last = self.wire("is_last_row", 1, write.row == last_index[3:])
        fsm.act(
            "WRITE",
            If(
                write.ready,
                NextValue(write.valid, 0),
                NextValue(write.row, write.row + 1),
                If(is_last, NextState("WAIT")).Else(NextState("FETCH")),
            ),
        )
        self.busy_until(write.granted & is_last)


UNIT = Declaration(
    "placer", lambda site: Placer(site.spec, site.command, site.wiper), (choices.Unit.PLACER,)
)
