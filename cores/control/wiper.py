"""The sequencer that erases the engine, and a FIFO that it can erase."""

from typing import Any

from litex.soc.interconnect import stream
from migen import If, ResetInserter, Signal

from kemsoc.cores.base import Core, EngineSpec
from kemsoc.isa.table import Unit

BANKS = 4
DEEP_GROUPS = 4
FIFO_DEPTH = 16
# Long enough to push zeros through a full FIFO and its output register.
SHORTEST_SWEEP = FIFO_DEPTH + 4


class Wiper(Core):
    """Erases the engine: holds its flip-flops clear, and sweeps zeros through all its memories.

    start            input: begin a wipe; `busy` rises on the next cycle
    busy             output: hold every flip-flop of the datapath clear
    sweeping         output: every memory writes zeros at `row` (of register group `group`)
    finishing        output: this is the last cycle of `busy`
    touch            input: a starting command may write up to `touch_row` and `touch_register`
    touch_deep       input: it also writes a memory that has DEEP_GROUPS words for each row

    A group is one register from each of the BANKS banks. The sweep takes a cycle for each row of
    each group, up to the highest row and group touched since the last wipe. After a reset it covers
    them all.
    """

    def __init__(self, spec: EngineSpec) -> None:
        is_deep = spec.has(Unit.PRIME_INVERTER, Unit.NTT, Unit.MATRIX)
        groups = max(spec.registers // BANKS, DEEP_GROUPS if is_deep else 0)
        self.start = Signal()
        self.busy = Signal(reset=1)
        self.sweeping = Signal()
        self.finishing = Signal()
        self.row = Signal(spec.row_bits)
        self.group = Signal(max=groups)
        self.touch = Signal()
        self.touch_deep = Signal()
        self.touch_row = Signal(spec.row_bits)
        self.touch_register = Signal(spec.register_bits)

        last_row = Signal(spec.row_bits, reset=spec.rows - 1)
        last_group = Signal(max=groups, reset=groups - 1)
        touch_group = self.touch_register[BANKS.bit_length() - 1 :]
        self.sync += If(
            self.touch,
            If(self.touch_row > last_row, last_row.eq(self.touch_row)),
            If(touch_group > last_group, last_group.eq(touch_group)),
            If(self.touch_deep, last_group[:2].eq(DEEP_GROUPS - 1)),
        )

        # The sweep starts a cycle late, when the write data registers have become zero. It ends
        # two cycles early, so that read registers see the erased memories.
        swept = Signal()
        self.sync += [
            If(self.start, self.busy.eq(1)),
            swept.eq(0),
            self.finishing.eq(swept),
            If(self.busy & ~swept & ~self.finishing, self.sweeping.eq(1)),
            If(
                self.sweeping,
                self.row.eq(self.row + 1),
                If(
                    self.row == last_row,
                    self.row.eq(0),
                    self.group.eq(self.group + 1),
                    If(
                        self.group == last_group,
                        self.group.eq(0),
                        self.sweeping.eq(0),
                        swept.eq(1),
                    ),
                ),
            ),
            If(self.finishing, self.busy.eq(0), last_row.eq(SHORTEST_SWEEP), last_group.eq(0)),
        ]


class WipeableFifo(Core):
    """A FIFO that is overwritten with zeros while `wiping` is high, and emptied on `finishing`.

    `wiping` must stay high for at least `depth` + 4 cycles.
    """

    def __init__(
        self, layout: list[Any], wiping: Signal, finishing: Signal, depth: int = FIFO_DEPTH
    ) -> None:
        self.sink = stream.Endpoint(layout)
        self.source = stream.Endpoint(layout)

        self.fifo = fifo = ResetInserter()(stream.SyncFIFO(layout, depth, buffered=True))
        self.level = fifo.level
        self.comb += [
            fifo.reset.eq(finishing),
            fifo.sink.valid.eq(self.sink.valid | wiping),
            If(~wiping, fifo.sink.payload.eq(self.sink.payload)),
            self.sink.ready.eq(fifo.sink.ready),
            fifo.source.connect(self.source, omit={"ready"}),
            fifo.source.ready.eq(self.source.ready | wiping),
        ]
