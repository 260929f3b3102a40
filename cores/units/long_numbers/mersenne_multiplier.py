"""The PSEUDO_MERSENNE unit: sums and products of long numbers modulo 2^256 - c."""

from migen import Array, Cat, Constant, If, Mux, Replicate, Signal

from kemsoc.cores.base import ROW_COEFFICIENTS, EngineSpec, FunctionalUnit, Value, any_of, split
from kemsoc.cores.bits import sign_extended
from kemsoc.cores.control.command import Command
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.declaration import Declaration, Site
from kemsoc.cores.storage.registers import READ_LATENCY, RowPort
from kemsoc.cores.units.long_numbers.mersenne_lanes import (
    FACTOR_BITS,
    LIMB_BITS,
    STORED_BITS,
    MersenneLanes,
)
from kemsoc.isa import choices, fields
from kemsoc.isa.rows.mersenne import LIMBS, NUMBERS, RESULT, SCALAR, SUBTRACTS, TAKEN, TERMS, C

# Each lane takes a DSP, and the products with c take four.
DSPS = LIMBS + 4
_KINDS = ("modulus", "load", "store", "multiply", "combine")


class MersenneMultiplier(FunctionalUnit):
    """Keeps 16 numbers modulo 2^256 - c, and multiplies the sum of two by the sum of two others.

    Every command reads four terms, one a cycle. The first two add up to the factor b of the lanes,
    and the others to the digits. A product then takes a step for each digit. `mersenne_combine` has
    one step, with its scalar as the digit, and a load is a combination of a register's rows.

    Only this unit can see its numbers. So `busy` falls once the terms are read, and the next
    command arrives while the lanes still work. A product can begin every 18 cycles, or 25 cycles
    after one whose result it names. No duration or address depends on a number, on `taken` or on
    `subtracts`. `read` and `write` may stall.
    """

    def __init__(self, spec: EngineSpec, command: Command, wiper: Wiper) -> None:
        super().__init__()
        self.read = RowPort(spec, "mersenne_read")
        self.write = RowPort(spec, "mersenne_write")
        self._is = is_ = {
            kind: self.latch(f"is_{kind}", command.is_(f"mersenne_{kind}")) for kind in _KINDS
        }
        memory = self.memory("numbers", LIMBS * STORED_BITS, NUMBERS)
        writer = memory.get_port(write_capable=True, async_read=True)
        reader = memory.get_port(async_read=True)
        self.specials += writer, reader

        # Term k is read in the cycle in which reads[k] is high, and a sum is there a cycle after
        # its second term.
        begins = Signal(name="begins")
        reads = [self.delay("reads", begins)]
        for _ in TERMS[1:]:
            reads.append(self.delay("reads", reads[-1]))
        has_b, has_digits = reads[2], self.delay("has_digits", reads[3])
        sums = self._add_terms(command, begins, reads, reader)

        c = self.register("c", C.bits, self.latch("new_c", command[C]), has_digits & is_["modulus"])
        digits = [Signal(FACTOR_BITS, name="digit") for _ in range(LIMBS)]
        self.lanes = lanes = MersenneLanes(c, sums, digits[0])
        launches = self.wire("launches", 1, has_digits & ~is_["store"] & ~is_["modulus"])
        steps_left = Signal(max=LIMBS, name="steps_left")
        self.comb += [lanes.takes_b.eq(has_b), lanes.ends.eq(lanes.steps & (steps_left == 0))]
        self.sync += [
            If(steps_left != 0, steps_left.eq(steps_left - 1)).Else(lanes.steps.eq(0)),
            If(launches, lanes.steps.eq(1), steps_left.eq(Mux(is_["multiply"], LIMBS - 1, 0))),
        ]

        turns, turned, stored = self._store(command, has_digits & is_["store"], digits, c)
        scalar = self.latch("scalar", Mux(command.is_("mersenne_load"), 1, command[SCALAR]))
        first = Mux(is_["multiply"] | is_["store"], sums[0], scalar)
        for digit, new, above in zip(
            digits, [first, *sums[1:]], [*digits[1:], turned], strict=True
        ):
            self.sync += If(has_digits, digit.eq(new)).Elif(lanes.steps | turns, digit.eq(above))

        result = self.latch("result", command[RESULT])
        summed_result = self.register("result", RESULT.bits, result, when=launches)
        written = self.register("written", RESULT.bits, summed_result, when=lanes.summed)
        nearly_writes = self.delay("nearly_writes", lanes.summed)
        self.comb += [
            writer.we.eq(wiper.sweeping | self.delay("writes", nearly_writes)),
            writer.adr.eq(Mux(wiper.sweeping, wiper.row, written)),
            writer.dat_w.eq(Cat(*lanes.limbs)),
        ]

        # A command begins when no number that it names is still being computed, and b will be free.
        pending, is_waiting = Signal(NUMBERS, name="pending"), Signal(name="is_waiting")
        entering, leaving = self._bit(result, launches), self._bit(written, nearly_writes)
        is_held = any_of([self._named(command) & pending, steps_left[2:], self._lacks_rows])
        self.comb += begins.eq(is_waiting & ~is_held)
        self.sync += [
            pending.eq(pending & ~leaving | entering),
            is_waiting.eq(self.start | (is_waiting & ~begins)),
        ]
        self.busy_until(stored | (has_digits & ~is_["store"]))

    def _bit(self, number: Value, is_set: Value) -> Signal:
        """A mask with a bit for each number."""
        return self.wire("bit", NUMBERS, Cat(is_set & (number == k) for k in range(NUMBERS)))

    def _named(self, command: Command) -> Signal:
        """The numbers that the command must wait for. A new modulus waits for them all."""
        mask = Replicate(command.is_("mersenne_modulus"), NUMBERS)
        for field in (RESULT, *TERMS):
            mask |= self._bit(command[field], command.having(field))
        return self.latch("named", mask)

    def _add_terms(
        self, command: Command, begins: Signal, reads: list[Signal], reader: Value
    ) -> list[Signal]:
        """The sum of the terms that were read in the last two cycles. A load has one, its rows."""
        numbers = Array(self.latch("term", command[field]) for field in TERMS)
        place = Signal(max=len(TERMS), name="term_place")
        self.sync += If(any_of([begins, *reads[:-1]]), place.eq(place + 1))
        reader_address = self.register("term_number", RESULT.bits, numbers[place])
        self.comb += reader.adr.eq(reader_address)

        only_y = Constant(0b0100, TAKEN.bits)
        taken = self.latch("taken", Mux(command.is_("mersenne_store"), only_y, command[TAKEN]))
        subtracts = self.latch("subtracts", command[SUBTRACTS])
        # These two are ready a cycle early, since each of them reaches every bit of a term.
        takes = self.register("takes", 1, (Cat(begins, *reads[:-1]) & taken) != 0)
        negated = subtracts & Cat(taken[1], taken[3])
        negates = self.register("negates", 1, (Cat(reads[0], reads[2]) & negated) != 0)
        carry = self.delay("negated", negates)

        sums, loads = [], self._is["load"]
        arrives, row = self._fetch_rows(command), split(self.read.data)
        for lane, limb in enumerate(split(reader.dat_r, STORED_BITS)):
            term = Signal(STORED_BITS, name="term")
            half, column = divmod(lane, ROW_COEFFICIENTS)
            value = Mux(loads, row[column], limb ^ Replicate(negates, STORED_BITS))
            self.sync += If(~loads & ~takes, term.eq(0)).Elif(takes | arrives[half], term.eq(value))
            earlier = self.register("earlier_term", STORED_BITS, Mux(loads, 0, term))
            # The extra lowest bit carries in the 1 that turns a complement into a negation.
            left, right = (Cat(carry, sign_extended(each, FACTOR_BITS)) for each in (earlier, term))
            sums.append(self.wire("sum", FACTOR_BITS + 1, left + right)[1:])
        return sums

    def _fetch_rows(self, command: Command) -> list[Signal]:
        """Read the two rows of a load. Return a pulse for each, which comes with its data."""
        read, is_second = self.read, Signal(name="is_second_row")
        arrives = [
            self.delay("row_arrives", self.wire("asks", 1, read.granted & which), READ_LATENCY)
            for which in (~is_second, is_second)
        ]
        self._lacks_rows = Signal(name="lacks_rows")
        self.comb += [read.register.eq(self.latch("a", command[fields.A])), read.row.eq(is_second)]
        self.sync += [
            If(read.granted, is_second.eq(~is_second), read.valid.eq(~is_second)),
            If(arrives[1], self._lacks_rows.eq(0)),
            If(self.start & command.is_("mersenne_load"), read.valid.eq(1), self._lacks_rows.eq(1)),
        ]
        return arrives

    def _store(
        self, command: Command, begins: Value, digits: list[Signal], c: Signal
    ) -> tuple[Signal, Value, Signal]:
        """Turn the digits through an adder, which resolves their carries, and write them.

        The number lies between -m and m. The first round finds its sign, and the second adds m if
        it is negative. Return when the digits turn, what enters at their top, and when all is done.
        """
        write, turns = self.write, Signal(name="turns")
        count = Signal(max=3 * LIMBS, name="turn_count")
        carry = Signal(FACTOR_BITS, name="carry")
        total = self.wire("turned", FACTOR_BITS, digits[0] + carry)
        minus_c = self.register("minus_c", FACTOR_BITS, 0 - c)
        # A row is written when its limbs have come round to the bottom.
        has_row = (count == 2 * LIMBS - 1) | (count == 2 * LIMBS + ROW_COEFFICIENTS - 1)
        is_second = count[ROW_COEFFICIENTS.bit_length() - 1]
        self.comb += [
            write.register.eq(self.latch("d", command[fields.D])),
            write.row.eq(is_second),
            write.data.eq(Cat(digit[:LIMB_BITS] for digit in digits[:ROW_COEFFICIENTS])),
        ]
        self.sync += [
            If(
                turns,
                count.eq(count + 1),
                carry.eq(sign_extended(total[LIMB_BITS:], FACTOR_BITS)),
                If(count == LIMBS - 1, carry.eq(Mux(total[-1], minus_c, 0))),
                If(has_row, turns.eq(0), write.valid.eq(1)),
            ),
            If(write.granted, write.valid.eq(0), turns.eq(~is_second)),
            If(begins, turns.eq(1), count.eq(0), carry.eq(0)),
        ]
        return turns, total[:LIMB_BITS], self.wire("stored", 1, write.granted & is_second)


def _build(site: Site) -> MersenneMultiplier:
    return MersenneMultiplier(site.spec, site.command, site.wiper)


UNIT = Declaration("mersenne_multiplier", _build, (choices.Unit.PSEUDO_MERSENNE,))
