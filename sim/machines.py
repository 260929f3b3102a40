"""The choice between the Verilated SoC and the Zynq's co-simulation."""

from kemsoc.firmware.image import Image
from kemsoc.sim import model, runner
from kemsoc.sim.zynq import runner as zynq_runner
from kemsoc.soc.design import Design
from kemsoc.soc.zynq import memory_map as zynq_map


def ram_bytes(design: Design) -> int:
    """What firmware for the simulator is linked for."""
    return zynq_map.RAM_BYTES if design.is_zynq else model.RAM_BYTES


def unit(design: Design) -> str:
    """What a run's `cycles` count."""
    return "instructions" if design.is_zynq else "cycles"


def simulate(
    design: Design,
    image: Image,
    options: runner.Options | None = None,
    conditions: zynq_runner.Conditions | None = None,
) -> runner.Run:
    """`conditions` are the Zynq's alone."""
    if design.is_zynq:
        return zynq_runner.simulate(design, image, options, conditions)
    return runner.simulate(design, image, options)
