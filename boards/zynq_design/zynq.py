"""The Zynq design's Vivado project, and the programs that run on it."""

from collections.abc import Sequence
from pathlib import Path

from kemsoc.boards import digests
from kemsoc.boards.board import ZynqBoard
from kemsoc.boards.programs.self_test import self_test_firmware
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import build, generated
from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.firmware.toolchain.image import Image
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.sim.zynq.programs import sources
from kemsoc.soc.design import Design, design
from kemsoc.soc.memory_map import RAM_BASE
from kemsoc.soc.zynq import memory_map
from kemsoc.soc.zynq.top import MODULE
from kemsoc.support import cache
from kemsoc.support.errors import UsageError
from kemsoc.support.templates import render

BAUDRATE = 115200

_HERE = Path(__file__).parent


def check_options(engine_hz: int, baudrate: int, ram_bytes: int) -> None:
    slowest, fastest = memory_map.SLOWEST_ENGINE_HZ, memory_map.FASTEST_ENGINE_HZ
    if not slowest <= engine_hz <= fastest:
        raise UsageError(
            f"--sys-clk-freq is the clock of the Zynq's engine, and must be from "
            f"{slowest / 1e6:g} to {fastest / 1e6:g} MHz, not {engine_hz / 1e6:g}"
        )
    if baudrate != BAUDRATE:
        raise UsageError(f"--uart-baudrate: the board's preset gives the Zynq's UART {BAUDRATE}")
    if ram_bytes:
        raise UsageError("--integrated-main-ram-size: the Zynq runs from the board's DDR")


def calibration_firmware(schemes: Sequence[Scheme]) -> Image:
    """The calibration program. It uses only the units that these schemes need at level `mul`."""
    source = SOURCES / "apps" / "calibrate.c"
    return build.build(Recipe(design("zynq", "mul"), schemes, [source], memory_map.RAM_BYTES))


def programs(chosen: Design, schemes: Sequence[Scheme]) -> dict[str, Image]:
    """The programs that a Zynq build writes, by file name."""
    images = {"firmware.elf": self_test_firmware(chosen, schemes, memory_map.RAM_BYTES)}
    if chosen.has_engine:
        images["calibrate.elf"] = calibration_firmware(schemes)
    return images


def write_project(board: ZynqBoard, chosen: Design, engine_hz: int, folder: Path) -> None:
    """Without an engine, the project has the processing system alone."""
    if chosen.has_engine:
        texts = {path.name: path.read_text() for path in sources(chosen).glob("*.v")}
        period_ns = 1e9 / max(memory_map.BUS_HZ, engine_hz)
        texts[f"{MODULE}.xdc"] = render(_HERE / "crossings.xdc.j2", period_ns=period_ns)
        generated.write_files(folder, texts)

    def script(template: str, digest: str) -> str:
        return render(
            _HERE / template,
            board=board,
            has_engine=chosen.has_engine,
            engine_hz=engine_hz,
            memory_map=memory_map,
            ram_base=RAM_BASE,
            digest=digest,
        )

    # Vivado writes the digest beside the bitstream, so load.tcl can tell when that is stale.
    digest = cache.digest(script("project.tcl.j2", ""), repr(digests.of_files(folder)))
    scripts = {
        f"{board.name}.tcl": script("project.tcl.j2", digest),
        "load.tcl": script("load.tcl.j2", digest),
    }
    generated.write_files(folder, scripts)
