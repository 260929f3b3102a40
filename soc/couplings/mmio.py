"""The engine's instructions as bus registers."""

from litex.soc.interconnect import stream, wishbone
from migen import If, Mux, Signal

from kemsoc.cores.base import Core
from kemsoc.cores.control.command import is_in_call, names
from kemsoc.cores.control.port import REQUEST_LAYOUT, RESPONSE_LAYOUT
from kemsoc.isa import table
from kemsoc.isa.encoding import FUNCTION_ID_BITS


class MmioBridge(Core):
    """A Wishbone slave with the function id in the address; see `memory_map`.

    A store is acknowledged in its own cycle if the engine takes it, and a load with the engine's
    answer, at best a cycle later. Every instruction resets rs1 to zero.

    An interrupt can come between the store of rs1 and its instruction. So a call of the library,
    with the `put`s of its payload, has an rs1 that other code's instructions leave alone.
    """

    def __init__(self) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.request = request = stream.Endpoint(REQUEST_LAYOUT)
        self.response = response = stream.Endpoint(RESPONSE_LAYOUT)

        selected = self.wire("selected", 1, bus.cyc & bus.stb)
        sets_rs1 = self.wire("sets_rs1", 1, selected & bus.we & ~bus.adr[0])
        issued = self.wire("issued", 1, request.valid & request.ready)
        # The engine holds one instruction, so the next answer belongs to the last one issued.
        awaiting = Signal()
        self.comb += [
            request.valid.eq(selected & ~sets_rs1 & ~awaiting),
            request.function_id.eq(bus.adr[1 : 1 + FUNCTION_ID_BITS]),
            request.rs2.eq(Mux(bus.we, bus.dat_w, 0)),
            response.ready.eq(1),
            bus.dat_r.eq(response.result),
            bus.ack.eq(sets_rs1 | (issued & bus.we) | (awaiting & response.valid)),
        ]
        self.sync += If(issued, awaiting.eq(~bus.we)).Elif(response.valid, awaiting.eq(0))

        is_put = names(request.function_id, table.BY_NAME["put"])
        is_calls = self.wire("is_calls", 1, is_in_call(request.function_id) | is_put)
        call_rs1, bare_rs1 = Signal(32, name="call_rs1"), Signal(32, name="bare_rs1")
        self.comb += request.rs1.eq(Mux(is_calls, call_rs1, bare_rs1))
        for rs1, is_used in ((call_rs1, is_calls), (bare_rs1, ~is_calls)):
            self.sync += If(is_used, If(sets_rs1, rs1.eq(bus.dat_w)).Elif(issued, rs1.eq(0)))
