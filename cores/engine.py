"""The engine, and its export as a Verilog module with the stock CFU ports."""

import functools
from collections.abc import Iterable

from litex.gen import LiteXContext
from litex.gen.fhdl import verilog
from migen import ClockDomain, Signal

from kemsoc.cores.base import ClearedBy, Core, EngineSpec, Value
from kemsoc.cores.control.port import CommandPort
from kemsoc.cores.control.wiper import WipeableFifo, Wiper
from kemsoc.cores.datapath import Datapath
from kemsoc.cores.probes import Probes, probes_of
from kemsoc.cores.streams.gearbox import WORD_LAYOUT
from kemsoc.isa.table import Unit


class Engine(Core):
    """The whole engine: the command port, the datapath, the payload FIFOs and the wiper.

    Instructions enter at `request`, and each is answered once at `response`, in order.
    """

    def __init__(self, spec: EngineSpec) -> None:
        self.wiper = wiper = Wiper(spec)
        self.port = port = CommandPort(spec, wiper)
        self.request = port.request
        self.response = port.response

        self.datapath = datapath = ClearedBy(wiper.busy)(
            Datapath(spec, port.queue.description, wiper)
        )
        self.words_in = WipeableFifo([("data", 64)], wiper.busy, wiper.finishing)
        self.words_out = WipeableFifo(WORD_LAYOUT, wiper.busy, wiper.finishing)
        self.comb += [
            port.queue.connect(datapath.commands),
            port.payload_in.connect(self.words_in.sink),
            self.words_in.source.connect(datapath.payload_in),
            datapath.payload_out.connect(self.words_out.sink, omit={"size"}),
            self.words_out.source.connect(port.payload_out),
            port.idle.eq(datapath.idle),
            port.singular.eq(datapath.singular),
        ]
        if spec.has(Unit.NTT):
            self.comb += port.unreduced.eq(datapath.ntt.unreduced)


def cfu_verilog(spec: EngineSpec) -> str:
    """The engine as the module `Cfu`, which every coupling instantiates."""
    return str(converted_cfu(spec)[1].main_source)


def cfu_probes(spec: EngineSpec) -> Probes:
    top, module = converted_cfu(spec)
    return probes_of(top.engine.datapath, module.ns.get_name)


# Migen's names depend on what the process built earlier, so a build must not convert twice.
@functools.lru_cache(maxsize=1)
def converted_cfu(spec: EngineSpec) -> tuple[Core, Value]:
    """Return the top Migen module, and LiteX's conversion of it to Verilog."""
    top = Core()
    top.cd_sys = ClockDomain("sys")
    top.engine = engine = Engine(spec)
    request, response = engine.request, engine.response
    inputs = {
        "clk": top.cd_sys.clk,
        "reset": top.cd_sys.rst,
        "cmd_valid": request.valid,
        "cmd_payload_function_id": request.function_id,
        "cmd_payload_inputs_0": request.rs1,
        "cmd_payload_inputs_1": request.rs2,
        "rsp_ready": response.ready,
    }
    outputs = {
        "cmd_ready": request.ready,
        "rsp_valid": response.valid,
        "rsp_payload_outputs_0": response.result,
    }
    ports = {name: Signal(len(s), name_override=name) for name, s in (inputs | outputs).items()}
    top.comb += [signal.eq(ports[name]) for name, signal in inputs.items()]
    top.comb += [ports[name].eq(signal) for name, signal in outputs.items()]

    return top, converted(top, ports.values(), "Cfu")


def converted(top: Core, ports: Iterable[Signal], name: str, **options: Value) -> Value:
    """LiteX's result, with the Verilog in `main_source` and the signals' names in `ns`."""
    # LiteX would describe whichever SoC was built last in a comment.
    outer_top, LiteXContext.top = LiteXContext.top, None
    try:
        # One always block per signal: grouped ones look like loops to Verilator.
        return verilog.convert(top, set(ports), name=name, regular_comb=False, **options)
    finally:
        LiteXContext.top = outer_top
