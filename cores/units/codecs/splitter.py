"""The datapath of `split`, which cuts numbers into digits."""

from functools import reduce
from operator import or_

from litex.soc.interconnect import stream
from migen import Array, Cat, If, Mux, Signal

from kemsoc.cores.base import Core, Value, any_of, split
from kemsoc.cores.streams.serialisers import BYTE_LAYOUT, COEFFICIENT_LAYOUT
from kemsoc.cores.units.codecs.groups import MOST_BYTES, MOST_DIGITS, RADIX_BITS, Groups

_DIGIT_BITS = RADIX_BITS - 1
# Shorter numbers get leading zeros, or their digits would leave together with the previous ones.
_FEWEST_BYTES = 3


class DigitCell(Core):
    """Divide a number that arrives a nibble a cycle, highest first, by `radix`.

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


class Splitter(Core):
    """Cuts each group's number into digits, in a chain of dividers that pass on their quotients.

    bytes      input stream: the number's low bytes
    heads      input stream, used with `has_heads`: its head, which is the 16 bits above those bytes
    source     output stream: the digits, lowest first
    next       output: pulses when a group has been taken

    The last quotient is dropped, so every digit is in range. A number of k bytes, its head
    included, takes 2 max(k, 3) + 1 cycles. Every stream may stall.
    """

    def __init__(self, groups: Groups, enable: Value, has_heads: Value) -> None:
        self.bytes = stream.Endpoint(BYTE_LAYOUT)
        self.heads = stream.Endpoint(COEFFICIENT_LAYOUT)
        self.source = source = stream.Endpoint(COEFFICIENT_LAYOUT)
        self.next = Signal()
        self.busy = Signal()

        # Division starts at the highest byte, so one number is gathered while another is fed.
        gathered, top, is_full = self._gather(groups, enable, has_heads)
        number = self.register("number", len(gathered), gathered, when=self.next)
        digits = self.register("digits", len(groups.digits), groups.digits, when=self.next)
        advance = source.ready
        feeding, place = Signal(), Signal(len(top) + 1)
        self.sync += If(self.next, feeding.eq(1), place.eq(Cat(1, top))).Elif(
            advance & feeding, feeding.eq(place != 0), place.eq(place - 1)
        )
        valid = self.register("fed", 1, feeding, when=advance)
        last = self.register("fed_last", 1, place == 0, when=advance)
        nibble = self.register("nibble", 4, Array(split(number, 4))[place], when=advance)

        radix = self.wire("radix", RADIX_BITS, Mux(enable, groups.last_radix, groups.radix))
        thrice = self.wire("thrice", RADIX_BITS + 1, radix + Cat(0, radix))
        cells, in_flight = [], [feeding, valid]
        for rank in range(MOST_DIGITS):
            cell = DigitCell(advance, valid & (digits > rank), last, nibble)
            self.submodules += cell
            is_very_last = self.next & groups.is_last & (groups.digits == rank + 1)
            self.sync += If(~enable | is_very_last, cell.radix.eq(radix), cell.thrice.eq(thrice))
            valid, last, nibble = cell.valid, cell.done, cell.quotient
            cells.append(cell)
            in_flight.append(valid)

        # The last group changes the cells' settings, so it waits until they are empty.
        self.comb += [
            self.busy.eq(any_of(in_flight)),
            self.next.eq(is_full & advance & ~Mux(groups.is_last, self.busy, feeding)),
            source.valid.eq(any_of([cell.done for cell in cells])),
            source.data.eq(reduce(or_, (Mux(cell.done, cell.digit, 0) for cell in cells))),
        ]

    def _gather(
        self, groups: Groups, enable: Value, has_heads: Value
    ) -> tuple[Value, Signal, Signal]:
        """Return a group's bytes and head, the index of the top byte, and whether all are in."""
        place, is_full = Signal(4), Signal()
        top = Signal(4, reset=_FEWEST_BYTES - 1)
        size = self.wire("size", 4, groups.size + Cat(0, has_heads))
        self.sync += top.eq(Mux(size < _FEWEST_BYTES, _FEWEST_BYTES, size) - 1)

        active = self.wire("active", 1, enable & groups.pending & ~is_full)
        on_bytes = self.wire("on_bytes", 1, place < groups.size)
        on_head = self.wire("on_head", 1, has_heads & (place == groups.size))
        moves = self.wire(
            "moves", 1, active & Mux(on_bytes, self.bytes.valid, ~on_head | self.heads.valid)
        )
        above = self.register("above", 8, Mux(on_head, self.heads.data[8:], 0), when=moves)
        byte = self.wire(
            "byte", 8, Mux(on_bytes, self.bytes.data, Mux(on_head, self.heads.data[:8], above))
        )
        self.comb += [self.bytes.ready.eq(active & on_bytes), self.heads.ready.eq(active & on_head)]
        self.sync += If(~enable | self.next, place.eq(0), is_full.eq(0)).Elif(
            moves, place.eq(place + 1), is_full.eq(place == top)
        )
        gathered = [
            self.register("gathered", 8, byte, when=active & (place == at))
            for at in range(MOST_BYTES + 2)
        ]
        return Cat(*gathered), top, is_full
