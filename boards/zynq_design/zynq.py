"""The Zynq design's Vivado project, and the programs that run on it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from kemsoc.boards import digests
from kemsoc.boards.board import ZynqBoard
from kemsoc.boards.programs.self_test import self_test_firmware
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import build
from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim.zynq.programs import sources
from kemsoc.soc.design import Design, design
from kemsoc.soc.memory_map import RAM_BASE
from kemsoc.soc.zynq import memory_map
from kemsoc.soc.zynq.top import MODULE
from kemsoc.support import cache
from kemsoc.support.errors import UsageError

BAUDRATE = 115200

_HERE = Path(__file__).parent
_CLOCK = "[get_clocks -of_objects [get_pins system_i/{}_clock/clk_out1]]"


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
    """It needs no more of the engine than the level `mul` of these schemes does."""
    source = build.SOURCES / "apps" / "calibrate.c"
    return build.build(build.Recipe(design("zynq", "mul"), schemes, [source], memory_map.RAM_BYTES))


def programs(chosen: Design, schemes: Sequence[Scheme]) -> dict[str, Image]:
    """By file name."""
    images = {"firmware.elf": self_test_firmware(chosen, schemes, memory_map.RAM_BYTES)}
    if chosen.has_engine:
        images["calibrate.elf"] = calibration_firmware(schemes)
    return images


def write_project(board: ZynqBoard, chosen: Design, engine_hz: int, folder: Path) -> None:
    """Without an engine, the project has the processing system alone."""
    settings = {
        "board": board.board_files,
        "part": board.part,
        "has_logic": int(chosen.has_engine),
        "has_memory_module": int(board.has_memory_module),
        "bus_mhz": memory_map.BUS_HZ / 1e6,
        "engine_mhz": engine_hz / 1e6,
        "logic_base": hex(memory_map.LOGIC_BASE),
        "logic_bytes": hex(memory_map.LOGIC_BYTES),
    }
    if chosen.has_engine:
        texts = {path.name: path.read_text() for path in sources(chosen).glob("*.v")}
        build.write_files(folder, texts | {f"{MODULE}.xdc": _constraints(engine_hz)})
    script = (_HERE / "zynq_project.tcl").read_text()
    # Vivado leaves it beside the bitstream, so that load.tcl can tell a stale one on any machine.
    digest = cache.digest(repr((settings, digests.of_files(folder))), script)
    shared = {"name_of_build": board.name, "project_digest": digest}
    memory = {"ram_base": hex(RAM_BASE), "ram_bytes": hex(memory_map.RAM_BYTES)}
    scripts = {
        f"{board.name}.tcl": f"# vivado -mode batch -source {board.name}.tcl\n"
        + _variables(shared | settings)
        + script,
        "load.tcl": "# With the board set to boot from JTAG: xsdb load.tcl [PROGRAM.elf]\n"
        + _variables(shared | memory)
        + (_HERE / "zynq_load.tcl").read_text(),
    }
    build.write_files(folder, scripts)


def _variables(values: Mapping[str, object]) -> str:
    return "".join(f"set {name} {value}\n" for name, value in values.items())


def _constraints(engine_hz: int) -> str:
    period = 1e9 / max(memory_map.BUS_HZ, engine_hz)
    bus, engine = _CLOCK.format("bus"), _CLOCK.format("engine")
    return (
        "# Not false paths: a Gray code is safe only if its bits arrive within a period.\n"
        + "".join(
            f"set_max_delay -datapath_only -from {source} -to {sink} {period:.3f}\n"
            for source, sink in ((bus, engine), (engine, bus))
        )
    )
