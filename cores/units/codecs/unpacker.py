"""The unit that decodes bytes into coefficients, for loads and for the samplers."""

from litex.soc.interconnect import stream
from migen import Array, Case, Cat, If, Mux, ResetInserter, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, EngineSpec, FunctionalUnit, Value, split
from kemsoc.cores.control.command import Command
from kemsoc.cores.declaration import Declaration
from kemsoc.cores.storage.registers import RowPort
from kemsoc.cores.streams.gearbox import BYTES_LAYOUT, WORD_LAYOUT, BitReader
from kemsoc.cores.units.codecs.formats import BigEndian, FieldDecoder, mirrored_bits, mirrored_bytes
from kemsoc.cores.units.codecs.sieve import Sieve
from kemsoc.cores.units.ring.reducer import centred_digit, residue_mod_3, width_mask
from kemsoc.cores.units.sampling.sampler import Sampler
from kemsoc.isa import table
from kemsoc.isa.table import Format

# Two bytes hold ten base-3 digits: five pairs.
TRIT_PAIRS = 5


class Unpacker(FunctionalUnit):
    """Decodes the bytes at `sink` into a register, or into keys for the sorter.

    sink         input stream: the command's bytes
    write        the register port
    keys         output stream: the keys of `sort_load`
    satisfied    output: rejection sampling has filled its rows, so the producer must stop at once

    Every other command consumes `sink` to its last word, even if it needs fewer bytes. Missing
    bytes read as zeros. The rate is two coefficients a cycle, or one for keys and for the formats
    of EXTRA_FORMATS. Every port may stall.
    """

    def __init__(self, spec: EngineSpec, command: Command) -> None:
        super().__init__()
        self.sink = sink = stream.Endpoint(BYTES_LAYOUT)
        self.keys = keys = stream.Endpoint(WORD_LAYOUT)
        self.write = write = RowPort(spec, "unpacker_write")

        loads = command.is_("load")
        to_sorter = self.latch("to_sorter", command.is_("sort_load"))
        takes_trits = loads & (command[table.FORMAT] == int(Format.TRITS))
        if has_trit_formats := spec.has(table.Unit.TRIT_FORMATS):
            sifts = loads & command.chooses(table.FORMAT, Format.SIFTED_TRITS)
            takes_octals = loads & command.chooses(table.FORMAT, Format.OCTAL_PAIRS)
            is_octal = self.latch("is_octal", takes_octals)
            takes_trits |= sifts
            sink = self._sifted(self.latch("is_sifted", sifts))
        is_trits = self.latch("is_trits", takes_trits)
        is_mod3 = self.latch("is_mod3", loads & (command[table.FORMAT] == int(Format.MOD3)))
        width = self.latch("width", command[table.WIDTH])
        mask = self.latch("mask", width_mask(command[table.WIDTH]))
        first_pair, last_row = 0, command.last_row
        if has_sampler := spec.has(table.Unit.SAMPLER):
            samples = command.is_(*table.names_in(table.Unit.SAMPLER))
            first_pair = Mux(samples, Cat(0, 0, command[table.FIRST_ROW]), 0)
            last_row = Mux(samples, command[table.LAST_ROW][: spec.row_bits], last_row)
        last_row = self.latch("last_row", last_row)
        self.comb += write.register.eq(self.latch("d", command[table.D]))

        # Cut the stream into chunks: a key, two fields, or two bytes.
        decoding, receiving = Signal(), Signal()
        self.reader = reader = ResetInserter()(BitReader(1))
        self.chunks = chunks = ResetInserter()(stream.PipeValid(WORD_LAYOUT))
        chunk = chunks.source
        step = Mux(command[table.FORMAT] == int(Format.BITS), Cat(0, command[table.WIDTH]), 16)
        word = sink.data
        if has_extras := spec.has(table.Unit.EXTRA_FORMATS):
            extra = loads & (command[table.FORMAT] > int(Format.MOD3))
            if has_trit_formats:
                extra &= ~sifts & ~takes_octals
            is_thirds = command.chooses(table.FORMAT, Format.THIRDS)
            step = Mux(extra, Mux(is_thirds, 32, command[table.WIDTH]), step)
            big_endian = BigEndian(self, command)
            word = big_endian.word(word)
        if has_trit_formats:
            step = Mux(takes_octals, 3, step)
            word = Mux(is_octal, mirrored_bytes(sink.data), word)
        step = Mux(loads, step, command[table.WIDTH])
        if has_sampler:
            step = Mux(samples, Cat(0, command[table.WIDTH]), step)
        self.comb += [
            reader.reset.eq(~decoding),
            chunks.reset.eq(~decoding),
            reader.step.eq(self.latch("step", step)),
            reader.sink.valid.eq(sink.valid | ~receiving),
            reader.sink.data.eq(Mux(receiving, word, 0)),
            sink.ready.eq(receiving & (reader.sink.ready | ~decoding)),
        ]
        cut = reader.source
        if spec.has(table.Unit.RADIX):
            # With a second decoder on the stream, the `ready` path from the register file's arbiter
            # back to the hash is too slow. This skid buffer breaks it.
            self.skid = skid = ResetInserter()(stream.PipeReady(WORD_LAYOUT))
            self.comb += [skid.reset.eq(~decoding), cut.connect(skid.sink)]
            cut = skid.source
        self.comb += cut.connect(chunks.sink)
        self.sync += If(self.start, receiving.eq(1)).Elif(
            sink.valid & sink.ready & sink.last, receiving.eq(0)
        )

        # Keys go straight on, with their field at the top.
        left = Signal(spec.index_bits + 1)
        self.comb += [
            keys.valid.eq(chunk.valid & decoding & to_sorter),
            keys.last.eq(left == 1),
            keys.data.eq(chunk.data << self.wire("spare_bits", 2, 32 - width)),
        ]

        # Coefficients gather in the row that is written.
        trit_pair = Signal(max=TRIT_PAIRS)
        second = self.wire("second", COEFFICIENT_BITS, chunk.data >> width[:5])
        fields = [chunk.data[:COEFFICIENT_BITS] & mask, second & mask]
        two_bytes = split(chunk.data[:16], 8)
        trits = Array(split(self.wire("trits", 20, Cat(map(self._digits, two_bytes))), 4))
        residues = Cat(residue_mod_3(self, byte, signed=False) for byte in two_bytes)
        digits = split(self.wire("digits", 4, Mux(is_trits, trits[trit_pair], residues)), 2)
        decoded = stream.Endpoint(WORD_LAYOUT)
        has_room = ~write.valid | write.ready
        chunk_ends = ~is_trits | (trit_pair == TRIT_PAIRS - 1)
        self.comb += [
            decoded.valid.eq(chunk.valid & ~to_sorter),
            decoded.data.eq(
                Cat(
                    Mux(is_trits | is_mod3, centred_digit(digit), field)
                    for digit, field in zip(digits, fields, strict=True)
                )
            ),
            decoded.ready.eq(has_room),
            chunk.ready.eq(Mux(to_sorter, keys.ready, has_room & chunk_ends)),
        ]
        if has_trit_formats:
            pairs = [value // 3 | value % 3 << 2 for value in range(8)]
            octal = self.lookup("octal", 4, pairs, mirrored_bits(chunk.data[:3]))
            self.comb += If(is_octal, decoded.data.eq(Cat(map(centred_digit, split(octal, 2)))))
        if has_extras:
            self.decoder = decoder = ResetInserter()(FieldDecoder(self, command, mask, big_endian))
            self.comb += [
                decoder.reset.eq(~decoding),
                If(
                    self.latch("is_extra", extra),
                    chunk.connect(decoder.sink, omit={"data"}),
                    decoder.source.connect(decoded),
                ),
                decoder.sink.data.eq(chunk.data),
            ]
        if has_sampler:
            self.sampler = sampler = ResetInserter()(Sampler(self, command))
            rejects = self.latch("rejects", command.is_("sample_uniform"))
            self.satisfied = self.wire("satisfied", 1, rejects & receiving & ~decoding)
            self.sync += If(self.satisfied, receiving.eq(0))
            self.comb += [
                sampler.reset.eq(~decoding),
                If(
                    self.latch("is_sample", samples),
                    chunk.connect(sampler.sink, omit={"data"}),
                    sampler.source.connect(decoded),
                ),
                sampler.sink.data.eq(Cat(chunk.data[:COEFFICIENT_BITS], second)),
            ]

        position = Signal(spec.row_bits + 2)
        pair = [Mux(left > place, value, 0) for place, value in enumerate(split(decoded.data))]
        gathers = self.wire("gathers", 1, decoded.valid & decoded.ready & decoding)
        count = command[table.COUNT]
        if has_sampler:
            count = Mux(samples, spec.capacity, count)
        self.sync += [
            If(write.ready, write.valid.eq(0)),
            If(
                self.start,
                decoding.eq(1),
                left.eq(count),
                position.eq(first_pair),
                trit_pair.eq(0),
            ),
            If(keys.valid & keys.ready, left.eq(left - 1), decoding.eq(~keys.last)),
            If(
                gathers,
                left.eq(Mux(left > 1, left - 2, 0)),
                position.eq(position + 1),
                trit_pair.eq(Mux(chunk_ends, 0, trit_pair + 1)),
                decoding.eq(position != Cat(1, 1, last_row)),
                write.valid.eq(position[:2] == 3),
                write.row.eq(position[2:]),
                write.data.eq(Cat(write.data[2 * COEFFICIENT_BITS :], *pair)),
            ),
        ]
        self.comb += self.busy.eq(decoding | receiving | write.valid)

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
