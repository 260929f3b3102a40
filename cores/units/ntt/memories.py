"""The NTT unit's own memories. A word holds one residue for each butterfly."""

from collections.abc import Sequence

from migen import Array, Cat, Constant, If, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from kemsoc.cores.base import Core, EngineSpec, Value, split
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.units.ntt.butterfly import RESIDUE_BITS

FETCH_LATENCY = 3


class _Words(Core):
    """A memory of `capacity` residues. `read` is the word at `read_at`, two cycles later."""

    def __init__(self, spec: EngineSpec, name: str, wiper: Wiper) -> None:
        bits, depth = RESIDUE_BITS * spec.butterflies, spec.capacity // spec.butterflies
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


class Roots(Core):
    """The table of twiddle factors, which the instruction `roots` fills.

    `roots` holds the entries at `indices`, FETCH_LATENCY cycles later. All the indices of one cycle
    must lie in the same word.
    """

    def __init__(self, spec: EngineSpec, indices: Sequence[Value], wiper: Wiper) -> None:
        self.words = words = _Words(spec, "roots", wiper)
        self.comb += words.read_at.eq(indices[0][spec.butterfly_bits :])
        entries = Array(split(words.read, RESIDUE_BITS))
        places = (self.delay("place", index[: spec.butterfly_bits], 2) for index in indices)
        self.roots = [self.register("root", RESIDUE_BITS, entries[place]) for place in places]


class Access:
    """A read or a write of the scratch memory, for beat `word` of a pass; `last` ends the pass."""

    def __init__(self, word: Value, is_layer: Value, last: Value) -> None:
        self.word, self.is_layer, self.last = word, is_layer, last


class Scratch(Core):
    """Holds the polynomial between passes, in the constant geometry of Pease's FFT.

    Every forward layer combines coefficients i and i + n/2, and puts the results at 2i and 2i + 1.
    An inverse layer does the opposite. All layers therefore share their wiring, and after log2(n)
    of them the coefficients are back in order.

    A beat accesses two words, which differ in their highest or their lowest address bit. The XOR of
    those bits selects the bank, so the two never conflict. Each pass reads one half of both banks
    and writes the other half.

    The operands `u` and `v` follow the read by FETCH_LATENCY cycles. The `results`, low and high,
    are stored while `writes` is high. A pass that is not a layer uses only `v` and high.
    """

    def __init__(
        self,
        spec: EngineSpec,
        accesses: tuple[Access, Access],
        results: tuple[Sequence[Value], Sequence[Value]],
        wiper: Wiper,
    ) -> None:
        self.start = Signal()
        self.inverts = Signal()
        self.last_index = Signal(spec.index_bits)
        self.writes = Signal()
        self.even, self.odd = banks = [_Words(spec, f"scratch{i}", wiper) for i in range(2)]

        (read, write), (low, high), lanes = accesses, results, spec.butterflies
        last_word = self.last_index[spec.butterfly_bits :]
        self._top = self.register("top", len(last_word), last_word ^ last_word[1:])

        swapped, addresses = self._locate(read, self.inverts, first_half=1)
        self.comb += [bank.read_at.eq(at) for bank, at in zip(banks, addresses, strict=True)]
        words = self._swap(self.delay("swapped", swapped, 2), [bank.read for bank in banks])
        fetched = split(self.register("fetched", 2 * len(words[0]), Cat(*words)), RESIDUE_BITS)
        unzips = self.delay("unzips", read.is_layer & self.inverts, FETCH_LATENCY)
        self.u = [Mux(unzips, fetched[2 * lane], fetched[lane]) for lane in range(lanes)]
        self.v = [Mux(unzips, fetched[2 * i + 1], fetched[lanes + i]) for i in range(lanes)]

        swapped, addresses = self._locate(write, ~self.inverts, first_half=0)
        zipped = Cat(Cat(*pair) for pair in zip(low, high, strict=True))
        stored = self.wire(
            "stored", len(zipped), Mux(write.is_layer & ~self.inverts, zipped, Cat(*low, *high))
        )
        words = self._swap(swapped, split(stored, len(stored) // 2))
        for number, (bank, at, word) in enumerate(zip(banks, addresses, words, strict=True)):
            self.comb += [
                bank.writes.eq(self.writes & (write.is_layer | (swapped != number))),
                bank.write_at.eq(at),
                bank.data.eq(word),
            ]

    @staticmethod
    def _swap(swapped: Value, pair: Sequence[Value]) -> list[Value]:
        return [Mux(swapped, pair[1], pair[0]), Mux(swapped, pair[0], pair[1])]

    def _locate(
        self, access: Access, adjacent: Value, first_half: int
    ) -> tuple[Signal, list[Value]]:
        """Whether a beat's first word is in the odd bank, and the address in each bank."""
        word, top = access.word, self._top
        swapped, half = Signal(name="swapped"), Signal(name="half")
        first, second = (Signal(len(word) - 1, name=name) for name in ("first", "second"))
        self.sync += If(self.start, half.eq(Constant(first_half, 1))).Elif(
            access.last, half.eq(~half)
        )
        self.comb += (
            If(
                ~access.is_layer,
                swapped.eq(((word & top) != 0) == word[0]),
                first.eq(word[1:]),
                second.eq(word[1:]),
            )
            .Elif(adjacent, swapped.eq((word & top[1:]) != 0), first.eq(word), second.eq(word))
            .Else(swapped.eq(word[0]), first.eq(word[1:]), second.eq(word[1:] | top[1:]))
        )
        return swapped, [Cat(half, address) for address in self._swap(swapped, [first, second])]
