"""The MONTGOMERY unit: a multiplier for long numbers."""

from migen import Array, Cat, Constant, If, Mux, Signal

from kemsoc.cores.base import (
    COEFFICIENT_BITS,
    ROW_BITS,
    ROW_COEFFICIENTS,
    EngineSpec,
    FunctionalUnit,
    split,
)
from kemsoc.cores.control.command import Command
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.declaration import Declaration, Site
from kemsoc.cores.storage.registers import READ_LATENCY, RowPort
from kemsoc.cores.units.long_numbers.limbs import PLACE_BITS, LimbMemory
from kemsoc.cores.units.long_numbers.subtracter import Subtracter
from kemsoc.isa import choices, fields, limits

LIMB_BITS = COEFFICIENT_BITS
# Two products and a limb of t stay below 2^33, so t's next limbs stay below 3 * 2^16.
SUM_BITS, TOTAL_BITS = 2 * LIMB_BITS + 1, LIMB_BITS + 2
ROW_PLACE_BITS = PLACE_BITS - 3
# A step takes at least 3 cycles, so a wider span would help only above 3,072 bits.
WIDEST_SPAN = 64


def span_of(lanes: int) -> int:
    """The limbs that are multiplied in a cycle. Each takes two lanes."""
    return min(1 << (lanes.bit_length() - 2), WIDEST_SPAN)


def dsps_of(lanes: int) -> int:
    return 2 * span_of(lanes) + 2


class MontgomeryMultiplier(FunctionalUnit):
    """Computes the Montgomery product d = a * b / 2^(16 n) modulo m of numbers with n limbs.

    It takes n steps of t = (t + a[i] * b + q * m) / 2^16, where the quotient digit q makes the
    division exact. A step passes over b, m and t at `span` limbs a cycle. The carries stay in t's
    limbs until the final subtraction. The next q is known 3 cycles into a step, so no step is
    shorter than that.

    A product takes n * max(3, ceil(n / span)) + 3 n / 8 + 12 cycles, whatever the numbers are.
    `read` and `write` may stall. d is written last, so it may be the same register as a or b.
    """

    def __init__(self, spec: EngineSpec, command: Command, wiper: Wiper) -> None:
        super().__init__()
        self.read = RowPort(spec, "big_read")
        self.write = write = RowPort(spec, "big_write")
        self._span = span = span_of(spec.lanes)
        self.factor = LimbMemory("factor", LIMB_BITS, span, wiper)
        self.modulus = LimbMemory("modulus", LIMB_BITS, span, wiper)
        self.total = LimbMemory("total", TOTAL_BITS, span, wiper)

        self._multiplies = self.latch("multiplies", command.is_("montgomery_multiply"))
        self._last_place = self.latch("last_place", command.last_index[:PLACE_BITS])
        # Whether b or m has been copied, and the steps that work on it have yet to end.
        self._stepping = stepping = Signal(name="stepping")
        self._wants_a = Signal(name="wants_a")
        lowest = self._copy(command)
        inverse, inverted = self._invert(lowest)

        # Begin a step when the last has left the first stage, and its quotient is ready.
        begins, continues, exhausted = (
            Signal(name=name) for name in ("begins", "continues", "exhausted")
        )
        begun_1 = self.delay("begun", begins)
        begun_2 = self.delay("begun", begun_1)
        upcoming, has_upcoming = self._feed(command, begins)
        is_settled = self.register("is_settled", 1, has_upcoming & ~begins)
        is_due = self.wire("is_due", 1, stepping & ~continues & ~begun_1 & ~begun_2)
        finishes = self.wire("finishes", 1, is_due & exhausted)
        place, left, is_first = Signal(PLACE_BITS), Signal(PLACE_BITS), Signal()
        span_bits = span.bit_length() - 1
        ends = self.wire("ends", 1, place[span_bits:] == self._last_place[span_bits:])
        sweeps = self.wire("sweeps", 1, begins | continues)
        self.comb += begins.eq(is_due & is_settled & ~exhausted)
        self.sync += [
            If(sweeps, place.eq(Mux(ends, 0, place + span)), continues.eq(~ends)),
            If(sweeps & ends, is_first.eq(0)),
            If(begins, left.eq(left - 1), exhausted.eq(left == 0)),
            If(finishes | inverted, stepping.eq(0)),
            If(self.start, left.eq(command.last_index), exhausted.eq(0), is_first.eq(1)),
        ]

        digit = self.register("digit", LIMB_BITS, upcoming, when=begins)
        quotient = Signal(LIMB_BITS)
        summed_place = self.delay("place", place, 2)
        sums = self._sweep(sweeps, summed_place, self.delay("first", is_first, 2), digit, quotient)

        # q = -(t[0] + a[i] * b[0]) / m modulo 2^16, with the two parts of t[0] caught as they form.
        parts = [Signal(LIMB_BITS, name="lowest_part") for _ in range(2)]
        self.sync += If(self.start, Cat(*parts).eq(0)).Elif(
            begun_2, parts[0].eq(sums[0][LIMB_BITS:]), parts[1].eq(sums[1])
        )
        ahead = self.register("ahead", LIMB_BITS, upcoming * lowest)
        excess = self.wire("excess", LIMB_BITS, parts[0] + parts[1] + ahead)
        self.sync += If(begins, quotient.eq(excess * inverse))

        self.subtracter = subtracter = Subtracter(
            self.total.row, self.modulus.row, self._last_place[3:], write
        )
        row_place = Cat(Constant(0, 3), subtracter.row)
        self.comb += [
            # If a chunk is shorter than a row, the subtracter starts a cycle later. It would
            # otherwise overtake the last step's writes.
            subtracter.start.eq(self.delay("finishes", finishes, 1 + (span < ROW_COEFFICIENTS))),
            self.factor.place.eq(place),
            self.modulus.place.eq(Mux(subtracter.reading, row_place, place)),
            self.total.place.eq(Mux(subtracter.reading, row_place, summed_place)),
            write.register.eq(self.latch("d", command[fields.D])),
        ]
        first_row = Cat(Constant(0, ROW_PLACE_BITS), command[fields.D_PART])
        self.sync += If(self.start, write.row.eq(first_row)).Elif(
            write.granted, write.row.eq(write.row + 1)
        )
        self.last_row_written = Cat(command.last_row[:ROW_PLACE_BITS], command[fields.D_PART])
        self.busy_until(subtracter.done | inverted)

    def _copy(self, command: Command) -> Signal:
        """Fetch b or m into its memory, then set `_stepping`. Return its lowest limb."""
        read, last_row = self.read, self._last_place[3:]
        multiplies = command.is_("montgomery_multiply")
        source = self.latch("source", Mux(multiplies, command[fields.B], command[fields.A]))
        part = self.latch("part", command[fields.B_PART])

        fetching, row = Signal(), Signal(ROW_PLACE_BITS)
        rows_in_word = self.factor.columns // ROW_COEFFICIENTS
        is_last = self.wire("is_last", 1, row == (last_row | (rows_in_word - 1)))
        fetched = self.wire("fetched", 1, fetching & ~self._wants_a & read.ready)
        self.comb += [
            read.valid.eq(fetching | self._wants_a),
            If(~self._wants_a, read.register.eq(source), read.row.eq(Cat(row, part))),
        ]
        self.sync += If(self.start, fetching.eq(1), row.eq(0)).Elif(
            fetched, row.eq(row + 1), fetching.eq(~is_last)
        )

        arrives = self.delay("arrives", fetched, READ_LATENCY)
        place = Cat(Constant(0, 3), self.delay("row", row, READ_LATENCY))
        data = read.data
        if self._span > limits.LIMB_STEP:
            # The last chunk may reach beyond n, and must hold zeros there.
            is_beyond = self.delay("is_beyond", row > last_row, READ_LATENCY)
            data = self.wire("padded", ROW_BITS, Mux(is_beyond, 0, data))
        for memory, chosen in ((self.factor, self._multiplies), (self.modulus, ~self._multiplies)):
            for lane, limb in enumerate(split(data)):
                memory.write(lane, ROW_COEFFICIENTS, arrives & chosen, place, limb)
        self.sync += If(self.delay("copied", fetched & is_last, READ_LATENCY), self._stepping.eq(1))
        return self.register("lowest", LIMB_BITS, data, when=arrives & (place == 0))

    def _invert(self, lowest: Signal) -> tuple[Signal, Signal]:
        """Return -1 / m modulo 2^16, computed a bit a cycle, and a pulse in its last cycle."""
        inverse, rest, count = Signal(LIMB_BITS), Signal(LIMB_BITS), Signal(max=LIMB_BITS)
        inverting = self.wire("inverting", 1, self._stepping & ~self._multiplies)
        evened = self.wire("evened", LIMB_BITS + 1, rest + Mux(rest[0], lowest, 0))
        self.sync += If(self.start, rest.eq(1)).Elif(
            inverting,
            inverse.eq(Cat(inverse[1:], rest[0])),
            rest.eq(evened[1:]),
            count.eq(count + 1),
        )
        return inverse, self.wire("inverted", 1, inverting & (count == LIMB_BITS - 1))

    def _feed(self, command: Command, taken: Signal) -> tuple[Signal, Signal]:
        """Stream the limbs of a. Return the next limb, and whether it is valid."""
        read, wants = self.read, self._wants_a
        row, column, last_row = Signal(ROW_PLACE_BITS), Signal(3), self._last_place[3:]
        has_row, has_more, has_limb = (
            Signal(name=name) for name in ("has_row", "has_more", "has_limb")
        )
        a = self.latch("a", command[fields.A])
        self.comb += If(wants, read.register.eq(a), read.row.eq(row))

        arrives = self.delay("a_arrives", wants & read.ready, READ_LATENCY)
        limbs = self.register("a_row", ROW_BITS, read.data, when=arrives)
        refills = self.wire("refills", 1, has_row & (taken | ~has_limb))
        self.sync += [
            If(wants & read.ready, wants.eq(0), row.eq(row + 1), has_more.eq(row != last_row)),
            If(arrives, has_row.eq(1)),
            If(taken, has_limb.eq(0)),
            If(
                refills,
                has_limb.eq(1),
                column.eq(column + 1),
                If(column == ROW_COEFFICIENTS - 1, has_row.eq(0), wants.eq(has_more)),
            ),
            If(self.start, wants.eq(command.is_("montgomery_multiply")), row.eq(0)),
        ]
        limb = self.register("upcoming", LIMB_BITS, Array(split(limbs))[column], when=refills)
        return limb, has_limb

    def _sweep(
        self, valid: Signal, place: Signal, is_first: Signal, digit: Signal, quotient: Signal
    ) -> list[Signal]:
        """Build the pipeline of a step: read b and m, multiply, add t, and store t one limb lower.

        `valid` belongs to the first stage, and `digit` and `quotient` to the second. `place`,
        `is_first` and the returned sums belong to the third.
        """
        multiplying = self.delay("multiplying", valid)
        adding = self.delay("adding", multiplying)

        def products(memory: LimbMemory, by: Signal) -> list[Signal]:
            limbs = [self.register("limb", LIMB_BITS, limb, when=valid) for limb in memory.chunk]
            return [
                self.register("product", 2 * LIMB_BITS, limb * by, when=multiplying)
                for limb in limbs
            ]

        terms = (products(self.factor, digit), products(self.modulus, quotient), self.total.chunk)
        sums = [
            self.wire("sum", SUM_BITS, first + second + Mux(is_first, 0, total))
            for first, second, total in zip(*terms, strict=True)
        ]
        held = [self.register("held", SUM_BITS, Mux(adding, value, 0)) for value in sums]

        # The top lane needs the lowest sum of the next chunk, so it stores a cycle late. After the
        # last chunk it gets zero, as it should: either no sum follows, or the next step's lowest
        # does, and q has made the low half of that zero.
        stores, place = self.delay("stores", adding), self.delay("stored_at", place)
        for lane, value in enumerate(held):
            high = value[LIMB_BITS:]
            if lane == self._span - 1:
                stores, place, high = (self.delay("late", item) for item in (stores, place, high))
            low = held[(lane + 1) % self._span][:LIMB_BITS]
            self.total.write(
                lane, self._span, stores, place, self.wire("total", TOTAL_BITS, high + low)
            )
        return sums


def _build(site: Site) -> MontgomeryMultiplier:
    unit = MontgomeryMultiplier(site.spec, site.command, site.wiper)
    # A product can lie beyond n, in a later part of its register.
    site.wiper.reaches(unit.start & site.command.having(fields.D), unit.last_row_written)
    return unit


UNIT = Declaration("montgomery_multiplier", _build, (choices.Unit.MONTGOMERY,))
