"""The product of the binary factor and a sparse polynomial."""

from migen import If, Mux, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, Core, FunctionalUnit, Value
from kemsoc.cores.control.command import Command
from kemsoc.cores.storage.registers import RowPort
from kemsoc.cores.storage.wiped_memory import Eraser, WipedMemory
from kemsoc.cores.units.binary.accumulator import READ_CYCLES, WRITE_CYCLES, Accumulator
from kemsoc.cores.units.binary.items import ItemReader
from kemsoc.cores.units.binary.shifter import Shifter
from kemsoc.isa import fields
from kemsoc.isa.rows import binary


class Exponents(Core):
    """Fetches a[i] and b[b_first + i] for each i in turn, from the cycle after `starts`.

    While `valid` is high, `shift` and `addend` are these two, and `is_last` marks the last i. A
    pulse on `takes` asks for the next. `read` may stall.
    """

    def __init__(
        self, unit: FunctionalUnit, starts: Value, command: Command, read: RowPort
    ) -> None:
        self.valid, self.takes = Signal(), Signal()
        self.reader = reader = ItemReader(read, COEFFICIENT_BITS)

        left, is_b = Signal(binary.POSITIONS.bits, name="left"), Signal(name="is_b")
        a_index = Signal(len(reader.index), name="a_index")
        b_index = Signal(len(reader.index), name="b_index")
        a, b = unit.latch("a", command[fields.A]), unit.latch("b", command[fields.B])
        self.shift = self.register("shift", COEFFICIENT_BITS, reader.item, reader.arrives & ~is_b)
        self.addend, self.is_last = reader.item, left == 0
        self.comb += [
            reader.wants.eq((left != 0) & ~self.valid),
            reader.index.eq(Mux(is_b, b_index, a_index)),
            read.register.eq(Mux(is_b, b, a)),
        ]
        self.sync += [
            If(reader.arrives, is_b.eq(~is_b)),
            If(
                reader.arrives & is_b,
                [self.valid.eq(1), left.eq(left - 1)],
                [a_index.eq(a_index + 1), b_index.eq(b_index + 1)],
            ),
            If(self.takes, self.valid.eq(0)),
            If(
                starts,
                left.eq(command[binary.POSITIONS]),
                [a_index.eq(0), b_index.eq(command[binary.B_FIRST])],
            ),
        ]


class SparseProduct(Core):
    """Runs `binary_multiply`, as one rotation of the whole factor for each position.

    A rotation is a frame through the shifter that holds the factor twice, end to end. The second
    half of the shifted frame is then the rotated factor, and is added to the sum. The two copies
    must meet at a word's edge. So a first, shorter frame makes the *aligned* copy, which is the
    factor shifted up until its top bit is that of a word.

    For a factor of w words, a position takes 2w + 1 cycles. `done` pulses once the sum is written.
    """

    def __init__(
        self,
        unit: FunctionalUnit,
        command: Command,
        read: RowPort,
        factor: WipedMemory,
        total: Accumulator,
        eraser: Eraser,
    ) -> None:
        bits, address_bits = len(factor.data), len(factor.read_address)
        place_bits = bits.bit_length() - 1
        starts = self.wire("multiplies", 1, unit.start & command.is_("binary_multiply"))
        self.exponents = exponents = Exponents(unit, starts, command, read)
        self.aligned = aligned = WipedMemory("binary_aligned", bits, 1 << address_bits, eraser)

        # Count through the frames. The frame that aligns has only a second half.
        top = self.wire("top", binary.DEGREE.bits, command[binary.DEGREE] - 1)
        last_address = unit.latch("last_address", top[place_bits:])
        address, time = Signal(address_bits, name="address"), Signal(address_bits + 1, name="time")
        amount = Signal(COEFFICIENT_BITS, name="amount")
        addend = Signal(COEFFICIENT_BITS, name="addend")
        in_frame, in_second_half = Signal(name="in_frame"), Signal(name="in_second_half")
        aligns = Signal(name="aligns")
        keeps = Signal(name="keeps")
        is_last = Signal(name="is_last")
        ends_half = self.wire("ends_half", 1, in_frame & (address == last_address))
        ends = self.wire("ends", 1, ends_half & in_second_half)
        self.comb += [
            exponents.takes.eq(exponents.valid & ~in_frame & ~aligns),
            [copy.read_address.eq(address) for copy in (factor, aligned)],
        ]
        self.sync += [
            If(in_frame, address.eq(address + 1), time.eq(time + 1)),
            If(ends_half, address.eq(0), in_second_half.eq(~in_second_half)),
            If(ends, in_frame.eq(0), time.eq(0), keeps.eq(keeps | ~aligns)),
            If(
                exponents.takes,
                [in_frame.eq(1), is_last.eq(exponents.is_last)],
                [amount.eq(exponents.shift), addend.eq(exponents.addend)],
            ),
            If(
                starts,
                [flag.eq(1) for flag in (in_frame, in_second_half, aligns)],
                amount.eq(self.wire("spare", place_bits, ~top[:place_bits])),
                keeps.eq(command[fields.ADDS]),
            ),
        ]

        # A word is read in as many cycles as the accumulator takes for its own.
        copy = Mux(self.delay("in_second_half", in_second_half), factor.word, aligned.word)
        word = self.register("word", bits, Mux(self.delay("reads", in_frame), copy, 0))
        self.shifter = shifter = Shifter(
            word,
            self.delay("valid", in_frame, READ_CYCLES),
            self.delay("time", time, READ_CYCLES),
            self.delay("amount", amount, READ_CYCLES),
            eraser,
        )

        def beside(name: str, value: Value, more: int = 0) -> Signal:
            """Delay a value until the accumulator must know it, and then `more` cycles."""
            return self.delay(name, self.wire(name, len(value), value), shifter.latency + more)

        has_addend = unit.latch("with_b", command[binary.WITH_B]) & (address == addend[place_bits:])
        adds_to_sum = self.wire("adds_to_sum", 1, in_second_half & ~aligns)
        added_bit = self.wire("added_bit", bits, beside("hits", has_addend & adds_to_sum, 1))
        added = self.register("added", bits, added_bit << beside("place", addend[:place_bits], 1))
        self.comb += [
            total.updates.eq(beside("updates", adds_to_sum)),
            total.address.eq(beside("address", address)),
            total.keeps.eq(beside("keeps", keeps)),
            total.term.eq(shifter.shifted ^ added),
            aligned.writes.eq(beside("aligns", aligns & in_frame, READ_CYCLES)),
            aligned.write_address.eq(self.delay("aligned_address", total.address, READ_CYCLES)),
            aligned.data.eq(shifter.shifted),
        ]
        self.sync += If(beside("is_aligned", ends & aligns, READ_CYCLES), aligns.eq(0))
        self.done = beside("done", ends & is_last & ~aligns, WRITE_CYCLES)
