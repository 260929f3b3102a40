"""The coupling `mmio` (memory-mapped I/O): the engine is a set of bus registers.

Commands are stores to those registers, and the CPU moves the payload through them too.
"""

from litex.soc.interconnect import stream, wishbone
from migen import If, Mux, Signal

from kemsoc.cores.base import ClearedBy, Core, Value
from kemsoc.cores.control.command import is_in_call, names
from kemsoc.cores.control.port import REQUEST_LAYOUT, RESPONSE_LAYOUT
from kemsoc.isa import table
from kemsoc.isa.encoding import FUNCTION_ID_BITS
from kemsoc.soc import memory_map
from kemsoc.soc.couplings.coupling import Coupling, Cpu, Link, Region

REGISTERS = Region("engine", memory_map.ENGINE_BASE, memory_map.ENGINE_BYTES)


class MmioBridge(Core):
    """Turn Wishbone accesses into engine instructions. The address holds the function id.

    bus         the slave port, laid out as soc/memory_map.py describes
    request     instructions to the engine
    response    the engine's answers

    A store is acknowledged in the same cycle if the engine takes the instruction. A load is
    acknowledged with the engine's answer, one cycle later at best. Every instruction resets rs1
    to zero.

    An interrupt can come between the store of rs1 and the store that issues the instruction. So
    there are two rs1 registers: one for the library's calls and for `put`, and one for all other
    instructions, such as those of an interrupt handler.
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


def attach(self: Value) -> None:
    self.bridge = bridge = ClearedBy(self.cpu_reset())(MmioBridge())
    self.add_registers(REGISTERS, bridge.bus)
    self.comb += [
        self.engine.response.connect(bridge.response),
        bridge.request.connect(self.engine.request),
    ]


COUPLING = Coupling(
    name="mmio",
    summary="memory-mapped I/O: the CPU stores and loads every command and word",
    cpu=Cpu.VEXRISCV,
    link=Link(header="mmio/link.h", sources=("copy.c", "deferred.c")),
    attach=attach,
    regions=(REGISTERS,),
)
