"""The NTT unit's own memories. A word holds one residue for each butterfly."""

from collections.abc import Sequence

from migen import Array, Cat, Constant, If, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from kemsoc.cores.base import Core, EngineSpec, Value, split
from kemsoc.cores.bits import parity
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.units.ntt import schedule
from kemsoc.cores.units.ntt.beats import Beat, Follower
from kemsoc.cores.units.ntt.modulus import residue_bits
from kemsoc.cores.units.ntt.schedule import FETCHED

_ADDRESSED = FETCHED - 2


def swap(swapped: Value, pair: Sequence[Value]) -> list[Value]:
    return [Mux(swapped, pair[1], pair[0]), Mux(swapped, pair[0], pair[1])]


def layer_word(spec: EngineSpec, beat: Beat) -> Value:
    """The number of a layer's pair of words, which may have two beats in the final pass."""
    if schedule.word_is_row(spec.butterflies):
        return Mux(beat.is_final, beat.word[1:], beat.word)
    return beat.word


class _Words(Core):
    """A memory of `capacity` residues. `read` is the word at `read_at`, two cycles later."""

    def __init__(self, spec: EngineSpec, name: str, wiper: Wiper) -> None:
        bits, depth = residue_bits(spec) * spec.butterflies, spec.capacity // spec.butterflies
        self.read_at, self.write_at = Signal(max=depth), Signal(max=depth)
        self.writes = Signal()
        self.data = Signal(bits)

        memory = self.memory(name, bits, depth)
        writer = memory.get_port(write_capable=True, async_read=True)
        reader = memory.get_port(mode=READ_FIRST)
        self.specials += writer, reader
        words_in_row_bits = len(self.write_at) - spec.row_bits
        swept = Cat(*(wiper.group[bit] for bit in range(words_in_row_bits)), wiper.row)
        self.comb += [
            writer.we.eq(self.delay("writes", self.writes) | wiper.sweeping),
            writer.adr.eq(Mux(wiper.sweeping, swept, self.delay("write_at", self.write_at))),
            writer.dat_w.eq(self.delay("data", self.data)),
            reader.adr.eq(self.delay("read_at", self.read_at)),
        ]
        self.read = reader.dat_r


class Roots(Follower):
    """The table of twiddle factors, which `roots` and `roots_long` fill through `words`.

    `roots` has each butterfly's entry, at the stage FETCHED. Layer s uses the 2^s entries from
    index 2^s on, and its inverse reads them backward. With pairs, two neighbouring butterflies
    share an entry. A twist uses the last layer's entries, each for two pairs.
    """

    def __init__(self, spec: EngineSpec, beat: Beat, pairs: Value, wiper: Wiper) -> None:
        super().__init__(beat)
        self.words = words = _Words(spec, "roots", wiper)

        bits, lane_bits, twists = spec.index_bits, spec.butterfly_bits, beat.kind["twist"]
        first = self.wire("first_root", bits, Cat(1, beat.below) ^ beat.below)
        word = self.wire("word", len(beat.word), layer_word(spec, beat))
        indices = []
        for lane in range(spec.butterflies):
            place = self.wire("place", bits, Cat(Constant(lane, lane_bits), word))
            shared = self.wire("shared", bits, Mux(twists, place[2:], place >> pairs))
            turned = Mux(beat.job.is_["ntt_inverse"], ~shared, shared)
            indices.append(self.wire("root_index", bits, first | (turned & beat.below)))

        # All the entries of one beat lie in the same word.
        self.comb += words.read_at.eq(self.at(_ADDRESSED, "roots_at", indices[0][lane_bits:]))
        entries = Array(split(words.read, residue_bits(spec)))
        places = (self.at(FETCHED, "root_place", index[:lane_bits]) for index in indices)
        self.roots = [self.wire("entry", residue_bits(spec), entries[place]) for place in places]


class Scratch(Follower):
    """Holds the polynomial between passes, in the constant geometry of Pease's FFT.

    Every forward layer combines coefficients i and i + n/2, and puts the results at 2i and 2i + 1.
    An inverse layer does the opposite. With pairs, the same holds of pairs. All layers therefore
    share their wiring, and after the last one the coefficients are back in order.

    Beat j of a layer writes its two words at address j of the two `banks`, swapped if j has odd
    parity. The two words that a beat of the next layer needs then lie in different banks. Each
    layer reads one half of the banks and writes the other. A twist has a whole bank for each of
    its two results.

    `words` are the two that a beat reads, at the stage FETCHED. `unload` needs only the second.
    """

    def __init__(self, spec: EngineSpec, beat: Beat, wiper: Wiper) -> None:
        super().__init__(beat)
        self.even, self.odd = (_Words(spec, f"scratch{i}", wiper) for i in range(2))
        self.banks = [self.even, self.odd]

        kind, word, bits = beat.kind, beat.word, len(beat.word)
        last_beat = beat.job.last_index(self)[spec.butterfly_bits + 1 :]
        number = self.wire("number", bits - 1, layer_word(spec, beat))
        inverse_number = self.wire("inverse_number", bits - 1, word & last_beat)
        swapped = Signal(name="swapped")
        first, second = (Signal(bits - 1, name=name) for name in ("first", "second"))
        self.comb += (
            If(
                beat.job.is_["ntt_inverse"],
                swapped.eq(parity(inverse_number)),
                first.eq(Cat(0, word) & last_beat),
                second.eq(Cat(1, word) & last_beat),
            )
            .Elif(
                kind["layer"],
                swapped.eq(parity(number)),
                first.eq(number[1:]),
                second.eq(number[1:] | (last_beat ^ last_beat[1:])),
            )
            .Else(
                swapped.eq(kind["unload"] & ~parity(word)), first.eq(word[1:]), second.eq(word[1:])
            )
        )
        half = self.wire("half", 1, Mux(kind["product"], word[0], ~beat.half))
        for bank, address in zip(self.banks, swap(swapped, [first, second]), strict=True):
            self.comb += bank.read_at.eq(self.at(_ADDRESSED, "scratch_at", Cat(half, address)))
        self.words = swap(self.at(FETCHED, "swapped", swapped), [bank.read for bank in self.banks])
