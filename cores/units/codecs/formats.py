"""Fields of any width, and the formats of the EXTRA_FORMATS unit."""

from collections.abc import Iterable

from litex.soc.interconnect import stream
from migen import Case, Cat, Constant, If, Mux, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, Core, FunctionalUnit, Value, split
from kemsoc.cores.bits import ONES_IN_NIBBLE, mirrored_bits, sign_extended
from kemsoc.cores.control.command import Command
from kemsoc.cores.streams.gearbox import WORD_LAYOUT
from kemsoc.cores.units.ring.reducer import width_mask
from kemsoc.isa.choices import Format
from kemsoc.isa.fields import FORMAT, WIDTH

_WIDTHS = range(1, COEFFICIENT_BITS + 1)


def cut_fields(
    core: Core,
    data: Value,
    width: Value,
    count: int,
    bits: int = COEFFICIENT_BITS,
    widths: Iterable[int] = _WIDTHS,
) -> Signal:
    """The first `count` fields of `data`, each extended to `bits`; zeros for other `widths`."""

    def spread(each: int) -> Value:
        zeros = [Constant(0, bits - each)] if each < bits else []
        return Cat(Cat(field, *zeros) for field in split(data[: count * each], each))

    fields = Signal(count * bits, name="fields")
    core.comb += Case(width, {each: fields.eq(spread(each)) for each in widths})
    return fields


def join_fields(core: Core, coefficients: Value, width: Value) -> Signal:
    """The low `width` bits of each coefficient side by side, with zeros above them."""
    joined = Signal(len(coefficients), name="joined")
    parts = split(coefficients)
    core.comb += Case(width, {each: joined.eq(Cat(c[:each] for c in parts)) for each in _WIDTHS})
    return joined


def mirrored_bytes(word: Value) -> Value:
    """Each byte stays in its place, with its bits in reverse order."""
    return Cat(map(mirrored_bits, split(word, 8)))


class BigEndian:
    """BITS_BE is BITS with the bits of every byte, and of every field, in reverse order."""

    def __init__(self, unit: FunctionalUnit, command: Command) -> None:
        is_chosen = command.having(FORMAT) & (command[FORMAT] == int(Format.BITS_BE))
        self._unit = unit
        self._spare = unit.latch("spare", unit.wire("spare", 4, 16 - command[WIDTH]))
        self.chosen = unit.latch("big_endian", is_chosen)

    def word(self, word: Value) -> Value:
        """A word of the stream, mirrored only if this is the command's format."""
        return Mux(self.chosen, mirrored_bytes(word), word)

    def field(self, value: Value) -> Signal:
        """The low `width` bits of a coefficient, mirrored."""
        mirrored = mirrored_bits(value[:COEFFICIENT_BITS])
        return self._unit.wire("mirrored", COEFFICIENT_BITS, mirrored >> self._spare)


class FieldDecoder(Core):
    """Decodes the formats BITS_BE, BINOMIAL and THIRDS.

    `sink` takes one field a cycle, in its low bits, and `source` gives `group` coefficients at a
    time. Both may stall. The command's fields are latched in `unit`, so this core can be reset
    between commands.
    """

    def __init__(
        self, unit: FunctionalUnit, command: Command, big_endian: BigEndian, group: int
    ) -> None:
        self.sink = sink = stream.Endpoint(WORD_LAYOUT)
        self.source = source = stream.Endpoint([("data", group * COEFFICIENT_BITS)])

        is_thirds = unit.latch("is_thirds", command[FORMAT] == int(Format.THIRDS))
        half = unit.latch("half", command[WIDTH][1:5])
        mask = unit.latch("mask", width_mask(command[WIDTH]))
        low_half = unit.latch("low_half", width_mask(command[WIDTH][1:5])[:8])

        # Invert the high half and count all the ones. Less the half's width, that count is the
        # binomial sample: the ones of the low half minus those of the high half.
        low_mask = self.wire("low_mask", COEFFICIENT_BITS, low_half)
        votes = self.wire("votes", COEFFICIENT_BITS, (sink.data ^ ~low_mask) & mask)
        counts = [self.lookup("ones", 4, ONES_IN_NIBBLE, nibble) for nibble in split(votes, 4)]
        tripled = self.wire("tripled", 32, sink.data[:30] + Cat(0, sink.data[:30]))

        advances = self.wire("advances", 1, ~source.valid | source.ready)
        held = self.register("held", 1, sink.valid, when=advances)
        field = self.register("field", COEFFICIENT_BITS, big_endian.field(sink.data), when=advances)
        low_count, high_count = (
            self.register("count", 4, count, when=advances)
            for count in (
                Mux(is_thirds, tripled[30:], counts[0] + counts[1]),
                Mux(is_thirds, 0, counts[2] + counts[3]),
            )
        )
        small = self.wire("small", 5, low_count + high_count - Mux(is_thirds, 1, half))
        coefficient = Mux(big_endian.chosen, field, sign_extended(small, COEFFICIENT_BITS))

        place = Signal(max=group)
        self.comb += sink.ready.eq(advances)
        self.sync += If(
            advances,
            source.valid.eq(held & (place == group - 1)),
            If(
                held,
                place.eq(place + 1),
                source.data.eq(Cat(source.data[COEFFICIENT_BITS:], coefficient)),
            ),
        )
