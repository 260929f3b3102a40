"""The engine as the SoC sees it: an instance of the exported `Cfu` module."""

from pathlib import Path

from litex.soc.interconnect import stream
from migen import ClockSignal, Instance, ResetSignal

from kemsoc.cores.base import Core, EngineSpec, Value
from kemsoc.cores.control.port import REQUEST_LAYOUT, RESPONSE_LAYOUT
from kemsoc.cores.engine import cfu_verilog
from kemsoc.soc.design import CONFIGURATIONS, Design


def engine_spec(design: Design) -> EngineSpec:
    return EngineSpec(
        lanes=design.lanes,
        capacity=design.capacity,
        inverter_width=CONFIGURATIONS[design.config].inverter_width,
        units=design.units,
        butterflies=CONFIGURATIONS[design.config].butterflies,
    )


def cfu_instance(clock: Value, reset: Value, request: Value, response: Value) -> Instance:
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
    )


class Cfu(Core):
    """The engine inside a SoC. Its Verilog goes into `folder`, and is the same on all couplings."""

    def __init__(self, platform: Value, design: Design, folder: Path, reset: Value) -> None:
        self.request = request = stream.Endpoint(REQUEST_LAYOUT)
        self.response = response = stream.Endpoint(RESPONSE_LAYOUT)

        source = folder / "Cfu.v"
        source.write_text(cfu_verilog(engine_spec(design)))
        platform.add_source(str(source))
        self.specials += cfu_instance(ClockSignal(), ResetSignal() | reset, request, response)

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
