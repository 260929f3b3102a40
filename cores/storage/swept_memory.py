"""A memory that is updated at a secret index without a secret address."""

from migen import Cat, If, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from kemsoc.cores.base import Core, Value, split
from kemsoc.cores.bits import shifted_up
from kemsoc.cores.control.wiper import Wiper

_BITS_PER_VOTE = 16


class SweptMemory(Core):
    """ORs `value` into the entry at a secret `index`, with addresses that do not depend on it.

    Each update is a sweep, which reads and rewrites every word up to `last_word` (at least 1).

    restart         input: the next sweep treats the memory as all zeros
    valid           input: start a sweep, at most once in `last_word` + 1 cycles
    done            output: pulses three cycles after a sweep's last read
    done_tag        output, with `done`: the `tag` that the sweep started with
    is_new          output, with `done`: the sweep set a bit that was clear
    address, word   between sweeps, `word` is the content of `address`, a cycle later

    `shape` is (words, entries in a word, bits in an entry), all powers of two. A sweep never
    stalls.
    """

    def __init__(
        self, name: str, shape: tuple[int, int, int], last_word: Value, tag: Value, wiper: Wiper
    ) -> None:
        depth, entries, entry_bits = shape
        place_bits, word_bits = entries.bit_length() - 1, entries * entry_bits
        self.restart = Signal()
        self.valid = Signal()
        self.index = Signal(max=depth * entries)
        self.value = Signal(entry_bits)
        self.address = Signal(max=depth)

        memory = self.memory(name, word_bits, depth)
        writer = memory.get_port(write_capable=True, async_read=True)
        reader = memory.get_port(mode=READ_FIRST)
        self.specials += writer, reader
        self.word = reader.dat_r

        # Read.
        index, value, tag = (
            self.register(label, len(signal), signal, when=self.valid)
            for label, signal in (("index", self.index), ("value", self.value), ("tag", tag))
        )
        reading, keeps, address = Signal(), Signal(), Signal.like(self.address)
        ends = self.wire("ends", 1, reading & (address == last_word))
        self.sync += [
            If(reading, address.eq(Mux(ends, 0, address + 1))),
            reading.eq(self.valid | (reading & ~ends)),
            keeps.eq((keeps | ends) & ~self.restart),
        ]
        self.comb += reader.adr.eq(Mux(reading, address, self.address))

        # Write every word back. The index selects only what is ORed in, never the address.
        is_meant = reading & (address == index[place_bits:])
        entering = self.register("entering", entry_bits, Mux(is_meant, value, 0))
        place = self.delay("place", index[:place_bits])
        spread = shifted_up(place, entry_bits.bit_length() - 1)
        added = self.wire("added", word_bits, self.wire("wide", word_bits, entering) << spread)
        old = self.wire("old", word_bits, Mux(self.delay("keeps", keeps), reader.dat_r, 0))
        self.comb += [
            writer.we.eq(self.delay("writing", reading) | wiper.sweeping),
            writer.adr.eq(Mux(wiper.sweeping, wiper.row, self.delay("written", address))),
            writer.dat_w.eq(old | added),
        ]

        raised = split(self.wire("raised", word_bits, added & ~old), _BITS_PER_VOTE)
        votes = self.register("votes", len(raised), Cat(part != 0 for part in raised))
        self.is_new = Signal()
        self.done = self.delay("ended", ends, 3)
        self.done_tag = self.delay("tag", tag, 3)
        self.sync += self.is_new.eq((self.is_new & ~self.done) | (votes != 0))
