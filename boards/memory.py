"""Whether a scheme fits the simulator's RAM, and the block RAM that an engine must have."""

from kemsoc.boards.self_test import stack_bytes
from kemsoc.cores.base import COEFFICIENT_BITS, ROW_COEFFICIENTS
from kemsoc.firmware.image import Image
from kemsoc.firmware.scheme import Scheme
from kemsoc.isa.table import Unit
from kemsoc.sim import machines
from kemsoc.soc.cfu import engine_spec
from kemsoc.soc.design import Design
from kemsoc.support.errors import UsageError


def check_simulated(design: Design, scheme: Scheme, image: Image) -> None:
    """Refuse firmware that calls the scheme and leaves too little stack for it."""
    # The Zynq's linker script sets the stack aside.
    if design.is_zynq or not any(f"{scheme.identifier}_" in name for name in image.symbols):
        return
    stack, available = stack_bytes(scheme, design.offload), machines.ram_bytes(design)
    if image.static_bytes + stack > available:
        raise UsageError(
            f"the firmware needs {image.static_bytes + stack:,} bytes of RAM, of which "
            f"{stack:,} are the stack of {scheme.name} on {design.label}, and the simulator has "
            f"{available:,}"
        )


def engine_bits(design: Design) -> int:
    """Of the registers and the panel. The other units' memories are small beside them."""
    if not design.has_engine:
        return 0
    spec = engine_spec(design)
    vectors = spec.registers + ROW_COEFFICIENTS * spec.has(Unit.MATRIX)
    return vectors * spec.capacity * COEFFICIENT_BITS
