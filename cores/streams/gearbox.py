"""Streams of words, bytes and bits, and the conversions between them."""

from litex.soc.interconnect import stream
from migen import Array, Cat, Constant, If, Mux, Signal

from kemsoc.cores.base import Core, Value, split
from kemsoc.cores.bits import shifted_up
from kemsoc.isa import fields

WORD_LAYOUT = [("data", 32)]
DOUBLE_WORD_LAYOUT = [("data", 64)]


def bytes_layout(bits: int) -> list[tuple[str, int]]:
    """A stream whose `size` counts the valid bytes in `data`. The other bytes are zero."""
    return [("data", bits), ("size", (bits // 8).bit_length())]


# A consumer of this layout always gets 4 bytes a word, except in a stream's last word.
BYTES_LAYOUT = bytes_layout(32)


def _in_bits(units: Value, unit_bits: int) -> Value:
    return shifted_up(units, unit_bits.bit_length() - 1)


def lowest(data: Value, size: Value, unit_bits: int = 8) -> Value:
    """The lowest `size` * `unit_bits` bits of `data`, with zeros above them."""
    return Cat(Mux(size > place, unit, 0) for place, unit in enumerate(split(data, unit_bits)))


class Trimmer(Core):
    """Cuts an endless stream of words to `length` bytes (at least 1), and marks the last word.

    `start` loads `length`. `size` tells the producer how much of its current word is taken, in
    units of `unit_bits`, and `final` that this word is the last. The latency is one cycle, and both
    streams may stall.

    If `step` is given, its value at `start` is the number of units to take from each word.
    """

    def __init__(self, bits: int = 32, unit_bits: int = 8, step: Value = None) -> None:
        per_word, per_byte = bits // unit_bits, 8 // unit_bits
        self.start = Signal()
        self.length = Signal(fields.LENGTH.bits)
        self.busy = Signal()
        self.size = Signal(max=per_word + 1)
        self.final = Signal()
        self.sink = sink = stream.Endpoint([("data", bits)])
        self.source = source = stream.Endpoint(bytes_layout(bits))

        if step is None:
            step = stride = Constant(per_word)
        else:
            stride = self.register("stride", len(self.size), step, when=self.start)
        units = _in_bits(self.length, per_byte)
        left = Signal(len(units))
        taking = Signal()
        self.comb += [
            self.size.eq(Mux(self.final, left[: len(self.size)], stride)),
            self.busy.eq(taking | source.valid),
            sink.ready.eq(taking & (~source.valid | source.ready)),
        ]
        self.sync += [
            If(source.ready, source.valid.eq(0)),
            If(self.start, taking.eq(1), left.eq(units), self.final.eq(units <= step)),
            If(
                sink.ready,
                source.last.eq(self.final),
                source.size.eq(self.size[per_byte.bit_length() - 1 :]),
                source.data.eq(lowest(sink.data, self.size, unit_bits)),
                If(
                    sink.valid,
                    taking.eq(~self.final),
                    left.eq(left - stride),
                    self.final.eq(left <= Cat(0, stride)),
                    source.valid.eq(1),
                ),
            ),
        ]


class Halver(Core):
    """Passes the bytes of 64-bit words on, 4 at a time unless the input `keeps_whole` is high.

    It has no latency, and both streams may stall.
    """

    def __init__(self) -> None:
        self.keeps_whole = Signal()
        self.sink = sink = stream.Endpoint(bytes_layout(64))
        self.source = source = stream.Endpoint(bytes_layout(64))

        is_upper = Signal()
        has_more = self.wire("has_more", 1, ~self.keeps_whole & ~is_upper & (sink.size > 4))
        self.comb += [
            source.valid.eq(sink.valid),
            source.last.eq(sink.last & ~has_more),
            source.data.eq(Cat(Mux(is_upper, sink.data[32:], sink.data[:32]), sink.data[32:])),
            source.size.eq(sink.size),
            If(has_more, source.size.eq(4)).Elif(is_upper, source.size.eq(sink.size - 4)),
            sink.ready.eq(source.ready & ~has_more),
        ]
        self.sync += If(source.valid & source.ready, is_upper.eq(has_more))


class BitReader(Core):
    """Reads a stream of words as a stream of bits.

    `source` shows the next 32 bits, and each transfer consumes `step` * `unit_bits` of them, at
    most 32. It reads up to two words ahead in `sink`. Both streams may stall.
    """

    def __init__(self, unit_bits: int) -> None:
        per_word = 32 // unit_bits
        self.sink = sink = stream.Endpoint(WORD_LAYOUT)
        self.source = source = stream.Endpoint(WORD_LAYOUT)
        self.step = Signal(max=per_word + 1)

        words = Signal(64)
        held = Signal(2)
        offset = Signal(max=per_word)
        moved = self.wire("moved", len(offset) + 1, offset + self.step)
        taken = source.valid & source.ready
        spent = self.wire("spent", 1, taken & moved[-1])
        arrived = self.wire("arrived", 1, sink.valid & sink.ready)
        self.comb += [
            source.valid.eq(held[1]),
            source.data.eq(words >> _in_bits(offset, unit_bits)),
            sink.ready.eq(~held[1] | spent),
        ]
        self.sync += [
            If(arrived, words.eq(Cat(words[32:], sink.data))),
            If(taken, offset.eq(moved)),
            If(arrived & ~spent, held.eq(held + 1)).Elif(spent & ~arrived, held.eq(1)),
        ]


class RingReader(Core):
    """A larger and faster BitReader, which keeps four words of `word_bits` in a ring.

    `source` shows `bits` bits, which are one word or two. Only those that `step` consumes are
    valid. `sink.ready` does not depend on `source.ready`.
    """

    WORDS = 4

    def __init__(self, unit_bits: int, word_bits: int, bits: int) -> None:
        per_word = word_bits // unit_bits
        self.sink = sink = stream.Endpoint([("data", word_bits)])
        self.source = source = stream.Endpoint([("data", bits)])
        self.step = Signal(max=bits // unit_bits + 1)

        words = [Signal(word_bits, name="ring", reset_less=True) for _ in range(self.WORDS)]
        # Both pointers have one bit more than an address, which tells a full ring from an empty.
        written = Signal(max=2 * self.WORDS)
        offset, oldest = Signal(max=per_word), Signal.like(written)
        level = Signal(max=self.WORDS * per_word + 1)

        shown = bits // word_bits + 1
        turned = Array(Cat(*(2 * words)[first : first + shown]) for first in range(self.WORDS))
        in_order = self.wire("in_order", shown * word_bits, turned[oldest[:-1]])
        arrived = self.wire("arrived", 1, sink.valid & sink.ready)
        raised = self.wire("raised", len(level), level + Mux(arrived, per_word, 0))
        self.comb += [
            source.valid.eq(level >= self.step),
            source.data.eq(in_order >> _in_bits(offset, unit_bits)),
            sink.ready.eq((written ^ oldest) != self.WORDS),
        ]
        self.sync += [
            If(
                arrived,
                written.eq(written + 1),
                [If(written[:-1] == at, word.eq(sink.data)) for at, word in enumerate(words)],
            ),
            level.eq(raised),
            If(
                source.valid & source.ready,
                level.eq(raised - self.step),
                Cat(offset, oldest).eq(Cat(offset, oldest) + self.step),
            ),
        ]


def bit_reader(unit_bits: int, word_bits: int, bits: int) -> BitReader | RingReader:
    """The smallest reader that takes words of `word_bits` and shows `bits`."""
    return BitReader(unit_bits) if bits == 32 else RingReader(unit_bits, word_bits, bits)


class BitWriter(Core):
    """Packs pieces of `size` * `unit_bits` bits from `sink` into words of `bits` at `source`.

    The bits of `sink.data` above a piece must be zero. A word carries the `last` mark of the piece
    that completed it. The latency is one cycle, and both streams may stall.
    """

    def __init__(self, unit_bits: int, bits: int = 32) -> None:
        per_word = bits // unit_bits
        self.sink = sink = stream.Endpoint([("data", bits), ("size", per_word.bit_length())])
        self.source = source = stream.Endpoint([("data", bits)])

        pending = Signal(bits)
        fill = Signal(max=per_word)
        joined = self.wire("joined", 2 * bits, pending | (sink.data << _in_bits(fill, unit_bits)))
        filled = self.wire("filled", len(fill) + 1, fill + sink.size)
        self.comb += sink.ready.eq(~source.valid | source.ready)
        self.sync += [
            If(source.ready, source.valid.eq(0)),
            If(
                sink.valid & sink.ready,
                fill.eq(filled),
                pending.eq(Mux(filled[-1], joined[bits:], joined[:bits])),
                source.valid.eq(filled[-1]),
                source.last.eq(sink.last),
                source.data.eq(joined[:bits]),
            ),
        ]
