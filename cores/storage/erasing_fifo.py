"""A queue that keeps no word after it has been read."""

from typing import Any

from litex.soc.interconnect import stream
from migen import If, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from kemsoc.cores.base import Core
from kemsoc.cores.control.wiper import Wiper


class ErasingFifo(Core):
    """A FIFO that zeroes the words that have left, in cycles when none arrives.

    A wipe drops the other words and waits until they are zeroed too. That takes a cycle for each
    word that was still queued. After a reset, it takes a cycle for each word of the memory.

    `level` counts the words in the memory, which holds `depth`, a power of two. One more waits at
    `source`, two cycles after it has entered.
    """

    def __init__(self, name: str, layout: list[Any], depth: int, wiper: Wiper) -> None:
        self.sink = sink = stream.Endpoint(layout)
        self.source = source = stream.Endpoint(layout)
        self.depth = depth

        memory = self.memory(name, len(sink.payload.raw_bits()), depth)
        writer = memory.get_port(write_capable=True, async_read=True)
        reader = memory.get_port(has_re=True, mode=READ_FIRST)
        self.specials += writer, reader

        # Behind the `level` words that are waiting lie `stale` words that have been read.
        write_at, read_at, erase_at = (Signal(max=depth) for _ in range(3))
        self.level = level = Signal(max=depth + 1)
        stale = Signal(max=depth + 1, reset=depth)
        pushes = self.wire("pushes", 1, sink.valid & sink.ready)
        pops = self.wire("pops", 1, (level != 0) & (~source.valid | source.ready) & ~wiper.busy)
        # A new word that lands on the oldest stale one erases it too.
        erases = self.wire("erases", 1, (stale != 0) & (~pushes | (write_at == erase_at)))
        self.comb += [
            sink.ready.eq(~level[-1] & ~wiper.busy),
            writer.we.eq(pushes | erases),
            writer.adr.eq(Mux(pushes, write_at, erase_at)),
            writer.dat_w.eq(Mux(pushes, sink.payload.raw_bits(), 0)),
            reader.adr.eq(read_at),
            reader.re.eq(pops | wiper.busy),
            source.payload.raw_bits().eq(reader.dat_r),
        ]
        self.sync += [
            If(pushes, write_at.eq(write_at + 1)),
            If(pops, read_at.eq(read_at + 1)),
            If(erases, erase_at.eq(erase_at + 1)),
            level.eq(level + pushes - pops),
            stale.eq(stale + pops - erases),
            If(pops, source.valid.eq(1)).Elif(source.ready, source.valid.eq(0)),
            If(wiper.busy, source.valid.eq(0), level.eq(0), stale.eq(stale + level - erases)),
            If(wiper.finishing, write_at.eq(0), read_at.eq(0), erase_at.eq(0)),
        ]
        wiper.waits_while(stale != 0)
        self.is_empty = self.wire("is_empty", 1, (level == 0) & ~source.valid)
