"""Number-theoretic transforms, and the other arithmetic modulo their prime."""

from migen import Array, Cat, Constant, If, Mux, Signal

from kemsoc.cores.base import (
    COEFFICIENT_BITS,
    ROW_BITS,
    EngineSpec,
    FunctionalUnit,
    Value,
    any_of,
    split,
)
from kemsoc.cores.control.command import Command
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.declaration import Declaration
from kemsoc.cores.storage.registers import READ_LATENCY, RowPort
from kemsoc.cores.units.ntt import butterfly
from kemsoc.cores.units.ntt.butterfly import RESIDUE_BITS, Butterflies, Modulus
from kemsoc.cores.units.ntt.memories import FETCH_LATENCY, Access, Roots, Scratch
from kemsoc.cores.units.ntt.passes import Passes
from kemsoc.cores.units.ring.reducer import width_mask
from kemsoc.isa import table

# The cycles from a beat to its results: the fetch, the choice of operands, and the butterflies.
_DEPTH = FETCH_LATENCY + 1 + butterfly.LATENCY


class NttUnit(FunctionalUnit):
    """Runs the transforms and all other commands modulo p, on B butterflies.

    A command is a sequence of passes over the polynomial, which stays in a scratch memory between
    them. A transform is a loading pass, log2(n) layers and an unloading pass. A layer takes n / 2B
    cycles, any other pass n / B, and a command about 20 more.

    `read` may stall, but `write` must be granted at once. The output `unreduced` is the status bit
    of that name.
    """

    def __init__(self, spec: EngineSpec, command: Command, wiper: Wiper) -> None:
        super().__init__()
        self.write = RowPort(spec, "ntt_write")
        self.unreduced = Signal()

        self._spec = spec
        sets_roots = self.wire("sets_roots", 1, self.start & command.is_("roots"))
        self._pairs = self.register("pairs", 1, command[table.PAIRS], when=sets_roots)
        self.modulus = Modulus(sets_roots, command[table.P])
        self.lanes = lanes = Butterflies(spec.butterflies, self.modulus)
        self.passes = passes = Passes(spec, command, self.start, self._pairs, _DEPTH + 1)
        self.read, beat = passes.read, passes.beat

        valid, last, final, is_layer = (
            self.delay("result", flag, _DEPTH)
            for flag in (beat.valid, beat.last, beat.final, beat.kind["layer"])
        )
        word = Signal.like(beat.word)
        self.sync += If(valid, word.eq(Mux(last, 0, word + 1)))
        accesses = Access(beat.word, beat.kind["layer"], beat.last), Access(word, is_layer, last)
        self.scratch = scratch = Scratch(spec, accesses, (lanes.low, lanes.high), wiper)
        self.table = Roots(spec, self._root_indices(), wiper)
        self.comb += [
            passes.hold.eq(self.modulus.dividing),
            scratch.start.eq(self.start),
            scratch.inverts.eq(passes.inverts),
            scratch.last_index.eq(passes.last_index),
            scratch.writes.eq(valid & ~final),
        ]

        self._set_mode(command)
        self._choose_operands(command)
        self._deliver(command, self.wire("delivers", 1, valid & final), word)
        self.busy_until(self.delay("done", last & final))

    def _set_mode(self, command: Command) -> None:
        lanes, p = self.lanes, self.modulus.p
        compresses = self.latch("compresses", command.is_("compress"))
        divides = command.is_("compress", "decompress", "check_reduced")
        is_unsigned = command.is_("check_reduced") | (
            command.is_("reduce") & ~command[table.SIGNED]
        )
        mask = Mux(command.is_("compress"), width_mask(command[table.WIDTH][:4]), 0xFFFF)
        self.sync += [
            If(
                self.start,
                lanes.divides.eq(divides),
                lanes.stretches.eq(command.is_("decompress")),
                lanes.c_is_signed.eq(~is_unsigned),
                lanes.mask.eq(mask),
            ),
            # Adding 16 p makes any signed coefficient positive. Adding p / 2 rounds a quotient.
            lanes.offset.eq(Mux(lanes.divides, Mux(compresses, p[1:], 0), Cat(Constant(0, 4), p))),
        ]

    def _root_indices(self) -> list[Signal]:
        """The index of each butterfly's twiddle factor in the table of roots.

        Layer s uses the 2^s entries from index 2^s on, and its inverse reads them backward. A
        product of pairs uses the last layer's entries, each for two pairs.
        """
        spec, passes, beat = self._spec, self.passes, self.passes.beat
        bits = spec.index_bits
        first = self.wire("first_root", bits, Cat(1, beat.below) ^ beat.below)
        quarter = self.wire("quarter", bits, passes.last_index[1:] ^ passes.last_index[2:])
        indices = []
        for lane in range(spec.butterflies):
            place = self.wire("place", bits, Cat(Constant(lane, spec.butterfly_bits), beat.word))
            in_layer = first | (Mux(passes.inverts, ~place, place) & beat.below)
            index = Mux(beat.kind["layer"], in_layer, quarter | place[2:])
            indices.append(self.wire("root_index", bits, index))
        return indices

    def _register_words(self) -> tuple[list[Value], list[Value]]:
        """A beat's coefficients of a and of the other register, FETCH_LATENCY cycles after it."""
        passes, bits = self.passes, COEFFICIENT_BITS * self._spec.butterflies

        def word_of(name: str, granted: Value, age: int) -> Signal:
            arrives = self.delay("arrives", granted, READ_LATENCY)
            words = split(self.register(f"{name}_row", ROW_BITS, self.read.data, arrives), bits)
            if len(words) == 1:
                return self.register(name, bits, words[0])
            place = self.delay("place", passes.beat.word[: len(words).bit_length() - 1], age)
            return self.register(name, bits, Array(words)[place])

        # The row of a comes first and is replaced first, so it is used a cycle sooner.
        a = self.delay("a", word_of("a", passes.takes_a, 1))
        return split(a), split(word_of("other", passes.launches, 2))

    def _choose_operands(self, command: Command) -> None:
        spec, lanes, passes, pairs = self._spec, self.lanes, self.passes, self._pairs
        beat, kind = passes.beat, passes.beat.kind

        def later(name: str, value: Value) -> Signal:
            return self.delay(name, self.wire(name, 1, value), FETCH_LATENCY)

        # With pairs, the layer that would split them only moves its coefficients.
        joins = self.wire(
            "joins", 1, kind["layer"] & ~(pairs & (beat.below == passes.last_index[1:]))
        )
        self.sync += [
            lanes.joins_before.eq(later("joins_before", joins & passes.inverts)),
            lanes.joins_after.eq(later("joins_after", joins & ~passes.inverts)),
        ]

        width = command[table.WIDTH][:4]
        power = Cat(width == bit for bit in range(RESIDUE_BITS))
        co_power = Cat(width == RESIDUE_BITS - bit for bit in range(RESIDUE_BITS))
        weight = Signal(RESIDUE_BITS)
        self.sync += If(
            self.start,
            If(command.is_("compress"), weight.eq(power))
            .Elif(command.is_("decompress"), weight.eq(co_power))
            .Else(weight.eq(command[table.WEIGHT])),
        )
        weighs = self.delay("weighs", kind["unload"] | kind["scale"], FETCH_LATENCY - 1)
        keeps = self.delay("keeps", kind["layer"] | kind["twist"], FETCH_LATENCY - 1)
        constant = self.register("constant", RESIDUE_BITS, Mux(weighs, weight, keeps))

        crosses, twists = later("crosses", kind["cross"]), later("twists", kind["twist"])
        by_root = later("by_root", joins)
        by_other = later("by_other", kind["cross"] | kind["product"])
        from_a = later("from_a", kind["scale"] | kind["cross"] | kind["product"])
        takes_a0 = later("takes_a0", kind["product"] & pairs)
        may_add = kind["unload"] | kind["scale"] | kind["twist"]
        adds_other = later("adds_other", kind["load"] | (may_add & passes.adds))
        adds_scratch = later("adds_scratch", kind["product"] & (pairs | passes.adds))

        a, other = self._register_words()
        for lane, root in enumerate(self.table.roots):
            is_odd, partner = lane & 1, lane ^ 1
            if not is_odd:
                # Every second pair lies modulo x^2 + root.
                is_second = (
                    later("second", beat.word[0]) if spec.butterflies == 2 else lane >> 1 & 1
                )
                negated = self.wire("negated", RESIDUE_BITS, self.modulus.p - root)
                root = Mux(twists & is_second, negated, root)
            own = Mux(takes_a0 if is_odd else crosses, a[partner], a[lane])
            stored = self.wire("stored", RESIDUE_BITS, self.scratch.v[lane])
            self.sync += [
                lanes.u[lane].eq(self.scratch.u[lane]),
                lanes.v[lane].eq(Mux(from_a, own, stored)),
                If(by_other, lanes.w[lane].eq(Mux(crosses, other[partner], other[lane])))
                .Elif(by_root if is_odd else by_root | twists, lanes.w[lane].eq(root))
                .Else(lanes.w[lane].eq(constant)),
                lanes.c[lane].eq(Mux(adds_other, other[lane], Mux(adds_scratch, stored, 0))),
            ]

    def _deliver(self, command: Command, valid: Signal, word: Signal) -> None:
        """Send the last pass's results to d, to the table of roots or to `unreduced`."""
        write, roots, results = self.write, self.table.words, self.lanes.high
        place_bits = len(word) - len(write.row)
        ends_row = word[:place_bits] == (1 << place_bits) - 1 if place_bits else 1
        coefficients = Cat(Cat(r, Constant(0, COEFFICIENT_BITS - RESIDUE_BITS)) for r in results)
        self.comb += [
            write.register.eq(self.latch("d", command[table.D])),
            roots.writes.eq(valid & self.latch("sets_roots", command.is_("roots"))),
            roots.write_at.eq(word),
            roots.data.eq(Cat(*results)),
        ]
        checks = self.latch("checks", command.is_("check_reduced"))
        self.sync += [
            write.valid.eq(valid & ends_row & self.latch("writes", command.having(table.D))),
            write.row.eq(word[place_bits:]),
            If(valid, write.data.eq(Cat(write.data, coefficients)[-ROW_BITS:])),
            # The quotient of a 16-bit coefficient has five bits.
            If(valid & checks & any_of([r[:5] for r in results]), self.unreduced.eq(1)),
        ]


# The vector unit cannot stall a write either. The multiplier's reads and writes would crowd it out.
UNIT = Declaration(
    "ntt",
    lambda site: NttUnit(site.spec, site.command, site.wiper),
    (table.Unit.NTT,),
    urgent="write",
    rivals=("vector", "multiplier"),
    has_deep_memory=True,
)
