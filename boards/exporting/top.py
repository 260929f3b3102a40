"""The Verilog of an export with a bus port: a top module, and the engine that it wraps.

templates/ports.md.j2 describes the ports.
"""

import re
from operator import attrgetter

from litex.soc.interconnect import axi, stream
from migen import ClockDomain, Signal

from kemsoc.boards.exporting import bus_guards
from kemsoc.boards.exporting.interfaces import AXI_LITE, Bus, Port, is_on_a_bus
from kemsoc.cores.base import ClearedBy, Core, Value
from kemsoc.cores.control.command import is_one_of
from kemsoc.cores.control.port import REQUEST_LAYOUT, RESPONSE_LAYOUT
from kemsoc.cores.engine import RAM_INPUTS, RAM_OUTPUTS, cfu_verilog
from kemsoc.cores.streams.mover import word_bus
from kemsoc.cores.verilog.hierarchy import converted
from kemsoc.soc.cfu import cfu_instance, engine_spec
from kemsoc.soc.design import Design

MODULE = "kemsoc_engine"
# LiteX's comments hold the date.
_COMMENT_LINES = re.compile(r"(?m)^(//.*)?\n")
# The SoC may have a CFU of its own, whose module LiteX also calls Cfu.
_CFU_MODULES = re.compile(r"\bCfu(?=\b|_)")


def verilog(design: Design, bus: Bus) -> str:
    top = _Top(design, bus)
    text = converted(top, top.pins, MODULE).main_source
    text = _COMMENT_LINES.sub("", text) + "\n" + cfu_verilog(engine_spec(design))
    return _CFU_MODULES.sub("kemsoc_core", text)


class _Top(Core):
    """`reset` clears everything. `engine_reset` spares what completes the accesses under way."""

    def __init__(self, design: Design, bus: Bus) -> None:
        self.pins: list[Signal] = []
        self.cd_sys = domain = ClockDomain("sys")
        self.comb += [domain.clk.eq(self._pin("clk")), domain.rst.eq(self._pin("reset"))]
        self._clear = self.wire("clear", 1, domain.rst | self._pin("engine_reset"))

        is_peripheral = is_on_a_bus(design.coupling)
        request, response = self._add_registers(bus) if is_peripheral else self._add_cfu_port()
        ram_ports: dict[str, Signal] = {}
        if design.has_mover:
            ram_ports, fails = self._add_ram_port(bus)
            reporter = bus_guards.ErrorReporter(request, response, fails)
            self.reporter = ClearedBy(self._clear)(reporter)
            response = reporter.sink
        self.specials += cfu_instance(domain.clk, self._clear, request, response, **ram_ports)

    def _pin(self, name: str, bits: int = 1) -> Signal:
        self.pins.append(Signal(bits, name_override=name))
        return self.pins[-1]

    def _expose(self, inputs: dict[str, Value], outputs: dict[str, Value]) -> None:
        self.comb += [signal.eq(self._pin(name, len(signal))) for name, signal in inputs.items()]
        self.comb += [self._pin(name, len(signal)).eq(signal) for name, signal in outputs.items()]

    def _expose_bus(self, port: Port, interface: Value) -> Value:
        inputs, outputs = (
            {port.pin(name): attrgetter(name)(interface) for name in names}
            for names in (port.inputs, port.outputs)
        )
        self._expose(inputs, outputs)
        return interface

    def _add_registers(self, bus: Bus) -> tuple[Value, Value]:
        if bus is AXI_LITE:
            self.slave = bus_guards.AxiLiteSlave(
                self._expose_bus(bus.slave, axi.AXILiteInterface())
            )
        else:
            self.slave = bus_guards.Completer(self._expose_bus(bus.slave, word_bus()))
        self.registers = bus_guards.Registers(self.slave.bus, self._clear)
        return self.registers.request, self.registers.response

    def _add_cfu_port(self) -> tuple[Value, Value]:
        """As in soc/couplings/si_mem.py, a buffer is named only once earlier stores have ended."""
        request, response = stream.Endpoint(REQUEST_LAYOUT), stream.Endpoint(RESPONSE_LAYOUT)
        offered = self._pin("cmd_valid")
        names_buffer = is_one_of(request.function_id, "send", "receive")
        must_wait = self.wire("must_wait", 1, offered & names_buffer & self._pin("stores_pending"))
        self.comb += request.valid.eq(offered & ~must_wait)
        inputs = {
            "cmd_payload_function_id": request.function_id,
            "cmd_payload_inputs_0": request.rs1,
            "cmd_payload_inputs_1": request.rs2,
            "rsp_ready": response.ready,
        }
        outputs = {
            "cmd_ready": self.wire("takes_command", 1, request.ready & ~must_wait),
            "rsp_valid": response.valid,
            "rsp_payload_outputs_0": response.result,
        }
        self._expose(inputs, outputs)
        return request, response

    def _add_ram_port(self, bus: Bus) -> tuple[dict[str, Value], Value]:
        """Return the mover's ports of `Cfu`, and whether an access of the mover now fails."""
        mover, gated, outer = word_bus(), word_bus(), word_bus()
        # The mover stops a cycle after the rest of the engine.
        was_cleared = Signal(reset=1)
        self.sync += was_cleared.eq(self._clear)
        self.master = master = bus_guards.Completer(gated)
        self.comb += [
            mover.connect(gated, omit={"cyc"}),
            gated.cyc.eq(mover.cyc & ~was_cleared),
            master.bus.connect(outer, omit={"ack"}),
            master.bus.ack.eq(outer.ack | outer.err),
        ]
        if bus is AXI_LITE:
            port = self._expose_bus(bus.master, axi.AXILiteInterface())
            self.converter = axi.Wishbone2AXILite(outer, port)
        else:
            self._expose_bus(bus.master, outer)

        ports = {f"i_{name}": self._pin(name, 32) for name in ("ram_first", "ram_end")}
        ports |= {f"i_ram_{name}": getattr(mover, name) for name in RAM_INPUTS}
        ports |= {f"o_ram_{name}": getattr(mover, name) for name in RAM_OUTPUTS}
        return ports, mover.ack & outer.err
