"""The mover: a bus master that carries payload between main RAM and the engine, in bursts."""

from litex.soc.interconnect import stream, wishbone
from migen import Array, Cat, If, Mux, Signal

from kemsoc.cores.base import Core, Value
from kemsoc.cores.control.port import REQUEST_LAYOUT
from kemsoc.cores.control.wiper import WipeableFifo
from kemsoc.isa import table

BURST = 16
FIFO_DEPTH = 2 * BURST
# Words that may be on their way into the FIFO without showing in its level.
IN_FLIGHT = 3
COUNT_BITS = 15


def word_bus(bursting: bool = False) -> wishbone.Interface:
    return wishbone.Interface(data_width=32, address_width=32, addressing="word", bursting=bursting)


class Mover(Core):
    """Run one transfer, in either direction, at any byte address and of any length.

    start                         begins a transfer; `busy` is high from the next cycle
    to_engine, address, length    describe the transfer
    bus                           the Wishbone master port
    request                       `put` and `get` instructions to the engine
    answered, result              the engine's answers

    Words are realigned, then buffered in `fifo`. A burst starts only when it can run to its end,
    so the bus is never held while the engine stalls. Long transfers move 16 words in 18 cycles.
    """

    def __init__(self, fifo: WipeableFifo) -> None:
        self.start = Signal()
        self.to_engine = Signal()
        self.address = Signal(32)
        self.length = Signal(16)
        self.busy = Signal()
        self.bus = bus = word_bus(bursting=True)
        self.request = request = stream.Endpoint(REQUEST_LAYOUT)
        self.answered = Signal()
        self.result = Signal(32)

        offset = self.address[:2]
        end = self.wire("end", 17, offset + self.length)
        bus_words = self.wire("bus_words", 17, end + 3)[2:]
        gets = self.wire("gets", 17, self.length + 3)[2:]
        puts = self.wire("puts", 17, self.length + 7)[3:]
        sending = self.register("sending", 1, self.to_engine, when=self.start)

        def counter(name: str, initial: Value, counts: Value) -> Signal:
            left = Signal(COUNT_BITS + 1, name=name)
            self.sync += If(self.start, left.eq(initial)).Elif(counts, left.eq(left - 1))
            return left

        # The engine's side.
        issued = request.valid & request.ready
        has_room = fifo.level < FIFO_DEPTH - IN_FLIGHT
        requests_left = counter("requests_left", Mux(self.to_engine, puts, gets), issued)
        has_low = Signal()
        self.comb += If(
            sending,
            request.valid.eq(has_low & fifo.source.valid),
            request.function_id.eq(table.BY_NAME["put"].function_id),
            request.rs2.eq(fifo.source.data),
            fifo.source.ready.eq(~has_low | request.ready),
        ).Else(
            request.valid.eq((requests_left != 0) & has_room),
            request.function_id.eq(table.BY_NAME["get"].function_id),
            fifo.source.ready.eq(bus.ack),
        )
        self.sync += If(
            sending & fifo.source.valid & fifo.source.ready,
            has_low.eq(~has_low),
            request.rs1.eq(fifo.source.data),
        )
        get_pending = Signal()
        self.sync += If(issued, get_pending.eq(~sending)).Elif(self.answered, get_pending.eq(0))

        # Realignment: each word is joined to the one before it, and the pair is shifted. After the
        # last word, zeros are shifted in until the FIFO has received the whole payload.
        arrives = self.wire("arrives", 1, Mux(sending, bus.ack, get_pending & self.answered))
        arrivals_left = counter("arrivals_left", Mux(self.to_engine, bus_words, gets), arrives)
        shifts = Signal()
        shifts_left = counter("shifts_left", Mux(self.to_engine, Cat(1, puts), bus_words), shifts)
        self.comb += shifts.eq(arrives | ((arrivals_left == 0) & (shifts_left != 0) & has_room))
        dropped = self.register("dropped", 3, Mux(self.to_engine, offset, 4 - offset), self.start)
        window, primed = Signal(64), Signal()
        self.comb += fifo.sink.data.eq(window >> Cat(0, 0, 0, dropped))
        self.sync += [
            fifo.sink.valid.eq(shifts & primed),
            If(self.start, primed.eq(~self.to_engine)).Elif(shifts, primed.eq(1)),
            If(
                shifts,
                window.eq(Cat(window[32:], Mux(arrives, Mux(sending, bus.dat_r, self.result), 0))),
            ),
        ]

        # The bus's side.
        bus_left = counter("bus_left", bus_words, bus.ack)
        beats = Signal(max=BURST + 1)
        next_beats = self.wire("next_beats", len(beats), Mux(bus_left < BURST, bus_left, BURST))
        can_burst = Mux(
            sending,
            fifo.level <= FIFO_DEPTH - BURST - IN_FLIGHT,
            fifo.source.valid & (fifo.level >= next_beats),
        )
        first_bytes = Signal(4)
        last_bytes = self.register("last_bytes", 4, Array([15, 1, 3, 7])[end[:2]], self.start)
        self.comb += [
            bus.stb.eq(bus.cyc),
            bus.we.eq(~sending),
            bus.dat_w.eq(fifo.source.data),
            bus.sel.eq(first_bytes & Mux(bus_left == 1, last_bytes, 15)),
            bus.cti.eq(Mux(beats == 1, wishbone.CTI_BURST_END, wishbone.CTI_BURST_INCREMENTING)),
            self.busy.eq((bus_left != 0) | (requests_left != 0)),
        ]
        self.sync += [
            If(self.start, bus.adr.eq(self.address[2:]), first_bytes.eq(15 << offset)),
            If(~bus.cyc, beats.eq(next_beats), bus.cyc.eq((bus_left != 0) & can_burst)),
            If(
                bus.ack,
                bus.adr.eq(bus.adr + 1),
                first_bytes.eq(15),
                beats.eq(beats - 1),
                bus.cyc.eq(beats != 1),
            ),
        ]
