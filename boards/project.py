"""A board's Verilog, constraints and scripts, in one folder that can be moved."""

import contextlib
import shutil
import struct
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from litex.soc.cores.gpio import GPIOOut

from kemsoc.boards import pll
from kemsoc.boards.board import LED_PAGE, Board
from kemsoc.boards.flows import ecp5
from kemsoc.firmware.fitting import butterflies_of, lanes_of, tailored
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import library
from kemsoc.soc.design import CONFIGURATIONS, Design
from kemsoc.soc.vexriscv import KemSoC

_FAIL_ON_MISSED_TIMING = (
    "if {{[get_property SLACK [get_timing_paths -setup]] < 0}} "
    '{{error "timing is not met: lower --sys-clk-freq"}}'
)


def hardware_for(design: Design, schemes: Sequence[Scheme], hashes: Collection[str] = ()) -> Design:
    """The design with only the units that the schemes and hashes need.

    The lanes or butterflies of an absent unit are reset, so that equal hardware compares equal.
    """
    usual = CONFIGURATIONS[design.config]
    lanes = lanes_of(design, schemes) or usual.lanes
    butterflies = butterflies_of(design, schemes) or usual.butterflies
    design = tailored(design, schemes)
    units = design.units | library.units_of(hashes)
    return replace(design, units=units, lanes=lanes, butterflies=butterflies)


def write_project(
    board: Board,
    design: Design,
    firmware: bytes,
    clock_hz: int,
    baudrate: int,
    folder: Path,
    ram_bytes: int = 0,
) -> str:
    """Return the FPGA's part name. The board's PLL must be able to make exactly `clock_hz`."""
    platform = board.platform()
    words = [word for (word,) in struct.iter_unpack("<I", firmware)]
    ram_bytes = ram_bytes or CONFIGURATIONS[design.config].ram_bytes
    clocking = pll.exact_clocking(board, platform, clock_hz)
    clocking.finalize()

    soc = KemSoC(platform, clock_hz, design, folder, ram_bytes, words, uart_baudrate=baudrate)
    soc.crg = clocking
    if board.led:
        soc.heartbeat = GPIOOut(platform.request(board.led, 0))
        soc.csr.add("heartbeat", LED_PAGE)
        # The simulated board watches this strobe, to stop time while the firmware waits.
        soc.heartbeat.out.re.name_override = "heartbeat_written"
    soc.finalize()  # adds the CPU's source
    options = ecp5.SYNTHESIS_OPTIONS if board.toolchain == "trellis" else {}
    if board.toolchain == "vivado":
        platform.toolchain.bitstream_commands.append(_FAIL_ON_MISSED_TIMING)
    for source, *_ in platform.sources:
        if Path(source).parent != folder:
            shutil.copy(source, folder)
    platform.sources[:] = [(Path(source).name, *rest) for source, *rest in platform.sources]
    # LiteX changes into the folder, and does not come back if it fails.
    with contextlib.chdir(folder):
        platform.build(soc, build_dir=".", build_name=board.name, run=False, **options)

    # LiteX names the top-level file by its absolute path.
    for script in (*folder.glob("*.tcl"), *folder.glob("*.ys")):
        script.write_text(script.read_text().replace(f"{folder}/", ""))
    if board.toolchain == "trellis":
        script = folder / f"{board.name}.ys"
        script.write_text(ecp5.SYNTHESIS_PREAMBLE + script.read_text())
        # It would call other tools with other options, and accept a missed clock.
        (folder / f"build_{board.name}.sh").unlink()
    return str(platform.device)
