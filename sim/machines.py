"""The choice between the Verilated SoC and the Zynq's co-simulation."""

from kemsoc.firmware import family
from kemsoc.firmware.fitting import equipped, units_needed
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim import runner, simulators
from kemsoc.sim.analysis.history import History
from kemsoc.sim.zynq import runner as zynq_runner
from kemsoc.soc.design import Design
from kemsoc.soc.zynq import memory_map as zynq_map
from kemsoc.support.errors import UsageError


def ram_bytes(design: Design) -> int:
    """The size of RAM that simulated firmware is linked for."""
    return zynq_map.RAM_BYTES if design.is_zynq else simulators.RAM_BYTES


def unit(design: Design) -> str:
    """What a run's `cycles` count."""
    return "instructions" if design.is_zynq else "cycles"


def simulate(
    design: Design,
    image: Image,
    options: runner.Options | None = None,
    conditions: zynq_runner.Conditions | None = None,
) -> runner.Run:
    """Run the image on the design's simulator. `conditions` apply only to the Zynq."""
    if design.is_zynq:
        return zynq_runner.simulate(design, image, options, conditions)
    return runner.simulate(design, image, options)


def run_scheme(
    design: Design,
    scheme: Scheme,
    image: Image,
    options: runner.Options,
    conditions: zynq_runner.Conditions | None = None,
) -> runner.Run:
    """Run firmware in which only the scheme uses the engine. Raises unless it ends well."""
    run = simulate(equipped(design, scheme), image, options, conditions)
    check_units(scheme, run.history)
    return run.checked()


def check_units(scheme: Scheme, history: History) -> None:
    """Raise if the scheme used a unit that it does not declare.

    The simulator is shared and may have more units, but a board's engine has only those declared.
    """
    if use := history.beyond(scheme.units):
        raise UsageError(
            f"{scheme.name} issues {use}, which its `units` in "
            f"{scheme.folder / family.DESCRIPTION} leave out"
        )
    level = history.design.offload
    if use := history.beyond(units_needed([scheme], level)):
        raise UsageError(f"{scheme.name} issues {use}, which the offload level {level} leaves out")
