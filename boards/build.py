"""Build the SoC for a board."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kemsoc.boards import capacity, ecp5, estimate, zynq
from kemsoc.boards.board import Board, ZynqBoard
from kemsoc.boards.project import write_project
from kemsoc.boards.self_test import board_firmware
from kemsoc.firmware.catalogue import tailored
from kemsoc.firmware.scheme import Scheme
from kemsoc.soc.design import CONFIGURATIONS, Design
from kemsoc.soc.zynq.top import MODULE
from kemsoc.support import cache, files, tools
from kemsoc.support.errors import RunError


@dataclass(frozen=True)
class Request:
    """`implement` goes on from the project to a bitstream, and `estimate` only to its area.

    `ram_bytes` replaces the configuration's, unless it is 0.
    """

    board: Board | ZynqBoard
    design: Design
    schemes: Sequence[Scheme]
    output: Path
    clock_hz: int
    baudrate: int = 115200
    implement: bool = False
    seed: int | None = None
    router: str | None = None
    estimate: bool = False
    ram_bytes: int = 0


def build_board(request: Request, announce: Callable[[str], None]) -> dict[str, Any]:
    """Fill `output`, and return the report that is also written there.

    The work is done elsewhere, so a build that fails leaves an earlier one whole.
    """
    board, output = request.board, request.output
    design = tailored(request.design, request.schemes)
    ram_bytes = request.ram_bytes or CONFIGURATIONS[design.config].ram_bytes
    if isinstance(board, ZynqBoard):
        zynq.check_options(request.clock_hz, request.baudrate, request.ram_bytes)
    else:
        capacity.check_before_synthesis(design, ram_bytes, board.platform().device)
    for name in ("gateware", "software"):
        files.make_folder(output / name)
    files.check_writable(output / "report.json")

    announce("firmware")
    if isinstance(board, ZynqBoard):
        images = zynq.programs(design, request.schemes)
    else:
        firmware = board_firmware(
            design, request.schemes, request.clock_hz, request.baudrate, ram_bytes
        )
        images = {"firmware.elf": firmware}
    report: dict[str, Any] = {
        "board": board.name,
        "coupling": design.coupling,
        "offload": design.offload,
        "config": design.config,
        "lanes": design.lanes,
        "schemes": [scheme.name for scheme in request.schemes],
        "clock_mhz": request.clock_hz / 1e6,
    }
    with cache.plain_workdir() as folder:
        announce("gateware")
        if isinstance(board, ZynqBoard):
            zynq.write_project(board, design, request.clock_hz, folder)
            report |= {
                "part": board.part,
                **({"driver": design.driver} if design.has_engine else {}),
            }
        else:
            image = images["firmware.elf"]
            report["part"] = write_project(
                board, design, image, request.clock_hz, request.baudrate, folder, ram_bytes
            )
            report["ram_bytes"] = ram_bytes
        if board.toolchain == "trellis":
            report |= _run_ecp5_tools(request, design, report["part"], folder, announce)
        elif request.estimate or (request.implement and _has_vivado()):
            report |= _estimate_for_xilinx(request, design, report["part"], folder, announce)
        if "luts" in report:
            report["available"] = capacity.available(report["part"])
        outputs = {output / "gateware" / path.name: path.read_bytes() for path in folder.iterdir()}

    outputs |= {output / "software" / name: image.elf for name, image in images.items()}
    outputs[output / "report.json"] = (json.dumps(report, indent=2) + "\n").encode()
    files.write_all([files.Output(path, data) for path, data in outputs.items()])
    earlier = {bitstream_path(request), output / "failed.log", output / "software/calibrate.elf"}
    for stale in earlier - set(outputs):
        stale.unlink(missing_ok=True)

    if request.implement and board.toolchain == "vivado":
        announce("Vivado")
        _run_vivado(output / "gateware", board.name)
    return report


def bitstream_path(request: Request) -> Path:
    return request.output / "gateware" / f"{request.board.name}.bit"


def _run_ecp5_tools(
    request: Request, design: Design, part: str, folder: Path, announce: Callable[[str], None]
) -> dict[str, Any]:
    if not (request.implement or request.estimate):
        return {}
    try:
        announce("synthesis")
        netlist = ecp5.synthesise(folder, request.board.name)
        report = ecp5.estimated_area(netlist, design, announce)
        capacity.check(report, part)
        if request.implement:
            report = ecp5.route(netlist, part, report, request.seed, request.router, announce)
    except RunError as error:
        logs = b"".join(path.read_bytes() for path in sorted(folder.glob("*.log"))[::-1])
        log = request.output / "failed.log"
        files.write_whole(log, logs)
        raise RunError(f"{error}\nThe tools' log is {log}") from None
    return report


def _estimate_for_xilinx(
    request: Request, design: Design, part: str, folder: Path, announce: Callable[[str], None]
) -> dict[str, Any]:
    if design.is_zynq and not design.has_engine:
        announce("this design has no logic to estimate")
        return {}
    announce("estimating the area with Yosys")
    top = MODULE if design.is_zynq else request.board.name
    report = estimate.of_project(folder, top, part, design)
    try:
        capacity.check(report, part, "an estimated ")
    except RunError as error:
        if not request.implement:
            raise
        announce(f"Vivado has the last word, but {error}")
    return report


def _has_vivado() -> bool:
    try:
        return bool(tools.require("vivado"))
    except RunError:
        return False


def _run_vivado(folder: Path, name: str) -> None:
    arguments = ["-mode", "batch", "-source", f"{name}.tcl"]
    try:
        vivado = tools.require("vivado")
    except RunError as error:
        raise RunError(
            f"{error}. The project is complete: in {folder}, run vivado {' '.join(arguments)}"
            "\nFor the area without Vivado, give --estimate instead of --build."
        ) from None
    tools.run([vivado, *arguments], what="Vivado", cwd=folder)
