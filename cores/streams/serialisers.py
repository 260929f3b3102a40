"""Registers as streams of single coefficients, and word streams as single bytes."""

from litex.soc.interconnect import stream
from migen import Array, Cat, If, Mux, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, ROW_BITS, Core, Value, split
from kemsoc.cores.storage.registers import READ_LATENCY, RowPort
from kemsoc.cores.streams.gearbox import BYTES_LAYOUT

BYTE_LAYOUT = [("data", 8)]
COEFFICIENT_LAYOUT = [("data", COEFFICIENT_BITS)]


class CoefficientReader(Core):
    """Streams a register's coefficients to `source`, then endless zeros after `last_index`.

    A row takes 8 cycles, and 3 more to fetch. `read` and `source` may stall.
    """

    def __init__(self, read: RowPort, enable: Value, last_index: Value) -> None:
        self.source = source = stream.Endpoint(COEFFICIENT_LAYOUT)

        index = Signal.like(last_index)
        asked, beyond = Signal(), Signal()
        arrives = self.delay("arrives", read.granted, READ_LATENCY)
        row = self.register("row", ROW_BITS, read.data, when=arrives)
        self.comb += [
            read.valid.eq(enable & ~asked),
            read.row.eq(index[3:]),
            source.data.eq(Mux(beyond, 0, Array(split(row))[index[:3]])),
        ]
        self.sync += [
            If(read.granted, asked.eq(1)),
            If(arrives, source.valid.eq(1)),
            If(
                source.valid & source.ready & ~beyond,
                index.eq(index + 1),
                If(index == last_index, beyond.eq(1)).Elif(
                    index[:3] == 7, asked.eq(0), source.valid.eq(0)
                ),
            ),
        ]


class CoefficientWriter(Core):
    """Writes the coefficients at `sink` to a register, and drops those beyond `last_row`.

    ended      input: no more coefficients will come, so fill the rest with zeros
    done       output: every row is written

    It takes a coefficient a cycle, and stalls `sink` while a row waits at `write`.
    """

    def __init__(self, write: RowPort, last_row: Value) -> None:
        self.sink = sink = stream.Endpoint(COEFFICIENT_LAYOUT)
        self.ended = Signal()
        self.done = Signal()

        column = Signal(3)
        coefficient = self.wire("coefficient", COEFFICIENT_BITS, Mux(self.ended, 0, sink.data))
        self.comb += sink.ready.eq(~write.valid)
        self.sync += If(
            write.granted,
            write.row.eq(write.row + 1),
            write.data.eq(0),
            write.valid.eq(self.ended & (write.row != last_row)),
            self.done.eq(write.row == last_row),
        ).Elif(
            (sink.valid | self.ended) & sink.ready & ~self.done,
            column.eq(column + 1),
            write.data.eq(Cat(write.data[COEFFICIENT_BITS:], coefficient)),
            write.valid.eq(column == 7),
        )


class ByteReader(Core):
    """Streams the words of `sink` to `source` a byte at a time, then zeros after the last word.

    start      input: a stream begins; `busy` is then high until its last word is taken
    wanted     input: while this is low, words are taken and dropped
    """

    def __init__(self) -> None:
        self.start = Signal()
        self.busy = Signal()
        self.wanted = Signal()
        self.sink = sink = stream.Endpoint(BYTES_LAYOUT)
        self.source = source = stream.Endpoint(BYTE_LAYOUT)

        word, place = Signal(32), Signal(2)
        self.comb += [
            sink.ready.eq(self.busy & ~source.valid),
            source.data.eq(Array(split(word, 8))[place]),
        ]
        self.sync += [
            If(self.start, self.busy.eq(1)).Elif(
                sink.valid & sink.ready & sink.last, self.busy.eq(0)
            ),
            If(
                ~source.valid,
                source.valid.eq(sink.valid | ~self.busy),
                word.eq(Mux(self.busy, sink.data, 0)),
            ).Elif(source.ready, place.eq(place + 1), source.valid.eq(place != 3)),
            If(~self.wanted, place.eq(0), source.valid.eq(0)),
        ]
