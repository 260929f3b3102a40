"""A user's own firmware, for a board."""

from collections.abc import Sequence

from kemsoc.boards.programs import memory
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain.compiler import Warn
from kemsoc.firmware.toolchain.image import Image
from kemsoc.firmware.toolchain.program import Program
from kemsoc.soc.design import Design
from kemsoc.support.errors import UsageError

# For main, printf and the library's hashes. What the program takes beyond that cannot be known.
_OWN_STACK_BYTES = 2048


def own_firmware(
    program: Program,
    design: Design,
    schemes: Sequence[Scheme],
    clock_hz: int,
    ram_bytes: int,
    warn: Warn,
) -> Image:
    """Compile the program. Raise if it leaves too little stack for the schemes that it calls."""
    image = program.image(design, schemes, ram_bytes, clock_hz, warn)
    called = [s for s in schemes if memory.is_called(s, image)]
    stack = _OWN_STACK_BYTES + (memory.deepest_stack(design, called) if called else 0)
    needed = image.static_bytes + stack
    # The Zynq's linker script sets the stack aside.
    if needed > ram_bytes and not design.is_zynq:
        raise UsageError(
            f"the firmware needs {needed:,} bytes of RAM: {len(image.memory):,} of code and "
            f"constants, {image.static_bytes - len(image.memory):,} of variables and {stack:,} of "
            f"stack. This build has {ram_bytes:,}: try -Os, a larger configuration, or "
            f"--integrated-main-ram-size {-(-needed // 1024) * 1024:#x}"
        )
    return image
