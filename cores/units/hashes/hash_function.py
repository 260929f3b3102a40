"""What the hash functions have in common."""

from collections.abc import Sequence

from litex.soc.interconnect import stream
from migen import Case, Signal

from kemsoc.cores.base import Core, Value


class HashFunction(Core):
    """A hash function's ports: a message enters at `sink`, then endless output leaves `source`.

    restart      input: forget the message
    padding      output: the byte that must follow the message
    tail         input: the number of message bytes in the word marked `last`, which is never full.
                 The producer fills the rest of that word with `padding` and then zeros.

    Words have `bits` bits and are little-endian, and both streams may stall.
    """

    def __init__(self, bits: int = 32) -> None:
        self.restart = Signal()
        self.padding = Signal(8)
        self.tail = Signal(max=bits // 8)
        self.sink = stream.Endpoint([("data", bits)])
        self.source = stream.Endpoint([("data", bits)])


def read_table(target: Signal, entries: Sequence[int], index: Value) -> Value:
    """A statement that looks `index` up. If it is clocked, Yosys may use a block RAM for it."""
    cases: dict[int | str, Value] = {place: target.eq(entry) for place, entry in enumerate(entries)}
    return Case(index, cases | {"default": target.eq(0)})
