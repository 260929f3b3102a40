"""Memories of any depth that a wipe erases with a counter of their own, not with its sweep."""

from functools import reduce
from operator import or_

from migen import Array, If, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from kemsoc.cores.base import Core, Value
from kemsoc.cores.control.wiper import Wiper

# A deeper memory is made of banks that are erased at once, so that no wipe takes longer than this.
# It is also the depth of a block RAM at its widest.
BANK_WORDS = 512


class Eraser(Core):
    """Counts through the addresses of one or more `WipedMemory` during a wipe.

    It stops at the OR of the addresses that were written since the last wipe, and takes no time if
    there were none. `depth` is that of the deepest memory.

    It makes itself a part of the wiper, because a wipe holds the units' own flip-flops clear. So
    the unit that uses it must not keep it as an attribute.
    """

    def __init__(self, wiper: Wiper, depth: int) -> None:
        words = min(depth, BANK_WORDS)
        self.erasing = erasing = Signal(name="erasing")
        self.address = address = Signal(max=words, name="erased_address")
        self.writes: list[tuple[Value, Value]] = []
        self._is_written = Signal(name="is_written")
        self._written = Signal(max=words, name="written_address")

        is_used = Signal(name="is_used", reset=1)
        reach = Signal(max=words, name="reach", reset=words - 1)
        self.sync += [
            If(self._is_written, is_used.eq(1), reach.eq(reach | self._written)),
            If(wiper.sweeping & is_used, erasing.eq(1)),
            If(
                erasing,
                address.eq(address + 1),
                If(address == reach, [each.eq(0) for each in (erasing, is_used, address, reach)]),
            ),
        ]
        wiper.waits_while(is_used)
        wiper.submodules += self

    def do_finalize(self) -> None:
        self.comb += [
            self._is_written.eq(reduce(or_, (when for when, _ in self.writes))),
            self._written.eq(reduce(or_, (Mux(when, address, 0) for when, address in self.writes))),
        ]


class WipedMemory(Core):
    """A memory with one port to write and one to read. `depth` is a power of two.

    writes, write_address, data    inputs: `writes` has a bit for each of the word's equal `parts`
    reads, read_address            inputs: `reads` is high unless it is driven
    word                           output: what was read, a cycle later

    While a wipe holds its user's flip-flops clear, `data` must be zero and `reads` high.
    """

    def __init__(self, name: str, bits: int, depth: int, eraser: Eraser, parts: int = 1) -> None:
        self.writes, self.data = Signal(parts), Signal(bits)
        self.write_address, self.read_address = Signal(max=depth), Signal(max=depth)
        self.reads = Signal(reset=1)

        words = min(depth, BANK_WORDS)
        low, banks = words.bit_length() - 1, depth // words
        address = self.wire("address", low, Mux(eraser.erasing, eraser.address, self.write_address))
        eraser.writes.append((self.writes != 0, self.write_address[:low]))

        outputs = []
        for bank in range(banks):
            memory = self.memory(f"{name}{bank}" if banks > 1 else name, bits, words)
            granularity = bits // parts if parts > 1 else 0
            writer = memory.get_port(
                write_capable=True, async_read=True, we_granularity=granularity
            )
            reader = memory.get_port(has_re=True, mode=READ_FIRST)
            self.specials += writer, reader
            is_meant = self.write_address[low:] == bank if banks > 1 else 1
            self.comb += [
                If(eraser.erasing, writer.we.eq((1 << parts) - 1)).Elif(
                    is_meant, writer.we.eq(self.writes)
                ),
                writer.adr.eq(address),
                writer.dat_w.eq(self.data),
                reader.adr.eq(self.read_address),
                reader.re.eq(self.reads),
            ]
            outputs.append(reader.dat_r)

        self.word = outputs[0]
        if banks > 1:
            upper = self.read_address[low:]
            chosen = self.register("read_bank", len(upper), upper, when=self.reads)
            self.word = self.wire("word", bits, Array(outputs)[chosen])
