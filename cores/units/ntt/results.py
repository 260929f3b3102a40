"""Sends the results of the NTT unit's butterflies where they belong."""

from migen import Cat, Constant, If, Mux, Signal

from kemsoc.cores.base import ROW_COEFFICIENTS, EngineSpec, Value, split
from kemsoc.cores.bits import parity
from kemsoc.cores.storage.registers import RowPort
from kemsoc.cores.units.ntt.beats import Follower
from kemsoc.cores.units.ntt.butterfly import Butterflies
from kemsoc.cores.units.ntt.memories import swap
from kemsoc.cores.units.ntt.modulus import by_pairs, residue_bits
from kemsoc.cores.units.ntt.operands import Sources
from kemsoc.cores.units.ntt.schedule import COMPUTED, STORING


class Results(Follower):
    """Stores each beat's results in the scratch memory, the table of roots or register d.

    write    the register port; it must be granted at once
    ends     output: a command's last beat has been computed, and is stored in the next cycle
    """

    def __init__(self, spec: EngineSpec, sources: Sources, butterflies: Butterflies) -> None:
        beat = sources.fetcher.beat
        super().__init__(beat)
        self.write = RowPort(spec, "ntt_write", long=True)

        self._spec, self._row_words = spec, ROW_COEFFICIENTS // spec.butterflies
        place, swapped = self._locate()
        words = self._arrange(butterflies, sources.pairs, self.at(COMPUTED, "swapped", swapped))
        place = self.at(COMPUTED, "place", place)

        keeps = self.at(COMPUTED, "keeps", beat.valid & ~beat.is_final & ~beat.kind["prepare"])
        for bank, word in zip(sources.scratch.banks, words, strict=True):
            self.comb += [bank.writes.eq(keeps), bank.write_at.eq(place), bank.data.eq(word)]
        roots = sources.table.words
        fills = beat.valid & beat.job.is_["roots"] & beat.is_final
        self.comb += [
            roots.writes.eq(self.at(COMPUTED, "fills", fills)),
            roots.write_at.eq(place),
            roots.data.eq(Cat(*butterflies.low)),
        ]
        self._write_rows(words, place)
        self.ends = self.at(COMPUTED, "ends", beat.valid & beat.is_final & beat.is_last)

    def _locate(self) -> tuple[Signal, Signal]:
        """A beat's address in the scratch memory, or its last word of d; and its words' order."""
        beat, word, is_layer = self._beat, self._beat.word, self._beat.kind["layer"]
        place, swapped = Signal.like(word, name="place"), Signal(name="swapped")
        if self._row_words == 1:
            stored = [swapped.eq(is_layer & word[0])]
        else:
            stored = [If(is_layer, place.eq(Cat(1, word))).Else(swapped.eq(word[0]))]
        self.comb += [
            place.eq(word),
            If(beat.is_final, stored).Elif(
                is_layer, place.eq(Cat(beat.half, word)), swapped.eq(parity(word))
            ),
        ]
        return place, swapped

    def _arrange(self, butterflies: Butterflies, pairs: Value, swapped: Value) -> list[Signal]:
        """The two words of results. A forward layer interleaves coefficients, or pairs."""
        low, high, beat = butterflies.low, butterflies.high, self._beat

        def zipped(run: int) -> list[Signal]:
            starts = range(0, len(low), run)
            return [each for i in starts for each in low[i : i + run] + high[i : i + run]]

        zips = self.at(COMPUTED, "zips", beat.kind["layer"] & beat.job.is_["ntt"])
        bits = residue_bits(self._spec) * len(low)
        interleaved = Cat(by_pairs(pairs, *each) for each in zip(zipped(2), zipped(1), strict=True))
        both = self.wire("both", 2 * bits, Mux(zips, interleaved, Cat(*low, *high)))
        return [self.wire("result", bits, word) for word in swap(swapped, split(both, bits))]

    def _write_rows(self, words: list[Signal], place: Signal) -> None:
        """Collect words, one or two a beat, and write each row as it becomes complete."""
        write, beat, count = self.write, self._beat, self._row_words
        place_bits = count.bit_length() - 1
        in_row = place[:place_bits] if place_bits else Constant(0, 1)
        writes = self.at(COMPUTED, "writes", beat.valid & beat.is_final & beat.job.writes)
        is_double = self.at(COMPUTED, "is_double", beat.kind["layer"])
        slots = []
        for slot in range(count):
            is_meant = (in_row == slot) | (is_double & (in_row == slot | 1))
            slots.append(self.register("slot", len(words[0]), words[slot % 2], writes & is_meant))
        bits = residue_bits(self._spec)
        padding = Constant(0, write.coefficient_bits - bits)
        residues = [residue for word in slots for residue in split(word, bits)]
        self.comb += [
            write.data.eq(Cat(Cat(residue, padding) for residue in residues)),
            write.register.eq(self.at(STORING, "d", beat.job.d)),
        ]
        self.sync += [
            write.valid.eq(writes & (in_row == count - 1)),
            write.row.eq(place[place_bits:]),
        ]
