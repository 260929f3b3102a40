"""The unit of `store`, which encodes coefficients as bytes."""

from litex.soc.interconnect import stream
from migen import Cat, If, Mux, ResetInserter, Signal

from kemsoc.cores.base import (
    COEFFICIENT_BITS,
    ROW_BITS,
    Core,
    EngineSpec,
    FunctionalUnit,
    Value,
    split,
)
from kemsoc.cores.control.command import Command
from kemsoc.cores.declaration import Declaration
from kemsoc.cores.storage.registers import READ_LATENCY, RowPort
from kemsoc.cores.streams.gearbox import BitWriter, Trimmer
from kemsoc.cores.units.codecs.formats import BigEndian, mirrored_bits, mirrored_bytes
from kemsoc.cores.units.codecs.unpacker import TRIT_PAIRS
from kemsoc.cores.units.ring.reducer import width_mask
from kemsoc.isa import table
from kemsoc.isa.table import Format

# The base-3 digit of a coefficient, by its low two bits.
_DIGIT = (0, 1, 2, 2)


class PairReader(Core):
    """Streams a register to `source` as pairs of coefficients, from its start until it is reset.

    It reads one row ahead, which sustains a pair a cycle.
    """

    def __init__(self, read: RowPort, enable: Signal) -> None:
        self.rows = rows = stream.PipeValid([("data", ROW_BITS)])
        self.pairs = pairs = stream.Converter(ROW_BITS, 2 * COEFFICIENT_BITS)
        self.source = pairs.source

        ahead = rows.sink
        asked = Signal()
        arrives = self.delay("arrives", read.granted, READ_LATENCY)
        self.comb += [read.valid.eq(enable & ~asked), rows.source.connect(pairs.sink)]
        self.sync += [
            If(read.granted, asked.eq(1), read.row.eq(read.row + 1)),
            If(arrives, ahead.valid.eq(1), ahead.data.eq(read.data)),
            If(ahead.valid & ahead.ready, ahead.valid.eq(0), asked.eq(0)),
        ]


class Packer(FunctionalUnit):
    """Encodes a register as `length` bytes at `source`, two coefficients a cycle.

    If the coefficients end first, zeros follow. `read` and `source` may stall.
    """

    def __init__(self, spec: EngineSpec, command: Command) -> None:
        super().__init__()
        self.read = RowPort(spec, "packer_read")
        self.reader = reader = ResetInserter()(PairReader(self.read, self.busy))
        self.writer = writer = ResetInserter()(BitWriter(1))
        self.trimmer = trimmer = Trimmer()
        self.source = trimmer.source

        is_trits = self.latch("is_trits", command[table.FORMAT] == int(Format.TRITS))
        width = self.latch("width", command[table.WIDTH][:5])
        mask = self.latch("mask", width_mask(command[table.WIDTH]))
        self.comb += [
            self.read.register.eq(self.latch("a", command[table.A])),
            trimmer.start.eq(self.start),
            trimmer.length.eq(command[table.LENGTH]),
            self.busy.eq(trimmer.busy),
            reader.reset.eq(~self.busy),
            writer.reset.eq(~self.busy),
            writer.source.connect(trimmer.sink, omit={"data"}),
        ]

        word, coefficients = writer.source.data, split(reader.source.data)
        if spec.has(table.Unit.EXTRA_FORMATS):
            big_endian = BigEndian(self, command)
            word = big_endian.word(word)
            coefficients = [Mux(big_endian.chosen, big_endian.field(c), c) for c in coefficients]
        if has_octals := spec.has(table.Unit.TRIT_FORMATS):
            is_octal = self.latch("is_octal", command.chooses(table.FORMAT, Format.OCTAL_PAIRS))
            word = Mux(is_octal, mirrored_bytes(writer.source.data), word)
        self.comb += trimmer.sink.data.eq(word)

        left = Signal(spec.index_bits + 1)
        pair = [
            self.wire("coefficient", COEFFICIENT_BITS, Mux(left > place, coefficient, 0))
            for place, coefficient in enumerate(coefficients)
        ]

        # Collect a piece for the writer: two fields, or ten digits that make two bytes.
        fields = Signal(2 * COEFFICIENT_BITS)
        digits = Signal(4 * TRIT_PAIRS)
        trit_pair = Signal(max=TRIT_PAIRS)
        collected = Signal()
        advances = self.wire("advances", 1, ~writer.sink.valid | writer.sink.ready)
        piece_ends = ~is_trits | (trit_pair == TRIT_PAIRS - 1)
        two_bytes = Cat(self._byte(five) for five in split(digits, 10))
        self.comb += [
            reader.source.ready.eq(advances),
            writer.sink.size.eq(Mux(is_trits, 16, Cat(0, width))),
        ]
        self.sync += [
            If(
                advances,
                collected.eq(reader.source.valid & piece_ends),
                If(
                    reader.source.valid,
                    left.eq(Mux(left > 1, left - 2, 0)),
                    trit_pair.eq(Mux(piece_ends, 0, trit_pair + 1)),
                    fields.eq(Cat(coefficient & mask for coefficient in pair)),
                    digits.eq(Cat(digits[4:], *(coefficient[:2] for coefficient in pair))),
                ),
                writer.sink.valid.eq(collected),
                writer.sink.data.eq(Mux(is_trits, two_bytes, fields[:16] | (fields[16:] << width))),
            ),
            If(
                ~self.busy,
                left.eq(command[table.COUNT]),
                trit_pair.eq(0),
                collected.eq(0),
                writer.sink.valid.eq(0),
            ),
        ]
        if has_octals:
            octals = [(3 * _DIGIT[bits & 3] + _DIGIT[bits >> 2]) % 8 for bits in range(16)]
            octal = mirrored_bits(self.lookup("octal", 4, octals, digits[-4:])[:3])
            self.comb += If(is_octal, writer.sink.size.eq(3))
            self.sync += If(is_octal & advances, writer.sink.data.eq(octal))

    def _byte(self, five: Value) -> Signal:
        """Five coefficients, given by their low two bits, as a base-3 number. -1 is digit 2."""
        pairs = [_DIGIT[bits & 3] + 3 * _DIGIT[bits >> 2] for bits in range(16)]
        low = self.lookup("low_digits", 8, pairs, five[:4])
        middle = self.lookup("middle_digits", 8, [9 * value for value in pairs], five[4:8])
        high = self.lookup("high_digit", 8, [81 * value for value in _DIGIT], five[8:])
        return self.wire("byte", 8, low + middle + high)


UNIT = Declaration("packer", lambda site: Packer(site.spec, site.command), streams=True)
