"""The datapath of `split`, which cuts numbers into digits."""

from functools import reduce
from operator import or_

from litex.soc.interconnect import stream
from migen import Cat, Constant, If, Mux, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, Core, Value, any_of
from kemsoc.cores.streams.serialisers import BYTE_LAYOUT, COEFFICIENT_LAYOUT
from kemsoc.cores.units.codecs.groups import MOST_BYTES, MOST_DIGITS, RADIX_BITS, Groups

_DIGIT_BITS = RADIX_BITS - 1
_HEAD_BYTES = COEFFICIENT_BITS // 8
# Every chain but the first takes only groups up to this size, the head's bytes included.
_SHORT_DIGITS, _SHORT_BYTES = 2, 4


class DigitCell(Core):
    """Divides a number that arrives a nibble a cycle, highest first, by `radix`.

    The quotient leaves in the same form a cycle later. `digit` is the remainder while `done`.
    An idle cycle must follow the `last` nibble.
    """

    def __init__(self, advance: Value, valid: Value, last: Value, nibble: Value) -> None:
        self.radix = Signal(RADIX_BITS)
        self.thrice = Signal(RADIX_BITS + 1)
        self.digit = Signal(_DIGIT_BITS)
        self.valid = self.register("valid", 1, valid, when=advance)
        self.done = self.register("done", 1, valid & last, when=advance)

        high, remainder = self._divide(Cat(nibble[2:], self.digit))
        low, remainder = self._divide(Cat(nibble[:2], remainder))
        self.quotient = self.register("quotient", 4, Cat(low, high), when=advance)
        self.sync += If(
            advance, If(self.done, self.digit.eq(0)).Elif(valid, self.digit.eq(remainder))
        )

    def _divide(self, value: Value) -> tuple[Signal, Signal]:
        """Two bits of quotient and the remainder, by three subtractions side by side."""
        once, twice, thrice = (
            self.wire("difference", len(value) + 1, value - multiple)
            for multiple in (self.radix, Cat(0, self.radix), self.thrice)
        )
        remainder = Mux(twice[-1], Mux(once[-1], value, once), Mux(thrice[-1], twice, thrice))
        borrows = Cat(Mux(twice[-1], once[-1], thrice[-1]), twice[-1])
        return self.wire("quotient", 2, ~borrows), self.wire("remainder", _DIGIT_BITS, remainder)


class DividerChain(Core):
    """A row of `cells`, each of which divides the quotient of the one before it.

    load       input: take `number`, whose highest `nibbles` nibbles count
    feeding    output: the last number is still entering, so `load` must wait
    busy       output: a digit is on its way

    Only the first `digits` cells work. Each is `done` one cycle after the one before it.
    """

    def __init__(
        self, length: int, advance: Value, number: Value, nibbles: Value, digits: Value
    ) -> None:
        self.load = Signal()
        self.feeding = feeding = Signal()

        rest, left = Signal(len(number)), Signal(len(nibbles))
        self.sync += If(self.load, feeding.eq(1), rest.eq(number), left.eq(nibbles)).Elif(
            advance & feeding,
            feeding.eq(left != 1),
            rest.eq(Cat(Constant(0, 4), rest)),
            left.eq(left - 1),
        )
        valid = self.register("fed", 1, feeding, when=advance)
        last = self.register("fed_last", 1, left == 1, when=advance)
        nibble = self.register("nibble", 4, rest[-4:], when=advance)

        self.cells: list[DigitCell] = []
        in_flight = [feeding, valid]
        for rank in range(length):
            cell = DigitCell(advance, valid & (digits > rank), last, nibble)
            self.submodules += cell
            self.cells.append(cell)
            valid, last, nibble = cell.valid, cell.done, cell.quotient
            in_flight.append(valid)
        self.busy = self.wire("chain_busy", 1, any_of(in_flight))


class Splitter(Core):
    """Cuts each group's number into digits, in one of `chain_count` chains of dividers.

    bytes      input stream: the number's low bytes
    heads      input stream, used with `has_heads`: its head, which is the 16 bits above those bytes
    source     output stream: the digits, lowest first
    next       output: pulses when a group has been taken

    The last quotient is dropped, so every digit is in range. A number of k bytes, its head
    included, occupies a chain for 2k + 1 cycles. All groups but the last are equally long, so their
    digits leave in order whichever chains they take. Every stream may stall.
    """

    def __init__(self, groups: Groups, enable: Value, has_heads: Value, chain_count: int) -> None:
        self.bytes = stream.Endpoint(BYTE_LAYOUT)
        self.heads = stream.Endpoint(COEFFICIENT_LAYOUT)
        self.source = source = stream.Endpoint(COEFFICIENT_LAYOUT)
        self.next = Signal()
        advance = source.ready

        # Division starts at the highest byte, so one number is gathered while others are divided.
        number, is_full = self._gather(groups, enable, has_heads)
        size = self.wire("size", 4, groups.size + Mux(has_heads, _HEAD_BYTES, 0))
        nibbles = self.register("nibbles", 5, Mux(size == 0, 1, Cat(0, size)))
        digits = self.register("digits", len(groups.digits), groups.digits, when=self.next)
        first = DividerChain(MOST_DIGITS, advance, number, nibbles, digits)
        others = [
            DividerChain(_SHORT_DIGITS, advance, number[-8 * _SHORT_BYTES :], nibbles, digits)
            for _ in range(chain_count - 1)
        ]
        chains = [first, *others]
        self.submodules += chains
        self.busy = self.wire("splitter_busy", 1, any_of([chain.busy for chain in chains]))

        # The very last digit has a radix of its own. That changes a cell of the first chain, so
        # the last group waits until all the others have left.
        radix = self.wire("radix", RADIX_BITS, Mux(enable, groups.last_radix, groups.radix))
        thrice = self.wire("thrice", RADIX_BITS + 1, radix + Cat(0, radix))
        for chain in chains:
            for rank, cell in enumerate(chain.cells):
                changes = ~enable
                if chain is first:
                    changes |= self.next & groups.is_last & (groups.digits == rank + 1)
                self.sync += If(changes, cell.radix.eq(radix), cell.thrice.eq(thrice))
        is_free = [~Mux(groups.is_last, self.busy, first.feeding)]
        if others:
            fits = (groups.digits <= _SHORT_DIGITS) & (size <= _SHORT_BYTES) & ~groups.is_last
            is_short = self.register("is_short", 1, fits)
            is_free += [is_short & ~chain.feeding for chain in others]

        # One digit leaves in a cycle, so a group starts at least `digits` cycles after the last.
        pause = Signal.like(digits)
        self.sync += If(self.next, pause.eq(groups.digits - 1)).Elif(
            advance & (pause != 0), pause.eq(pause - 1)
        )
        is_due = self.wire("is_due", 1, is_full & advance & (pause == 0))
        cells = [cell for chain in chains for cell in chain.cells]
        self.comb += [
            self.next.eq(is_due & any_of(is_free)),
            *(
                chain.load.eq(is_due & is_free[rank] & ~any_of(is_free[:rank]))
                for rank, chain in enumerate(chains)
            ),
            source.valid.eq(any_of([cell.done for cell in cells])),
            source.data.eq(reduce(or_, (Mux(cell.done, cell.digit, 0) for cell in cells))),
        ]

    def _gather(self, groups: Groups, enable: Value, has_heads: Value) -> tuple[Value, Signal]:
        """Return a group's number, with its highest byte at the top, and whether all of it is in.

        The bytes shift in from above: below the head if there is one, and else through its place.
        """
        bytes_, heads = self.bytes, self.heads
        top, below = Signal(COEFFICIENT_BITS), Signal(8 * MOST_BYTES)
        count, has_head, is_full = Signal.like(groups.size), Signal(), Signal()
        counted = self.wire("counted", len(count), count + 1)
        active = self.wire("active", 1, enable & groups.pending)
        self.comb += [
            bytes_.ready.eq(active & (count != groups.size)),
            heads.ready.eq(active & has_heads & ~has_head),
        ]
        bytes_end = ~bytes_.ready | (bytes_.valid & (counted == groups.size))
        self.sync += [
            If(
                bytes_.valid & bytes_.ready,
                count.eq(counted),
                below.eq(Cat(below[8:], Mux(has_heads, bytes_.data, top[:8]))),
                If(~has_heads, top.eq(Cat(top[8:], bytes_.data))),
            ),
            If(heads.valid & heads.ready, has_head.eq(1), top.eq(heads.data)),
            is_full.eq(bytes_end & (~heads.ready | heads.valid)),
            If(~active | self.next, count.eq(0), has_head.eq(0), is_full.eq(0), top.eq(0)),
        ]
        return self.wire("number", len(below) + len(top), Cat(below, top)), is_full
