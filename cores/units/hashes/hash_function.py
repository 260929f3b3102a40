"""What the hash functions have in common."""

from collections.abc import Sequence

from litex.soc.interconnect import stream
from migen import Case, Signal

from kemsoc.cores.base import Core, Value
from kemsoc.cores.streams.gearbox import WORD_LAYOUT


class HashFunction(Core):
    """Take a message at `sink`, then give endless output at `source`, in little-endian words.

    restart      input: forget the message
    padding      the byte that must follow the message
    tail         input: how many message bytes the word marked `last` holds, 0 to 3. `padding` and
                 zeros fill the rest of it.

    Both ports may be kept waiting.
    """

    def __init__(self) -> None:
        self.restart = Signal()
        self.padding = Signal(8)
        self.tail = Signal(2)
        self.sink = stream.Endpoint(WORD_LAYOUT)
        self.source = stream.Endpoint(WORD_LAYOUT)


def read_table(target: Signal, entries: Sequence[int], index: Value) -> Value:
    """A statement that looks `index` up. If it is clocked, Yosys may use a block RAM for it."""
    cases: dict[int | str, Value] = {place: target.eq(entry) for place, entry in enumerate(entries)}
    return Case(index, cases | {"default": target.eq(0)})
