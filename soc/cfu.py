"""The engine as the SoC sees it: an instance of the exported `Cfu` module."""

from pathlib import Path

from litex.soc.interconnect import stream
from migen import ClockSignal, Constant, Instance, ResetSignal

from kemsoc.cores.base import Core, EngineSpec, Value, registers_for
from kemsoc.cores.control.port import REQUEST_LAYOUT, RESPONSE_LAYOUT
from kemsoc.cores.engine import RAM_INPUTS, RAM_OUTPUTS, cfu_verilog
from kemsoc.cores.streams.mover import word_bus
from kemsoc.isa.choices import Unit
from kemsoc.soc.design import CONFIGURATIONS, Design


def engine_spec(design: Design) -> EngineSpec:
    return EngineSpec(
        lanes=min(design.lanes, design.capacity),
        capacity=design.capacity,
        registers=registers_for(design.units),
        inverter_width=CONFIGURATIONS[design.config].inverter_width,
        units=design.units | ({Unit.MOVER} if design.has_mover else set()),
        butterflies=design.butterflies,
        compact=CONFIGURATIONS[design.config].is_compact,
        widened=CONFIGURATIONS[design.config].is_widened,
    )


def cfu_instance(
    clock: Value, reset: Value, request: Value, response: Value, **more: Value
) -> Instance:
    """An instance of the Verilog module `Cfu`, which takes `request` and drives `response`."""
    return Instance(
        "Cfu",
        i_clk=clock,
        i_reset=reset,
        i_cmd_valid=request.valid,
        o_cmd_ready=request.ready,
        i_cmd_payload_function_id=request.function_id,
        i_cmd_payload_inputs_0=request.rs1,
        i_cmd_payload_inputs_1=request.rs2,
        o_rsp_valid=response.valid,
        i_rsp_ready=response.ready,
        o_rsp_payload_outputs_0=response.result,
        **more,
    )


class Cfu(Core):
    """The engine inside a SoC. Its Verilog goes into `folder`.

    With a mover, `bus` is the mover's master port, and `ram` has the addresses that it may use.
    """

    def __init__(
        self, platform: Value, design: Design, folder: Path, reset: Value, ram: range
    ) -> None:
        self.request = request = stream.Endpoint(REQUEST_LAYOUT)
        self.response = response = stream.Endpoint(RESPONSE_LAYOUT)

        source = folder / "Cfu.v"
        source.write_text(cfu_verilog(engine_spec(design)))
        platform.add_source(str(source))
        ports = {}
        if design.has_mover:
            self.bus = bus = word_bus(bursting=True)
            ports = {"i_ram_first": Constant(ram.start, 32), "i_ram_end": Constant(ram.stop, 32)}
            ports |= {f"i_ram_{name}": getattr(bus, name) for name in RAM_INPUTS}
            ports |= {f"o_ram_{name}": getattr(bus, name) for name in RAM_OUTPUTS}
        self.specials += cfu_instance(
            ClockSignal(), ResetSignal() | reset, request, response, **ports
        )

    def connect_cpu(self, bus: Value) -> list[Value]:
        return [
            self.request.valid.eq(bus.cmd.valid),
            self.request.function_id.eq(bus.cmd.payload.function_id),
            self.request.rs1.eq(bus.cmd.payload.inputs_0),
            self.request.rs2.eq(bus.cmd.payload.inputs_1),
            bus.cmd.ready.eq(self.request.ready),
            bus.rsp.valid.eq(self.response.valid),
            bus.rsp.payload.outputs_0.eq(self.response.result),
            self.response.ready.eq(bus.rsp.ready),
        ]
