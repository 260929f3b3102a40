"""Comparison of two byte streams."""

from litex.soc.interconnect import stream
from migen import If, Signal

from kemsoc.cores.base import Unit
from kemsoc.cores.control.command import Command
from kemsoc.cores.streams.gearbox import BYTES_LAYOUT


class Comparator(Unit):
    """Take `encoded` and `expected`, which are equally long, a word a cycle and to their end.

    `differs` is this unit's share of the flag F, and only a wipe clears it. A select starts the
    unit too, with no effect but that it waits for the comparisons before it.
    """

    def __init__(self, command: Command) -> None:
        super().__init__()
        self.encoded = encoded = stream.Endpoint(BYTES_LAYOUT)
        self.expected = expected = stream.Endpoint(BYTES_LAYOUT)
        self.differs = Signal()

        both = self.wire("both", 1, encoded.valid & expected.valid)
        self.comb += [encoded.ready.eq(both), expected.ready.eq(both)]
        self.sync += [
            If(self.start & command.is_("store", "merge"), self.busy.eq(1)),
            If(both & encoded.last, self.busy.eq(0)),
            If(both & (encoded.data != expected.data), self.differs.eq(1)),
        ]
