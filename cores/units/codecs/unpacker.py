"""The unit of the loads, which decodes bytes into coefficients."""

from litex.soc.interconnect import stream
from migen import Array, Case, Cat, If, Mux, ResetInserter, Signal

from kemsoc.cores.base import (
    COEFFICIENT_BITS,
    ROW_COEFFICIENTS,
    EngineSpec,
    FunctionalUnit,
    Value,
    any_of,
    split,
)
from kemsoc.cores.bits import mirrored_bits
from kemsoc.cores.control.command import Command
from kemsoc.cores.declaration import Declaration
from kemsoc.cores.storage.registers import RowPort
from kemsoc.cores.streams.gearbox import BYTES_LAYOUT, WORD_LAYOUT, bit_reader, lowest
from kemsoc.cores.units.codecs.formats import BigEndian, FieldDecoder, cut_fields, mirrored_bytes
from kemsoc.cores.units.codecs.sieve import Sieve
from kemsoc.cores.units.ring.reducer import centred_digit, residue_mod_3
from kemsoc.isa.choices import Format, Unit
from kemsoc.isa.fields import COUNT, FORMAT, WIDTH, D

TRITS_IN_BYTE = 5


def _loads(command: Command, *formats: Format) -> Value:
    """Whether the command is a load in one of these formats."""
    return command.is_("load") & any_of([command.chooses(FORMAT, each) for each in formats])


class Unpacker(FunctionalUnit):
    """Decodes the bytes at `sink` into a register, or into keys for the sorter.

    sink     input stream: the command's bytes, 4 a cycle
    write    the register port
    keys     output stream: the keys of `sort_load`

    A command consumes `sink` to its last word, even if it needs fewer bytes. Missing bytes read as
    zeros. It decodes a group of coefficients a cycle, which is 4 in a widened engine and else 2.
    Keys and the formats of EXTRA_FORMATS take a cycle each. Every port may stall.
    """

    def __init__(self, spec: EngineSpec, command: Command) -> None:
        super().__init__()
        self.sink = stream.Endpoint(BYTES_LAYOUT)
        self.keys = keys = stream.Endpoint(WORD_LAYOUT)
        self.write = write = RowPort(spec, "unpacker_write")
        self._group = group = 4 if spec.widened else 2
        self._layout = [("data", group * COEFFICIENT_BITS)]
        self._decoding = decoding = Signal(name="decoding")
        self._receiving = receiving = Signal(name="receiving")

        if spec.has(Unit.EXTRA_FORMATS):
            self._big_endian = BigEndian(self, command)
        width = self.latch("width", command[WIDTH])
        to_sorter = self.latch("to_sorter", command.is_("sort_load"))
        chunk = self._cut(spec, command)
        decoded = self._decode(spec, command, chunk, width)

        # Keys go straight on, with their field at the top.
        left = Signal(spec.index_bits + 1)
        self.comb += [
            keys.valid.eq(chunk.valid & decoding & to_sorter),
            keys.last.eq(left == 1),
            keys.data.eq(chunk.data[:32] << self.wire("spare_bits", 2, 32 - width)),
            If(to_sorter, chunk.ready.eq(keys.ready)),
        ]

        # Coefficients gather in the row that is written.
        last_index = self.wire("last_index", spec.index_bits, command[COUNT] - 1)
        last_row = Mux(command.is_("load_part"), last_index[3:], command.last_row)
        last_row = self.latch("last_row", self.wire("last_row", spec.row_bits, last_row))
        place, row = Signal(max=ROW_COEFFICIENTS // group), Signal(spec.row_bits)
        ends_row = place == ROW_COEFFICIENTS // group - 1
        kept = lowest(decoded.data, left, COEFFICIENT_BITS)
        self.comb += [
            write.register.eq(self.latch("d", command[D])),
            decoded.ready.eq(~write.valid | write.ready),
            self.busy.eq(decoding | receiving | write.valid),
        ]
        self.sync += [
            If(write.ready, write.valid.eq(0)),
            If(self.start, decoding.eq(1), left.eq(command[COUNT]), Cat(place, row).eq(0)),
            If(keys.valid & keys.ready, left.eq(left - 1), decoding.eq(~keys.last)),
            If(
                decoded.valid & decoded.ready & decoding & ~to_sorter,
                left.eq(Mux(left >= group, left - group, 0)),
                Cat(place, row).eq(Cat(place, row) + 1),
                decoding.eq(~ends_row | (row != last_row)),
                write.valid.eq(ends_row),
                write.row.eq(row),
                write.data.eq(Cat(write.data[len(decoded.data) :], kept)),
            ),
        ]

    def _cut(self, spec: EngineSpec, command: Command) -> stream.Endpoint:
        """Return `sink` in chunks: a key, a single field, or a group of fields or of bytes."""
        group, decoding, receiving = self._group, self._decoding, self._receiving
        sink, width = self.sink, command[WIDTH]
        if has_trit_formats := spec.has(Unit.TRIT_FORMATS):
            sink = self._sifted(self.latch("is_sifted", _loads(command, Format.SIFTED_TRITS)))

        is_bytewise = _loads(command, Format.TRITS, Format.MOD3, Format.SIFTED_TRITS)
        step, word = Mux(is_bytewise, 8, width) << group.bit_length() - 1, sink.data
        if spec.has(Unit.SORTER):
            step = Mux(command.is_("sort_load"), width, step)
        if spec.has(Unit.EXTRA_FORMATS):
            step = Mux(_loads(command, Format.BITS_BE, Format.BINOMIAL), width, step)
            step = Mux(_loads(command, Format.THIRDS), 32, step)
            word = self._big_endian.word(word)
        if has_trit_formats:
            takes_octals = _loads(command, Format.OCTAL_PAIRS)
            step = Mux(takes_octals, 3 * group // 2, step)
            word = Mux(self.latch("is_octal", takes_octals), mirrored_bytes(sink.data), word)
        # A reader of single bits is larger, and only these units need one.
        unit_bits = 1 if spec.has(Unit.SORTER, Unit.EXTRA_FORMATS, Unit.TRIT_FORMATS) else group
        bits = group * COEFFICIENT_BITS
        units = self.wire("step", bits.bit_length(), step)[unit_bits.bit_length() - 1 :]

        self.reader = reader = ResetInserter()(bit_reader(unit_bits, 32, bits))
        self.chunks = chunks = ResetInserter()(stream.PipeValid(self._layout))
        self.comb += [
            reader.reset.eq(~decoding),
            chunks.reset.eq(~decoding),
            reader.step.eq(self.latch("step", units)),
            reader.sink.valid.eq(sink.valid | ~receiving),
            reader.sink.data.eq(Mux(receiving, word, 0)),
            sink.ready.eq(receiving & (reader.sink.ready | ~decoding)),
        ]
        self.sync += If(self.start, receiving.eq(1)).Elif(
            sink.valid & sink.ready & sink.last, receiving.eq(0)
        )
        cut = reader.source
        if spec.has(Unit.RADIX) and not spec.widened:
            # With a second decoder on the stream, the `ready` path from the register file's arbiter
            # back to the hash is too slow. This skid buffer breaks it, as the wider reader does.
            self.skid = skid = ResetInserter()(stream.PipeReady(self._layout))
            self.comb += [skid.reset.eq(~decoding), cut.connect(skid.sink)]
            cut = skid.source
        self.comb += cut.connect(chunks.sink)
        return chunks.source

    def _decode(
        self, spec: EngineSpec, command: Command, chunk: stream.Endpoint, width: Signal
    ) -> stream.Endpoint:
        """Return the chunks as groups of coefficients."""
        group, decoded = self._group, stream.Endpoint(self._layout)
        is_trits = self.latch("is_trits", _loads(command, Format.TRITS, Format.SIFTED_TRITS))
        is_mod3 = self.latch("is_mod3", _loads(command, Format.MOD3))

        # A group of bytes holds five groups of digits.
        turn = Signal(max=TRITS_IN_BYTE)
        chunk_ends = ~is_trits | (turn == TRITS_IN_BYTE - 1)
        self.sync += If(self.start, turn.eq(0)).Elif(
            chunk.valid & decoded.ready, turn.eq(Mux(chunk_ends, 0, turn + 1))
        )
        chunk_bytes = split(chunk.data[: 8 * group], 8)
        trits = self.wire("trits", 2 * TRITS_IN_BYTE * group, Cat(map(self._digits, chunk_bytes)))
        residues = Cat(residue_mod_3(self, byte, signed=False) for byte in chunk_bytes)
        digits = Mux(is_trits, Array(split(trits, 2 * group))[turn], residues)
        ternary = Cat(map(centred_digit, split(self.wire("digits", 2 * group, digits), 2)))
        fields = cut_fields(self, chunk.data, width[:5], group)
        self.comb += [
            decoded.valid.eq(chunk.valid),
            decoded.data.eq(Mux(is_trits | is_mod3, ternary, fields)),
            chunk.ready.eq(decoded.ready & chunk_ends),
        ]

        if spec.has(Unit.TRIT_FORMATS):
            pairs = [value // 3 | value % 3 << 2 for value in range(8)]
            octals = map(mirrored_bits, split(chunk.data[: 3 * group // 2], 3))
            paired = [split(self.lookup("octal", 4, pairs, octal), 2) for octal in octals]
            self.comb += If(
                self.latch("is_octal", _loads(command, Format.OCTAL_PAIRS)),
                decoded.data.eq(Cat(centred_digit(digit) for pair in paired for digit in pair)),
            )
        if spec.has(Unit.EXTRA_FORMATS):
            decoder = FieldDecoder(self, command, self._big_endian, group)
            self.decoder = ResetInserter()(decoder)
            is_extra = _loads(command, Format.BITS_BE, Format.BINOMIAL, Format.THIRDS)
            self.comb += [
                self.decoder.reset.eq(~self._decoding),
                If(
                    self.latch("is_extra", is_extra),
                    chunk.connect(decoder.sink, omit={"data"}),
                    decoder.source.connect(decoded),
                ),
                decoder.sink.data.eq(chunk.data),
            ]
        return decoded

    def _sifted(self, is_chosen: Signal) -> stream.Endpoint:
        """Return `sink`, passed through the sieve if the command's format is SIFTED_TRITS."""
        self.sieve = sieve = Sieve(3**5)
        sifted = stream.Endpoint(BYTES_LAYOUT)
        self.comb += [
            sieve.sink.data.eq(self.sink.data),
            If(
                is_chosen,
                self.sink.connect(sieve.sink, omit={"data"}),
                sieve.source.connect(sifted),
            ).Else(self.sink.connect(sifted)),
        ]
        return sifted

    def _digits(self, byte: Value) -> Signal:
        """The five lowest base-3 digits of a byte, two bits each."""
        digits = Signal(10)
        self.comb += Case(
            byte,
            {v: digits.eq(sum(v // 3**k % 3 << 2 * k for k in range(5))) for v in range(256)},
        )
        return digits


UNIT = Declaration("unpacker", lambda site: Unpacker(site.spec, site.command), streams=True)
