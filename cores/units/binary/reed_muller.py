"""The repeated Reed-Muller code RM(1, 7), between bytes in a register and the binary sum."""

from functools import reduce
from operator import xor

from migen import Array, Cat, Constant, If, Mux, Signal

from kemsoc.cores.base import EngineSpec, FunctionalUnit, Value, split
from kemsoc.cores.control.command import Command
from kemsoc.cores.declaration import Declaration, Site
from kemsoc.cores.storage.registers import RowPort
from kemsoc.cores.units.binary import hadamard
from kemsoc.cores.units.binary.accumulator import PART_BITS, READ_CYCLES, WRITE_CYCLES, Accumulator
from kemsoc.cores.units.binary.items import ByteWriter, ItemReader
from kemsoc.isa import fields
from kemsoc.isa.choices import Unit
from kemsoc.isa.rows import binary

_BLOCK = binary.REED_MULLER_BITS
_COUNT_BITS = binary.COPIES.bits
# The steps from reading the first copy of a bit to its sample, which counts all the copies.
_COUNTING_STEPS = 9
# While the pipeline fills, this many searches end with a peak that belongs to no block.
_EMPTY_SEARCHES = (_COUNTING_STEPS + hadamard.LATENCY + _BLOCK - 1) // _BLOCK


class ReedMuller(FunctionalUnit):
    """Runs `reed_muller_encode` at 32 bits a cycle, and `reed_muller_decode` at 128 cycles a byte.

    It works on the binary ring's sum, so the two never run together. `read` and `write` may stall.
    """

    def __init__(self, spec: EngineSpec, command: Command, total: Accumulator) -> None:
        super().__init__()
        self.read = RowPort(spec, "reed_muller_read")
        self.write = RowPort(spec, "reed_muller_write")
        self.comb += [
            self.read.register.eq(self.latch("a", command[fields.A])),
            self.write.register.eq(self.latch("d", command[fields.D])),
        ]
        self._copies = self.latch("copies", command[binary.COPIES])
        self._symbol = symbol = Signal(binary.SYMBOLS.bits, name="symbol")
        last = self.register("last", len(symbol), command[binary.SYMBOLS] - 1, when=self.start)
        self._is_last = self.wire("is_last", 1, symbol == last)

        is_encoded = self._encode(self.start & command.is_("reed_muller_encode"), total)
        is_decoded = self._decode(self.start & command.is_("reed_muller_decode"), total)
        self.sync += If(self.start, symbol.eq(0))
        self.busy_until(is_encoded | is_decoded)

    def _encode(self, starts: Value, total: Accumulator) -> Value:
        """Fetch a byte and write its parts, in turn. Return a pulse that follows the last write."""
        self.reader = reader = ItemReader(self.read, 8)
        port, byte = total.new_port("encoder"), reader.item
        quarter, copies_left = port.place[:2], Signal(_COUNT_BITS, name="copies_left")
        rows = [sum(1 << j for j in range(PART_BITS) if j >> bit & 1) for bit in range(5)]
        terms = [Mux(byte[bit], row, 0) for bit, row in enumerate(rows)]
        is_inverted = byte[7] ^ (byte[6] & quarter[1]) ^ (byte[5] & quarter[0])
        ends_block = self.wire("ends_block", 1, port.writes & (quarter == 3))
        ends_byte = self.wire("ends_byte", 1, ends_block & (copies_left == 1))
        self.comb += [
            reader.index.eq(self._symbol),
            port.is_active.eq(port.writes),
            port.data.eq(reduce(xor, terms, Mux(is_inverted, (1 << PART_BITS) - 1, 0))),
        ]
        self.sync += [
            If(reader.arrives, reader.wants.eq(0), port.writes.eq(1), copies_left.eq(self._copies)),
            If(port.writes, port.place.eq(port.place + 1)),
            If(ends_block, copies_left.eq(copies_left - 1)),
            If(
                ends_byte,
                port.writes.eq(0),
                reader.wants.eq(~self._is_last),
                self._symbol.eq(self._symbol + 1),
            ),
            If(starts, reader.wants.eq(1), port.place.eq(0)),
        ]
        return self.delay("is_encoded", ends_byte & self._is_last, WRITE_CYCLES)

    def _decode(self, starts: Value, total: Accumulator) -> Value:
        """Return a pulse as the last row is taken.

        Reading stops while a row waits. Far fewer than 128 steps are then under way, so the next
        byte cannot come before the writer is ready for it.
        """
        self.writer = writer = ByteWriter(self.write)
        decoding, skipped = Signal(name="decoding"), Signal(max=_EMPTY_SEARCHES + 1, name="skipped")
        steps, bits = self._read_copies(total, starts, decoding & writer.sink.ready)

        step = Signal(max=_BLOCK, name="step")
        sample = self._count_copies(steps, bits, step[:3] == 7)
        index = self.wire("sample_index", len(step), step - _COUNTING_STEPS)
        self.finder = finder = hadamard.PeakFinder(steps, sample, index)
        self.comb += [
            writer.sink.valid.eq(decoding & finder.has_peak & (skipped == _EMPTY_SEARCHES)),
            writer.sink.data.eq(finder.peak),
            writer.sink.last.eq(self._is_last),
        ]
        self.sync += [
            If(steps, step.eq(step + 1)),
            If(finder.has_peak & (skipped != _EMPTY_SEARCHES), skipped.eq(skipped + 1)),
            If(writer.sink.valid, self._symbol.eq(self._symbol + 1), decoding.eq(~self._is_last)),
            If(starts, decoding.eq(1), step.eq(0), skipped.eq(0)),
        ]
        return self.delay("is_decoded", writer.done, READ_CYCLES)

    def _read_copies(self, total: Accumulator, starts: Value, reads: Value) -> tuple[Value, Value]:
        """Return whether there is a step, and its 8 bits of the sum.

        Eight steps in a row give the same bits of each copy, and zeros once the copies run out.
        """
        port = total.new_port("decoder")
        count, first = Signal(max=_BLOCK, name="count"), Signal(len(port.place) - 2, name="first")
        copy, column, quarter = count[:3], count[3:5], count[5:]
        self.comb += [
            port.is_active.eq(reads),
            port.place.eq(Cat(quarter, self.wire("block", len(first), first + copy))),
        ]
        self.sync += [
            If(reads, count.eq(count + 1), If(count == _BLOCK - 1, first.eq(first + self._copies))),
            If(starts, count.eq(0), first.eq(0)),
        ]
        byte = Array(split(total.part, 8))[self.delay("column", column, READ_CYCLES)]
        exists = self.delay("exists", port.is_active & (copy < self._copies), READ_CYCLES)
        bits = self.register("bits", 8, Mux(exists, byte, 0))
        return self.delay("steps", port.is_active, READ_CYCLES + 1), bits

    def _count_copies(self, steps: Value, bits: Value, is_eighth: Value) -> Signal:
        """Return a sample for each step: how many more copies of a bit are 0 than are 1."""
        counts = Signal(8 * _COUNT_BITS, name="counts")
        finished = Signal(8 * _COUNT_BITS, name="finished")
        spread = Cat(Cat(bit, Constant(0, _COUNT_BITS - 1)) for bit in split(bits, 1))
        raised = self.wire("raised", len(counts), counts + spread)
        self.sync += If(
            steps,
            counts.eq(Mux(is_eighth, 0, raised)),
            finished.eq(Mux(is_eighth, raised, finished[_COUNT_BITS:])),
        )
        self.sync += If(self.start, counts.eq(0))
        twice_ones = Cat(0, finished[:_COUNT_BITS])
        return self.register("sample", _COUNT_BITS + 1, self._copies - twice_ones, when=steps)


def _build(site: Site) -> ReedMuller:
    return ReedMuller(site.spec, site.command, site.units["binary_ring"].total)


UNIT = Declaration(
    "reed_muller", _build, (Unit.BINARY_CODES,), rivals=("binary_ring",), streams=True
)
