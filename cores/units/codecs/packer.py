"""The unit of `store`, which encodes coefficients as bytes."""

from migen import Cat, If, Mux, ResetInserter, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, EngineSpec, FunctionalUnit, Value, split
from kemsoc.cores.bits import mirrored_bits
from kemsoc.cores.control.command import Command
from kemsoc.cores.declaration import Declaration
from kemsoc.cores.storage.registers import RowPort
from kemsoc.cores.streams.gearbox import BitWriter, Halver, Trimmer, lowest
from kemsoc.cores.streams.row_reader import RowReader
from kemsoc.cores.units.codecs.formats import BigEndian, join_fields, mirrored_bytes
from kemsoc.cores.units.codecs.unpacker import TRITS_IN_BYTE
from kemsoc.cores.units.hashes import widths
from kemsoc.isa import choices
from kemsoc.isa.choices import Format, Port
from kemsoc.isa.fields import COUNT, FORMAT, LENGTH, PORT, WIDTH, A

# The base-3 digit of a coefficient, by its low two bits.
_DIGIT = (0, 1, 2, 2)


class Packer(FunctionalUnit):
    """Encodes a register as `length` bytes at `source`, a group of coefficients a cycle.

    A group is 2 coefficients in a compact engine, and else 4. `source` gives 4 bytes a cycle, or 8
    to a hash unit that takes them. If the coefficients end first, zeros follow. `read` and `source`
    may stall.
    """

    def __init__(self, spec: EngineSpec, command: Command) -> None:
        super().__init__()
        group = 2 if spec.compact else 4
        bits = group * COEFFICIENT_BITS
        # Every piece for the writer is a multiple of this many bits.
        has_octals = spec.has(choices.Unit.TRIT_FORMATS)
        unit_bits = group // 2 if has_octals else group

        self.read = RowPort(spec, "packer_read")
        self.reader = reader = RowReader(self.read, self.busy, bits, 4 if spec.widened else 2)
        self.writer = writer = ResetInserter()(BitWriter(unit_bits, bits))
        self.trimmer = trimmer = Trimmer(bits)
        self.source = trimmer.source
        if bits > 32:
            self.halver = halver = Halver()
            self.source = halver.source
            self.comb += trimmer.source.connect(halver.sink)
            if widths.word_bits(spec) == bits:
                to_hash = self.latch("to_hash", command.chooses(PORT, Port.HASH))
                self.comb += halver.keeps_whole.eq(to_hash)

        is_trits = self.latch("is_trits", command[FORMAT] == int(Format.TRITS))
        width = self.latch("width", command[WIDTH][:5])
        self.comb += [
            self.read.register.eq(self.latch("a", command[A])),
            trimmer.start.eq(self.start),
            trimmer.length.eq(command[LENGTH]),
            self.busy.eq(trimmer.busy),
            writer.reset.eq(~self.busy),
            writer.source.connect(trimmer.sink, omit={"data"}),
        ]

        word, coefficients = writer.source.data, split(reader.source.data)
        if spec.has(choices.Unit.EXTRA_FORMATS):
            big_endian = BigEndian(self, command)
            word = big_endian.word(word)
            coefficients = [Mux(big_endian.chosen, big_endian.field(c), c) for c in coefficients]
        if has_octals:
            is_octal = self.latch("is_octal", command.chooses(FORMAT, Format.OCTAL_PAIRS))
            word = Mux(is_octal, mirrored_bytes(writer.source.data), word)
        self.comb += trimmer.sink.data.eq(word)

        left = Signal(spec.index_bits + 1)
        offered = self.wire("offered", bits, Cat(*coefficients))
        kept = self.wire("kept", bits, lowest(offered, left, COEFFICIENT_BITS))

        # Collect a piece for the writer: a group of fields, or the digits of five groups.
        fields = Signal(bits)
        digits = Signal(2 * group * TRITS_IN_BYTE)
        turn = Signal(max=TRITS_IN_BYTE)
        collected = Signal()
        advances = self.wire("advances", 1, ~writer.sink.valid | writer.sink.ready)
        piece_ends = ~is_trits | (turn == TRITS_IN_BYTE - 1)
        trit_bytes = Cat(self._byte(five) for five in split(digits, 2 * TRITS_IN_BYTE))
        field_bits = Mux(is_trits, 8, width)
        self.comb += [
            reader.source.ready.eq(advances),
            writer.sink.size.eq(field_bits << 1 if has_octals else field_bits),
        ]
        self.sync += [
            If(
                advances,
                collected.eq(reader.source.valid & piece_ends),
                If(
                    reader.source.valid,
                    left.eq(Mux(left >= group, left - group, 0)),
                    turn.eq(Mux(piece_ends, 0, turn + 1)),
                    fields.eq(kept),
                    digits.eq(Cat(digits[2 * group :], *(each[:2] for each in split(kept)))),
                ),
                writer.sink.valid.eq(collected),
                writer.sink.data.eq(Mux(is_trits, trit_bytes, join_fields(self, fields, width))),
            ),
            If(
                ~self.busy,
                left.eq(command[COUNT]),
                turn.eq(0),
                collected.eq(0),
                writer.sink.valid.eq(0),
            ),
        ]
        if has_octals:
            values = [(3 * _DIGIT[pair & 3] + _DIGIT[pair >> 2]) % 8 for pair in range(16)]
            pairs = split(digits[-2 * group :], 4)
            octals = Cat(mirrored_bits(self.lookup("octal", 4, values, pair)[:3]) for pair in pairs)
            self.comb += If(is_octal, writer.sink.size.eq(3))
            self.sync += If(is_octal & advances, writer.sink.data.eq(octals))

    def _byte(self, five: Value) -> Signal:
        """Five coefficients, given by their low two bits, as a base-3 number. -1 is digit 2."""
        pairs = [_DIGIT[bits & 3] + 3 * _DIGIT[bits >> 2] for bits in range(16)]
        low = self.lookup("low_digits", 8, pairs, five[:4])
        middle = self.lookup("middle_digits", 8, [9 * value for value in pairs], five[4:8])
        high = self.lookup("high_digit", 8, [81 * value for value in _DIGIT], five[8:])
        return self.wire("byte", 8, low + middle + high)


UNIT = Declaration("packer", lambda site: Packer(site.spec, site.command), streams=True)
