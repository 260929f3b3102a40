"""The SAMPLER unit: rejection and binomial sampling from the hash."""

from litex.soc.interconnect import stream
from migen import Cat, Constant, If, Mux, Replicate, Signal

from kemsoc.cores.base import (
    COEFFICIENT_BITS,
    ROW_COEFFICIENTS,
    EngineSpec,
    FunctionalUnit,
    Value,
    split,
)
from kemsoc.cores.bits import ONES_IN_NIBBLE, sign_extended
from kemsoc.cores.control.command import Command
from kemsoc.cores.declaration import Declaration, Site
from kemsoc.cores.storage.registers import RowPort
from kemsoc.cores.streams.gearbox import bytes_layout
from kemsoc.cores.streams.pipeline import Stages
from kemsoc.cores.units.codecs.formats import cut_fields
from kemsoc.cores.units.hashes import widths
from kemsoc.cores.units.ring.reducer import width_mask
from kemsoc.cores.units.sampling.gaps import close_gaps
from kemsoc.isa import choices
from kemsoc.isa.fields import FIRST_ROW, LARGEST, LAST_ROW, WIDTH, D

# A sampler with this many lanes can take a whole row of narrow binomial fields, two to a lane.
_DOUBLING_LANES = ROW_COEFFICIENTS // 2


def doubles(command: Command) -> Value:
    """Whether each of the sampler's lanes takes two fields a cycle for this command."""
    if widths.candidates(command.spec) != _DOUBLING_LANES:
        return Constant(0, 1)
    return command.is_("sample_binomial") & (command[WIDTH] <= 8)


class Sampler(FunctionalUnit):
    """Fills rows of a register by rejection, or from a centred binomial distribution.

    sink         input stream: a field for each of the 2, 4 or 8 lanes, cut to size by the hash unit
    write        the register port
    satisfied    output: rejection has filled its rows, so the hash must stop at once

    Binomial sampling consumes `sink` to its last word, even if it needs fewer bytes. Missing bytes
    read as zeros. The latency is four cycles, and both ports may stall.
    """

    def __init__(self, spec: EngineSpec, command: Command) -> None:
        self._lanes = lanes = widths.candidates(spec)
        super().__init__()
        self.sink = sink = stream.Endpoint(bytes_layout(lanes * COEFFICIENT_BITS))
        self.write = write = RowPort(spec, "sampler_write")

        sampling, receiving = Signal(), Signal()
        advances = self.wire("advances", 1, self.busy & (~write.valid | write.ready))
        self._stage = Stages(self, advances)
        self._is_binomial = self.latch("is_binomial", command.is_("sample_binomial"))
        is_doubled = doubles(command)
        if lanes == _DOUBLING_LANES:
            is_doubled = self.latch("is_doubled", is_doubled)
        self._is_doubled = is_doubled

        # A width of zero gives the zeros that follow the last byte.
        width = Signal(5)
        offered = sampling & (sink.valid | ~receiving)
        values, fits = self._judge(command, self._cut(width), offered)
        group, is_whole = close_gaps(self, advances, values, fits)
        is_whole = self.wire("is_whole", 1, is_whole & sampling)

        # `position` counts the groups, which shift into the row that is written.
        groups = ROW_COEFFICIENTS // lanes
        group_bits = groups.bit_length() - 1
        position = Signal(spec.row_bits + group_bits)
        row, last_row = position[group_bits:], self.latch("last_row", command[LAST_ROW])
        ends_row = ((position & groups - 1) == groups - 1) | is_doubled
        is_done = self.wire("is_done", 1, is_whole & ends_row & (row == last_row[: len(row)]))
        self.satisfied = self.wire("satisfied", 1, is_done & receiving & ~self._is_binomial)
        doubled = Cat(sign_extended(byte, COEFFICIENT_BITS) for byte in split(group, 8))
        shifted = Cat(write.data[len(group) :], group) if groups > 1 else group
        self.comb += [
            self.busy.eq(sampling | receiving | write.valid),
            sink.ready.eq(receiving & advances),
            write.register.eq(self.latch("d", command[D])),
        ]
        self.sync += [
            If(write.ready, write.valid.eq(0)),
            If(
                advances & is_whole,
                position.eq(position + 1 + is_doubled),
                sampling.eq(~is_done),
                write.valid.eq(ends_row),
                write.row.eq(row),
                write.data.eq(shifted),
                If(is_doubled, write.data.eq(doubled)),
            ),
            If((sink.valid & sink.ready & sink.last) | self.satisfied, Cat(receiving, width).eq(0)),
            If(
                self.start,
                sampling.eq(1),
                receiving.eq(1),
                width.eq(command[WIDTH]),
                position.eq(command[FIRST_ROW] << group_bits),
            ),
        ]

    def _cut(self, width: Signal) -> list[Value]:
        """Each lane's field. Two fields that share a lane lie in its two bytes."""
        data, lanes = self.sink.data, self._lanes
        fields = cut_fields(self, data, width, lanes)
        if lanes == _DOUBLING_LANES:
            pairs = cut_fields(self, data, width, 2 * lanes, bits=8, widths=range(2, 9, 2))
            fields = self.wire("fields", len(fields), Mux(self._is_doubled, pairs, fields))
        return split(fields)

    def _judge(
        self, command: Command, fields: list[Value], offered: Value
    ) -> tuple[list[Signal], list[Signal]]:
        """The value of each field three stages later, and after two whether it is accepted."""
        counts, width = command.is_("sample_binomial"), command[WIDTH]
        largest = self.latch("largest", command[LARGEST] | Replicate(counts, 16))
        needed = Cat(largest[bit:] != 0 for bit in range(COEFFICIENT_BITS))
        mask = self.register("mask", COEFFICIENT_BITS, needed)
        # Invert the high half and count all the ones. Less the half's width, that count is the
        # binomial sample: the ones of the low half minus those of the high half.
        half = self.latch("half", width[1:5])
        upper = width_mask(width) & ~width_mask(width[1:5]) & Replicate(counts, 16)
        upper = self.wire("upper", COEFFICIENT_BITS, upper)
        high_half = self.latch("high_half", Mux(doubles(command), Replicate(upper[:8], 2), upper))

        held = self._stage("held", 1, offered)
        values, fits = [], []
        for field in fields:
            candidate = self._stage("candidate", COEFFICIENT_BITS, (field ^ high_half) & mask)
            ones = [self.lookup("ones", 4, ONES_IN_NIBBLE, part) for part in split(candidate, 4)]
            low = self._stage("count", 4, ones[0] + ones[1])
            high = self._stage("count", 4, ones[2] + ones[3])
            small = self.wire("small", 5, low + Mux(self._is_doubled, 0, high) - half)
            binomial = sign_extended(small, COEFFICIENT_BITS)
            if self._lanes == _DOUBLING_LANES:
                second = sign_extended(self.wire("second", 5, high - half), 8)
                binomial = Mux(self._is_doubled, Cat(binomial[:8], second), binomial)
            uniform = self._stage("uniform", COEFFICIENT_BITS, candidate)
            value = Mux(self._is_binomial, binomial, uniform)
            values.append(self._stage("value", COEFFICIENT_BITS, value))
            fits.append(self._stage("fits", 1, held & (candidate <= largest)))
        self.sync += If(self.start, Cat(held, *fits).eq(0))
        return values, fits


def _build(site: Site) -> Sampler:
    sampler = Sampler(site.spec, site.command)
    if running_hash := site.units.get("hash"):
        sampler.comb += [
            If(sampler.satisfied, running_hash.stops.eq(1)),
            running_hash.doubles.eq(doubles(site.command)),
        ]
    return sampler


UNIT = Declaration("sampler", _build, (choices.Unit.SAMPLER,), streams=True)
