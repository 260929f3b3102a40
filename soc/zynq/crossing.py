"""The crossing between the bus's clock domain and the engine's.

One FIFO carries *orders* to the engine, and another carries *replies* back. An order is an
instruction with a `Kind`, which says what becomes of its result.
"""

from enum import IntEnum

from litex.soc.interconnect import stream
from migen import Cat, ClockDomainsRenamer, If, Mux, Signal
from migen.genlib.fifo import AsyncFIFOBuffered

from kemsoc.cores.base import Core, Value
from kemsoc.cores.control.port import REQUEST_LAYOUT, RESPONSE_LAYOUT

DEPTH = 32


class Kind(IntEnum):
    POST = 0  # an instruction whose result is dropped
    CALL = 1  # an instruction whose result comes back
    PULL = 2  # an instruction that is issued 1 + rs1 times; its results come back in pairs
    FILL = 3  # no instruction: its zeros overwrite one entry of each FIFO


ORDER_LAYOUT = [("kind", 2), *REQUEST_LAYOUT]
REPLY_LAYOUT = [("kind", 2), ("data", 64)]


class ClockCrossing(Core):
    """A FIFO with Gray-coded pointers, between two clock domains."""

    def __init__(self, layout: list[tuple[str, int]], writer: str, reader: str) -> None:
        self.sink = sink = stream.Endpoint(layout)
        self.source = source = stream.Endpoint(layout)
        rename = ClockDomainsRenamer({"write": writer, "read": reader})
        self.fifo = fifo = rename(AsyncFIFOBuffered(len(sink.payload), DEPTH))
        self.comb += [
            fifo.we.eq(sink.valid),
            fifo.din.eq(sink.payload.raw_bits()),
            sink.ready.eq(fifo.writable),
            source.valid.eq(fifo.readable),
            fifo.re.eq(source.ready),
        ]
        # Assign each field separately. LiteX would repeat a joint assignment once for every field.
        low = 0
        for name, bits in layout:
            self.comb += getattr(source, name).eq(fifo.dout[low : low + bits])
            low += bits


class Feeder(Core):
    """Turn orders into the engine's instructions, one a cycle, and its answers into replies.

    `waiting` is high while the engine holds back an answer.
    """

    def __init__(self, orders: Value, replies: Value) -> None:
        self.request = request = stream.Endpoint(REQUEST_LAYOUT)
        self.response = response = stream.Endpoint(RESPONSE_LAYOUT)
        self.waiting = Signal()

        pulls = self.wire("pulls", 1, orders.kind == int(Kind.PULL))
        fills = self.wire("fills", 1, orders.valid & (orders.kind == int(Kind.FILL)))
        issued = self.wire("issued", 1, request.valid & request.ready)
        answered = self.wire("answered", 1, response.valid & response.ready)
        repeats = Signal(16)
        is_last = self.wire("is_last", 1, ~pulls | (repeats == orders.rs1[:16]))

        # The engine holds one instruction, so the next answer belongs to the last one issued.
        pending, low = Signal(), Signal(32)
        kind = self.register("pending_kind", 2, orders.kind, when=issued)
        is_high = self.register("is_high", 1, repeats[0], when=issued)
        ends_pair = self.register("ends_pair", 1, repeats[0] | is_last, when=issued)
        replying = self.wire("replying", 1, (kind != int(Kind.POST)) & ends_pair)
        self.sync += [
            If(issued, repeats.eq(Mux(is_last, 0, repeats + 1))),
            If(issued, pending.eq(1)).Elif(answered, pending.eq(0)),
            If(answered, low.eq(Mux(ends_pair, 0, response.result))),
        ]
        self.comb += [
            request.valid.eq(orders.valid & ~fills),
            request.function_id.eq(orders.function_id),
            request.rs1.eq(Mux(pulls, 0, orders.rs1)),
            request.rs2.eq(orders.rs2),
            orders.ready.eq((issued & is_last) | (fills & ~pending & replies.ready)),
            response.ready.eq(~replying | replies.ready),
            replies.valid.eq(Mux(pending, response.valid & replying, fills)),
            replies.kind.eq(Mux(pending, kind, int(Kind.FILL))),
            If(pending, replies.data.eq(Mux(is_high, Cat(low, response.result), response.result))),
            self.waiting.eq(pending & ~response.valid),
        ]
