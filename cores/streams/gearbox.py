"""Streams of words, bytes and bits, and the conversions between them."""

from litex.soc.interconnect import stream
from migen import Cat, Constant, If, Mux, Signal

from kemsoc.cores.base import Core, Value, split
from kemsoc.isa import table

WORD_LAYOUT = [("data", 32)]
DOUBLE_WORD_LAYOUT = [("data", 64)]
# `size` is the number of valid bytes in `data`. It is 4 except in a stream's last word, whose
# unused bytes are zero.
BYTES_LAYOUT = [("data", 32), ("size", 3)]


def _in_bits(units: Value, unit_bits: int) -> Value:
    return Cat(Constant(0, unit_bits.bit_length() - 1), units) if unit_bits > 1 else units


class Trimmer(Core):
    """Cuts an endless stream of words to `length` bytes (at least 1), and marks the last word.

    `start` loads `length`. `size` tells the producer how many bytes of its current word are taken,
    and `final` that this word is the last. The latency is one cycle, and both streams may stall.
    """

    def __init__(self) -> None:
        self.start = Signal()
        self.length = Signal(table.LENGTH.bits)
        self.busy = Signal()
        self.size = Signal(3)
        self.final = Signal()
        self.sink = sink = stream.Endpoint(WORD_LAYOUT)
        self.source = source = stream.Endpoint(BYTES_LAYOUT)

        left = Signal.like(self.length)
        taking = Signal()
        self.comb += [
            self.size.eq(Mux(self.final, left[:3], 4)),
            self.busy.eq(taking | source.valid),
            sink.ready.eq(taking & (~source.valid | source.ready)),
        ]
        kept = [Mux(self.size > place, byte, 0) for place, byte in enumerate(split(sink.data, 8))]
        self.sync += [
            If(source.ready, source.valid.eq(0)),
            If(self.start, taking.eq(1), left.eq(self.length), self.final.eq(self.length <= 4)),
            If(
                sink.valid & sink.ready,
                taking.eq(~self.final),
                left.eq(left - 4),
                self.final.eq(left <= 8),
                source.valid.eq(1),
                source.last.eq(self.final),
                source.size.eq(self.size),
                source.data.eq(Cat(*kept)),
            ),
        ]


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


class BitWriter(Core):
    """Packs pieces of `size` * `unit_bits` bits from `sink` into 32-bit words at `source`.

    The bits of `sink.data` above a piece must be zero. A word carries the `last` mark of the piece
    that completed it. The latency is one cycle, and both streams may stall.
    """

    def __init__(self, unit_bits: int) -> None:
        per_word = 32 // unit_bits
        self.sink = sink = stream.Endpoint([("data", 32), ("size", per_word.bit_length())])
        self.source = source = stream.Endpoint(WORD_LAYOUT)

        pending = Signal(32)
        fill = Signal(max=per_word)
        joined = self.wire("joined", 64, pending | (sink.data << _in_bits(fill, unit_bits)))
        filled = self.wire("filled", len(fill) + 1, fill + sink.size)
        self.comb += sink.ready.eq(~source.valid | source.ready)
        self.sync += [
            If(source.ready, source.valid.eq(0)),
            If(
                sink.valid & sink.ready,
                fill.eq(filled),
                pending.eq(Mux(filled[-1], joined[32:], joined[:32])),
                source.valid.eq(filled[-1]),
                source.last.eq(sink.last),
                source.data.eq(joined[:32]),
            ),
        ]
