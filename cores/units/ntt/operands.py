"""Chooses the operands of the NTT unit's butterflies."""

from collections.abc import Sequence
from dataclasses import dataclass

from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, EngineSpec, Value, any_of, split
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.units.ntt import reducers, schedule
from kemsoc.cores.units.ntt.beats import Follower
from kemsoc.cores.units.ntt.butterfly import Butterflies
from kemsoc.cores.units.ntt.fetcher import Fetcher
from kemsoc.cores.units.ntt.memories import Roots, Scratch
from kemsoc.cores.units.ntt.modulus import RESIDUE_BITS, Modulus
from kemsoc.cores.units.ntt.schedule import ARRIVED, CHOOSING, COMPUTED, ENTERING, FETCHED


@dataclass(frozen=True)
class Sources:
    """Where operands come from. `sets_roots` is high in the cycle in which p is set."""

    fetcher: Fetcher
    scratch: Scratch
    table: Roots
    modulus: Modulus
    pairs: Value
    sets_roots: Value


class Operands(Follower):
    """Feeds `butterflies` for each beat. The output `unreduced` is the status bit of that name.

    Every pass works on two words, `first` and `second`, and may add the leading word.

    pass                   first                     second
    a first layer          the leading word          the trailing word
    other layers, finish   scratch                   scratch
    unload                                           scratch
    twist, scale                                     the trailing word
    product                b: scratch, or leading    a: the trailing word
    """

    def __init__(
        self, spec: EngineSpec, sources: Sources, butterflies: Butterflies, wiper: Wiper
    ) -> None:
        beat = sources.fetcher.beat
        super().__init__(beat)
        self.unreduced = Signal()

        self._spec, self._sources, self._butterflies = spec, sources, butterflies
        kind, job = beat.kind, beat.job
        self._inverts = job.is_["ntt_inverse"] & ~kind["prepare"]
        last_word = job.last_index(self)[spec.butterfly_bits :]
        is_upper = (beat.word & (last_word ^ last_word[1:])) != 0
        self._gives_differences = self.wire("gives_differences", 1, kind["finish"] & is_upper)

        lead, trail = self._reduce(wiper)
        scratch = [split(word, RESIDUE_BITS) for word in sources.scratch.words]
        loads = self.at(FETCHED, "loads", beat.is_first)
        trails = self.at(FETCHED, "trails", beat.is_first | kind["product"])
        adds = self.at(FETCHED, "adds", job.adds & beat.is_final)
        first = self._fetch("first", loads, lead, scratch[0])
        second = self._fetch("second", trails, trail, scratch[1])
        addends = self._fetch("addend", adds, lead, [0] * len(lead))
        self._feed_sums(first, second, addends)
        self._feed_factors(first)
        self._feed_side_products(first, second)
        self._set_modes()

    def _fetch(
        self, name: str, choice: Value, chosen: Sequence[Value], otherwise: Sequence[Value]
    ) -> list[Signal]:
        options = zip(chosen, otherwise, strict=True)
        return [self.register(name, RESIDUE_BITS, Mux(choice, *pair)) for pair in options]

    def _reduce(self, wiper: Wiper) -> tuple[list[Value], list[Value]]:
        """The leading and the trailing word modulo p, at the stage FETCHED."""
        sources, beat, count = self._sources, self._beat, self._spec.butterflies
        # An unsigned coefficient is read as 2^15 less, which the butterflies add back.
        flips = self.at(ARRIVED, "flips", beat.valid & beat.job.is_unsigned)
        fetcher, reads_words = sources.fetcher, schedule.reads_words(self._spec)
        words = [Cat(each[:-1], each[-1] ^ flips) for each in split(fetcher.trail)]
        words += [] if reads_words else split(fetcher.lead)
        raw = [self.register("raw", COEFFICIENT_BITS, each) for each in words]
        self.reducers = reducers.Reducers(raw, sources.modulus, sources.sets_roots, wiper)
        trail, lead = self.reducers.residues[:count], self.reducers.residues[count:]
        if reads_words:
            leads = self.delay("leads", fetcher.takes, FETCHED)
            lead = [self.register("lead", RESIDUE_BITS, each, leads) for each in trail]

        raw = [self.delay("raw", each, reducers.LATENCY) for each in raw[:count]]
        checks = self.at(FETCHED, "checks", beat.valid & beat.job.checks)
        pairs = list(zip(raw, trail, strict=True))
        differs = self.register("differs", count, Cat(checks & (a != b) for a, b in pairs))
        self.sync += If(any_of([differs]), self.unreduced.eq(1))
        keeps_raw = self.at(FETCHED, "keeps_raw", beat.job.is_["decompress"])
        return list(lead), [Mux(keeps_raw, *pair) for pair in pairs]

    def _feed_sums(self, first: list[Signal], second: list[Signal], addends: list[Signal]) -> None:
        """u, v and c. An inverse layer combines neighbouring coefficients, or pairs."""
        beat, pairs, both = self._beat, self._sources.pairs, first + second
        unzips = self.at(CHOOSING, "unzips", self._inverts)
        is_layer = self.at(CHOOSING, "is_layer", beat.kind["layer"])
        for at, lane in enumerate(self._butterflies.lanes):
            of_pair = 2 * at - at % 2
            u = self.wire("unzipped", RESIDUE_BITS, Mux(pairs, both[of_pair], both[2 * at]))
            v = Mux(pairs, both[of_pair + 2], both[2 * at + 1])
            self.sync += [
                lane.u.eq(Mux(unzips, u, 0)),
                lane.v.eq(Mux(unzips, v, second[at])),
                lane.c.eq(Mux(is_layer, Mux(unzips, u, first[at]), addends[at])),
            ]

    def _feed_factors(self, first: list[Signal]) -> None:
        """w: a root, the weight, or in a product a coefficient of b."""
        spec, sources, lanes = self._spec, self._sources, self._butterflies.lanes
        beat, kind = self._beat, self._beat.kind

        # The first butterfly runs `prepare`, and `finish` comes long after its result.
        weight = self.at(FETCHED - 1, "weight", beat.job.weight)
        is_prepared = self.at(COMPUTED, "is_prepared", beat.valid & kind["prepare"])
        prepared = self.register("prepared", RESIDUE_BITS, self._butterflies.low[0], is_prepared)
        takes_prepared = self.at(FETCHED - 1, "takes_prepared", self._gives_differences)
        constant = self.register("constant", RESIDUE_BITS, Mux(takes_prepared, prepared, weight))
        prepares = self.at(CHOOSING, "prepares", kind["prepare"])
        self.sync += If(prepares, lanes[0].v.eq(self.delay("constant", constant)))

        weighs = self.at(FETCHED, "weighs", kind["unload"] | kind["finish"] | kind["scale"])
        multiplies = self.at(CHOOSING, "multiplies", kind["product"])
        for at, (lane, root) in enumerate(zip(lanes, sources.table.roots, strict=True)):
            factor: Value = self.register("root", RESIDUE_BITS, Mux(weighs, constant, root))
            of_b: Value = first[at]
            if at % 2:
                of_b = Mux(sources.pairs, first[at - 1], first[at])
            # Every second pair lies modulo x^2 + root. Only a pair's second half is twisted.
            if at % 4 == 3 or (spec.butterflies, at) == (2, 1):
                is_second = beat.word[0] if spec.butterflies == 2 else 1
                negates = self.at(CHOOSING, "negates", kind["twist"] & is_second)
                negated = self.wire("negated", RESIDUE_BITS, sources.modulus.p - factor)
                factor = Mux(negates, negated, factor)
            self.sync += lane.w.eq(Mux(multiplies, of_b, factor))

    def _feed_side_products(self, b: list[Signal], a: list[Signal]) -> None:
        """x and y, which give a product of pairs its terms a1 (root b1) and a0 b1."""
        sources = self._sources
        crosses = self.at(CHOOSING, "crosses", self._beat.kind["product"] & sources.pairs)
        twisted = split(sources.scratch.odd.read, RESIDUE_BITS)
        for at, lane in enumerate(self._butterflies.lanes):
            y = b[at] if at % 2 else self.delay("twisted", twisted[at + 1])
            self.sync += [lane.x.eq(a[at ^ 1]), lane.y.eq(Mux(crosses, y, 0))]

    def _set_modes(self) -> None:
        butterflies, kind, job = self._butterflies, self._beat.kind, self._beat.job
        inverse_layer = self._inverts & kind["layer"]
        modes = {
            "joins_before": inverse_layer | kind["twist"],
            "subtracts": inverse_layer | self._gives_differences,
            "adds_sign": job.is_unsigned,
            "compresses": job.is_["compress"],
            "decompresses": job.is_["decompress"],
            "width": job.width,
        }
        self.comb += [
            getattr(butterflies, name).eq(self.at(ENTERING, name, value))
            for name, value in modes.items()
        ]
