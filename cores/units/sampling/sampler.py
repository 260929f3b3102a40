"""The samplers of the SAMPLER unit."""

from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Replicate, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, Core, FunctionalUnit, Value, split
from kemsoc.cores.control.command import Command
from kemsoc.cores.streams.gearbox import WORD_LAYOUT
from kemsoc.cores.units.codecs.formats import ONES_IN_NIBBLE
from kemsoc.cores.units.ring.reducer import width_mask
from kemsoc.isa import table


class Sampler(Core):
    """Samples by rejection or from a centred binomial distribution, as a part of the unpacker.

    `sink` takes two candidates a cycle, and `source` gives the accepted coefficients in pairs. The
    latency is four cycles, and both streams may stall. The command's fields are latched in `unit`,
    so this core can be reset between commands.
    """

    def __init__(self, unit: FunctionalUnit, command: Command) -> None:
        self.sink = sink = stream.Endpoint(WORD_LAYOUT)
        self.source = source = stream.Endpoint(WORD_LAYOUT)

        counts, width = command.is_("sample_binomial"), command[table.WIDTH]
        is_binomial = unit.latch("is_binomial", counts)
        largest = unit.latch("largest", command[table.LARGEST] | Replicate(counts, 16))
        half = unit.latch("half", width[1:5])
        # Invert the high half and count all the ones. Less the half's width, that count is the
        # binomial sample: the ones of the low half minus those of the high half.
        high_half = unit.latch("high_half", ~width_mask(width[1:5]) & Replicate(counts, 16))
        needed = Cat(largest[bit:] != 0 for bit in range(COEFFICIENT_BITS))
        mask = unit.register("kept", 16, unit.latch("field_mask", width_mask(width)) & needed)

        advances = self.wire("advances", 1, ~source.valid | source.ready)
        self.comb += sink.ready.eq(advances)

        def stage(name: str, bits: int, value: Value) -> Signal:
            return self.register(name, bits, value, when=advances)

        held = stage("held", 1, sink.valid)
        values, accepted = [], []
        for field in split(sink.data):
            candidate = stage("candidate", COEFFICIENT_BITS, (field ^ high_half) & mask)
            ones = [self.lookup("ones", 4, ONES_IN_NIBBLE, part) for part in split(candidate, 4)]
            low, high = stage("count", 4, ones[0] + ones[1]), stage("count", 4, ones[2] + ones[3])
            small = self.wire("small", 5, low + high - half)
            uniform = stage("uniform", COEFFICIENT_BITS, candidate)
            value = Mux(is_binomial, Cat(small, Replicate(small[-1], 11)), uniform)
            values.append(stage("value", COEFFICIENT_BITS, value))
            accepted.append(stage("accepted", 1, stage("fits", 1, held & (candidate <= largest))))

        # A single accepted coefficient waits here until a second one completes the pair.
        spare, has_spare = Signal(COEFFICIENT_BITS), Signal()
        (first, second), (has_first, has_second) = values, accepted
        self.sync += If(
            advances,
            source.valid.eq(Mux(has_spare, has_first | has_second, has_first & has_second)),
            source.data.eq(
                Cat(Mux(has_spare, spare, first), Mux(has_spare & has_first, first, second))
            ),
            has_spare.eq(has_spare ^ has_first ^ has_second),
            If(has_second, spare.eq(second)).Elif(has_first, spare.eq(first)),
        )
