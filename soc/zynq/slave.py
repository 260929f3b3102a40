"""The AXI4-Lite slave: the engine's instructions, and pages of plain registers."""

from collections.abc import Mapping

from litex.soc.interconnect import stream
from litex.soc.interconnect.axi import RESP_DECERR, RESP_OKAY, RESP_SLVERR
from migen import If, Mux, Signal

from kemsoc.cores.base import Core, Value, any_of
from kemsoc.cores.control.command import names
from kemsoc.isa import table
from kemsoc.isa.encoding import FUNCTION_ID_BITS
from kemsoc.soc.zynq import crossing
from kemsoc.soc.zynq.crossing import Kind
from kemsoc.soc.zynq.dma import RegisterPort


class Slave(Core):
    """Serve one access at a time, writes first.

    The engine's addresses are those of `MmioBridge`. There is only one rs1 register, because the
    Zynq's firmware has no interrupts.

    orders     instructions for the engine; a store is answered once its order is taken
    results    the results of CALL orders; a load is answered with its result

    An access that waits for `patience` cycles gets SLVERR, because the A53 would wait for ever.
    All later accesses to the engine then get SLVERR too, because they could mistake the engine's
    late answer for their own.
    """

    def __init__(self, bus: Value, pages: Mapping[int, RegisterPort], patience: Signal) -> None:
        self.orders = orders = stream.Endpoint(crossing.ORDER_LAYOUT)
        self.results = results = stream.Endpoint([("data", 32)])

        # Hold one access until it is answered.
        held, done, response = Signal(), Signal(), Signal(2)
        is_free = self.wire("is_free", 1, ~held & ~bus.b.valid & ~bus.r.valid)
        takes_store = self.wire("takes_store", 1, is_free & bus.aw.valid & bus.w.valid)
        takes_load = self.wire("takes_load", 1, is_free & bus.ar.valid & ~takes_store)
        takes = takes_store | takes_load
        stores = self.register("stores", 1, takes_store, when=takes)
        address = self.register("address", 16, Mux(takes_store, bus.aw.addr, bus.ar.addr), takes)
        is_partial = self.register("is_partial", 1, takes_store & (bus.w.strb != 15), takes)
        value, result = Signal(32), Signal(32)
        self.comb += [
            bus.aw.ready.eq(takes_store),
            bus.w.ready.eq(takes_store),
            bus.ar.ready.eq(takes_load),
            bus.b.resp.eq(bus.r.resp),
        ]
        self.sync += [
            If(takes, held.eq(1)),
            If(takes_store, value.eq(bus.w.data)),
            If(bus.b.ready, bus.b.valid.eq(0)),
            If(bus.r.ready & bus.r.valid, bus.r.valid.eq(0), bus.r.data.eq(0)),
            If(
                done,
                held.eq(0),
                value.eq(0),
                bus.b.valid.eq(stores),
                bus.r.valid.eq(~stores),
                bus.r.resp.eq(response),
                bus.r.data.eq(Mux(stores, 0, result)),
            ),
        ]

        on_page = [address[12:] == base >> 12 for base in pages]
        for port, is_selected in zip(pages.values(), on_page, strict=True):
            self.comb += [
                port.offset.eq(address),
                port.value.eq(value),
                port.stores.eq(held & stores & is_selected & ~is_partial),
                If(is_selected, result.eq(port.result)),
            ]

        # Before a wipe of the engine, both FIFOs are overwritten, since they have held secrets.
        function_id = address[3 : 3 + FUNCTION_ID_BITS]
        on_engine = self.wire("on_engine", 1, address[3 + FUNCTION_ID_BITS :] == 0)
        waited, gave_up, ordered = Signal(32), Signal(), Signal()
        is_refused = self.wire("is_refused", 1, is_partial | (on_engine & gave_up))
        is_selected = self.wire("is_selected", 1, held & on_engine & ~is_refused)
        sets_rs1 = self.wire("sets_rs1", 1, is_selected & stores & ~address[2])
        rs1, filled = Signal(32), Signal(max=crossing.DEPTH + 1)
        is_wipe = names(function_id, table.BY_NAME["wipe"])
        fills = self.wire("fills", 1, is_wipe & (filled != crossing.DEPTH))
        taken = self.wire("taken", 1, orders.valid & orders.ready)
        self.comb += [
            orders.valid.eq(is_selected & ~sets_rs1 & ~ordered),
            If(fills, orders.kind.eq(int(Kind.FILL))).Else(
                orders.kind.eq(Mux(stores, int(Kind.POST), int(Kind.CALL))),
                orders.function_id.eq(function_id),
                orders.rs1.eq(rs1),
                orders.rs2.eq(value),
            ),
            If(on_engine, result.eq(results.data)),
            response.eq(
                Mux(
                    is_refused,
                    RESP_SLVERR,
                    Mux(on_engine | any_of(on_page), RESP_OKAY, RESP_DECERR),
                )
            ),
            done.eq(held & (~is_selected | sets_rs1 | (ordered & (stores | results.valid)))),
        ]
        self.sync += [
            waited.eq(Mux(held, waited + 1, 0)),
            If(is_selected & (waited > patience), gave_up.eq(1)),
            If(sets_rs1, rs1.eq(value)),
            If(taken, If(fills, filled.eq(filled + 1)).Else(ordered.eq(1), rs1.eq(0))),
            If(done, ordered.eq(0), filled.eq(0)),
        ]
