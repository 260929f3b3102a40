"""Adapters for a foreign bus, which may abandon an access, store part of a word or fail."""

from litex.soc.interconnect import axi, stream
from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import ClearedBy, Core, Value
from kemsoc.cores.control.command import is_one_of
from kemsoc.cores.control.port import RESPONSE_LAYOUT
from kemsoc.cores.streams.mover import word_bus
from kemsoc.isa import fields
from kemsoc.isa.choices import Cause
from kemsoc.soc.couplings.mmio import MmioBridge

_WHOLE_WORD = 0b1111


class Completer(Core):
    """Passes Wishbone accesses from `master` to `bus`, and completes one that `master` gives up.

    A wipe stops the mover at once, and a time-out stops a CPU's access. But AXI cannot take an
    access back, nor can the engine, and the late answer must not pass for that of the next access.
    This adds no cycle, and keeps no data once an access has ended.
    """

    def __init__(self, master: Value) -> None:
        self.bus = bus = word_bus()
        asks = self.wire("asks", 1, master.cyc & master.stb)
        continues = self.wire("continues", 1, bus.cyc & ~bus.ack)
        pending = self.register("pending", 1, continues)
        # This lasts a cycle longer than the access, which ends any burst.
        abandoned = Signal()
        self.sync += abandoned.eq(pending & (abandoned | ~asks))
        self.comb += [
            bus.cyc.eq(pending | (asks & ~abandoned)),
            bus.stb.eq(bus.cyc),
            master.ack.eq(bus.ack & asks & ~abandoned),
            master.dat_r.eq(bus.dat_r),
        ]
        for name in ("we", "adr", "sel", "dat_w", "cti"):
            offered, passed = getattr(master, name), getattr(bus, name)
            kept = self.register(f"kept_{name}", len(passed), Mux(continues, passed, 0))
            self.comb += passed.eq(Mux(pending, kept, offered))


class Registers(Core):
    """An `MmioBridge` for the Wishbone port `bus`, with the bridge's `request` and `response`.

    A store of less than a word is acknowledged and ignored. So is any access during `reset`,
    because the bus must not be left waiting for an engine that has forgotten it.
    """

    def __init__(self, bus: Value, reset: Value) -> None:
        self.bridge = bridge = ClearedBy(reset)(MmioBridge())
        self.request, self.response = bridge.request, bridge.response
        is_ignored = self.wire("is_ignored", 1, reset | (bus.we & (bus.sel != _WHOLE_WORD)))
        self.comb += [
            bus.connect(bridge.bus, keep={"stb", "we", "adr", "dat_w"}),
            bridge.bus.cyc.eq(bus.cyc & ~is_ignored),
            bus.ack.eq(bus.cyc & bus.stb & (is_ignored | bridge.bus.ack)),
            bus.dat_r.eq(Mux(reset, 0, bridge.bus.dat_r)),
        ]


class AxiLiteSlave(Core):
    """Turns the accesses at `port` into Wishbone accesses on `bus`, one at a time.

    AXI forbids a path from an input to an output within a cycle, which LiteX's bridge has. So each
    channel has a register here. Those that hold data are zeroed once they have passed it on.

    AXI keeps no order between reads and writes. A read here waits for every write of which the
    address or the data has arrived, so a result never overtakes a command at this port. A write is
    answered only once the engine has taken it.

    An access at an unaligned address, or a write of less than a word, gets SLVERR and does nothing.
    """

    def __init__(self, port: Value) -> None:
        self.bus = bus = word_bus()
        is_reading, write_ends, read_ends = Signal(), Signal(), Signal()
        has_address, write_address = self._hold(port.aw, write_ends, port.aw.addr)
        has_data, data = self._hold(port.w, write_ends, Cat(port.w.data, port.w.strb))
        has_read, read_address = self._hold(port.ar, read_ends, port.ar.addr)

        has_write = has_address | has_data | port.aw.valid | port.w.valid
        may_read = self.wire("may_read", 1, has_read & ~has_write & ~port.r.valid)
        self.sync += is_reading.eq((is_reading | may_read) & ~read_ends)
        is_writing = self.wire(
            "is_writing", 1, has_address & has_data & ~is_reading & ~port.b.valid
        )
        address = self.wire("address", 32, Mux(is_reading, read_address, write_address))
        is_partial = is_writing & (data[32:] != _WHOLE_WORD)
        is_refused = self.wire("is_refused", 1, (address[:2] != 0) | is_partial)
        self.comb += [
            bus.cyc.eq((is_reading | is_writing) & ~is_refused),
            bus.stb.eq(bus.cyc),
            bus.we.eq(is_writing),
            bus.adr.eq(address[2:]),
            bus.sel.eq(_WHOLE_WORD),
            bus.dat_w.eq(data[:32]),
            write_ends.eq(is_writing & (is_refused | bus.ack)),
            read_ends.eq(is_reading & (is_refused | bus.ack)),
        ]
        response = Mux(is_refused, axi.RESP_SLVERR, axi.RESP_OKAY)
        self._answer(port.b, write_ends, resp=response)
        self._answer(port.r, read_ends, resp=response, data=Mux(is_refused, 0, bus.dat_r))

    def _hold(self, channel: Value, ends: Value, payload: Value) -> tuple[Signal, Signal]:
        is_full, held = Signal(), Signal(len(payload))
        self.comb += channel.ready.eq(~is_full)
        self.sync += [
            If(channel.valid & channel.ready, is_full.eq(1), held.eq(payload)),
            If(ends, is_full.eq(0), held.eq(0)),
        ]
        return is_full, held

    def _answer(self, channel: Value, ends: Value, **payload: Value) -> None:
        for name, value in {"valid": 1, **payload}.items():
            held = Signal.like(getattr(channel, name), reset_less=False)
            self.sync += If(ends, held.eq(value)).Elif(channel.ready, held.eq(0))
            self.comb += getattr(channel, name).eq(held)


class ErrorReporter(Core):
    """Passes the engine's answers from `sink` to `source`, and adds the mover's bus errors.

    The mover takes no notice of an error, so a call would go on with wrong bytes. After `fails` has
    been high, every status word up to that of the next wipe therefore says BAD_BUFFER, unless it
    has another cause. `request` is only watched.
    """

    def __init__(self, request: Value, source: Value, fails: Value) -> None:
        self.sink = sink = stream.Endpoint(RESPONSE_LAYOUT)
        issued, function_id = request.valid & request.ready, request.function_id
        is_status = is_one_of(function_id, "status", "sync", "wipe")
        gives_status = self.register("gives_status", 1, is_status, when=issued)
        wipes = self.register("wipes", 1, is_one_of(function_id, "wipe"), when=issued)
        has_failed = Signal()
        self.sync += If(fails, has_failed.eq(1)).Elif(
            sink.valid & sink.ready & wipes, has_failed.eq(0)
        )
        cause = fields.STATUS_CAUSE
        has_no_cause = sink.result[cause.lsb : cause.lsb + cause.bits] == 0
        added = Mux(has_failed & gives_status & has_no_cause, Cause.BAD_BUFFER << cause.lsb, 0)
        self.comb += [
            sink.connect(source, omit={"result"}),
            source.result.eq(sink.result | self.wire("added", 32, added)),
        ]
