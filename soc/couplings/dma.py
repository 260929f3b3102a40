"""A burst DMA between main RAM and the engine's payload instructions."""

from litex.soc.interconnect import stream, wishbone
from migen import Array, Cat, If, Mux, Signal

from kemsoc.cores.base import ClearedBy, Core, Value
from kemsoc.cores.control.command import names
from kemsoc.cores.control.port import REQUEST_LAYOUT, RESPONSE_LAYOUT
from kemsoc.cores.control.wiper import WipeableFifo
from kemsoc.cores.streams.gearbox import WORD_LAYOUT
from kemsoc.isa import table
from kemsoc.soc import memory_map

BURST = 16
FIFO_DEPTH = 2 * BURST
# Words that may be on their way into the FIFO without showing in its level.
IN_FLIGHT = 3
COUNT_BITS = 15


def _bus(bursting: bool = False) -> wishbone.Interface:
    return wishbone.Interface(data_width=32, address_width=32, addressing="word", bursting=bursting)


class Mover(Core):
    """One transfer, in either direction, at any byte address and length.

    Words are realigned, then buffered in `fifo`. A burst starts only when it can run to its end,
    so the bus is never held while the engine stalls. Long transfers move 16 words in 18 cycles.
    """

    def __init__(self, fifo: WipeableFifo) -> None:
        self.start = Signal()
        self.to_engine = Signal()
        self.address = Signal(32)
        self.length = Signal(16)
        self.busy = Signal()
        self.bus = bus = _bus(bursting=True)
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

        # Each word joins the one before it; zeros follow the last until the FIFO has had enough.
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


class Dma(Core):
    """The control registers, and the sharing of the engine's port with the MMIO bridge.

    registers    address; send and receive, where storing a length starts a transfer; status
    bus          the master port
    commands     instructions from the bridge, which wait while a transfer runs
    request      instructions to the engine; `response` watches its answers

    A transfer that is too long or leaves main RAM is refused whole. So is one with no address of
    its own, which would otherwise write to the buffer of an interrupt handler's transfer. A `wipe`
    or a `reset` erases the DMA too.
    """

    def __init__(self, ram_bytes: int, reset: Value) -> None:
        self.registers = registers = _bus()
        self.commands = commands = stream.Endpoint(REQUEST_LAYOUT)
        self.request = request = stream.Endpoint(REQUEST_LAYOUT)
        self.response = response = stream.Endpoint(RESPONSE_LAYOUT)

        wipe_left = Signal(max=FIFO_DEPTH + 8, reset=FIFO_DEPTH + 6)
        wiping = self.wire("wiping", 1, (wipe_left != 0) | reset)
        is_wipe = names(commands.function_id, table.BY_NAME["wipe"])
        self.sync += If(
            reset | (commands.valid & commands.ready & is_wipe), wipe_left.eq(wipe_left.reset)
        ).Elif(wiping, wipe_left.eq(wipe_left - 1))
        self.fifo = WipeableFifo(WORD_LAYOUT, wiping, wipe_left == 1, FIFO_DEPTH)
        self.mover = mover = ClearedBy(wiping)(Mover(self.fifo))
        self.bus = mover.bus

        # A stored length is checked in one cycle, and starts the mover in the next.
        checking, has_address, is_malformed, refused = Signal(), Signal(), Signal(), Signal()
        busy = self.wire("busy", 1, checking | mover.start | mover.busy)
        first = self.wire("first", 32, mover.address - memory_map.RAM_BASE)
        end = self.wire("end", 33, first + mover.length)
        is_bad = self.wire("is_bad", 1, is_malformed | (end > ram_bytes))

        selected = registers.cyc & registers.stb
        stores = self.wire("stores", 1, selected & registers.we & ~busy & ~wiping)
        loaded = Signal()
        is_register = {
            name: registers.adr[:2] == number
            for number, name in enumerate(memory_map.DMA_REGISTERS)
        }
        self.sync += [
            loaded.eq(selected & ~registers.we & ~loaded),
            checking.eq(0),
            If(stores, has_address.eq(is_register["address"])),
            If(stores & is_register["address"], mover.address.eq(registers.dat_w)),
            If(
                stores & (is_register["send"] | is_register["receive"]),
                checking.eq(1),
                mover.to_engine.eq(is_register["send"]),
                mover.length.eq(registers.dat_w),
                is_malformed.eq(~has_address | (registers.dat_w > memory_map.DMA_LONGEST)),
            ),
            If(checking, refused.eq(is_bad)),
            mover.start.eq(checking & ~is_bad & (mover.length != 0)),
        ]
        self.comb += [
            registers.ack.eq(stores | loaded),
            registers.dat_r.eq(
                Mux(busy, memory_map.DMA_BUSY, Mux(refused, memory_map.DMA_REFUSED, 0))
            ),
            If(busy, mover.request.connect(request)).Else(commands.connect(request)),
            mover.answered.eq(response.valid),
            mover.result.eq(response.result),
        ]
