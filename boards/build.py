"""Build the SoC for a board."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kemsoc.boards import ecp5, zynq
from kemsoc.boards.board import Board, ZynqBoard
from kemsoc.boards.project import write_project
from kemsoc.boards.self_test import self_test_firmware
from kemsoc.firmware.catalogue import units_needed
from kemsoc.firmware.scheme import Scheme
from kemsoc.soc.design import Design
from kemsoc.support import cache, files, tools
from kemsoc.support.errors import RunError, UsageError


@dataclass(frozen=True)
class Request:
    """`implement` goes on from the project to a bitstream."""

    board: Board | ZynqBoard
    design: Design
    schemes: Sequence[Scheme]
    output: Path
    clock_hz: int
    baudrate: int = 115200
    implement: bool = False
    seed: int | None = None


def build_board(request: Request, announce: Callable[[str], None]) -> dict[str, Any]:
    """Fill `output`, and return the report that is also written there.

    The work is done elsewhere, so a build that fails leaves an earlier one whole.
    """
    board, output = request.board, request.output
    if isinstance(board, ZynqBoard):
        zynq.check_options(request.clock_hz, request.baudrate)
    design = replace(request.design, units=units_needed(request.schemes, request.design.offload))
    for name in ("gateware", "software"):
        try:
            (output / name).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot make the folder {output / name}: {error.strerror}") from None
    files.check_writable(output / "report.json")

    announce("firmware")
    if isinstance(board, ZynqBoard):
        images = zynq.programs(design, request.schemes)
    else:
        images = {"firmware.elf": self_test_firmware(design, request.schemes)}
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
            report["part"] = write_project(
                board, design, images["firmware.elf"], request.clock_hz, request.baudrate, folder
            )
        if request.implement and board.toolchain == "trellis":
            try:
                report |= ecp5.implement(folder, board.name, report["part"], request.seed, announce)
            except RunError as error:
                logs = b"".join(log.read_bytes() for log in sorted(folder.glob("*.log"))[::-1])
                files.write_whole(output / "failed.log", logs)
                raise RunError(f"{error}\nThe tools' log is {output / 'failed.log'}") from None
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


def _run_vivado(folder: Path, name: str) -> None:
    arguments = ["-mode", "batch", "-source", f"{name}.tcl"]
    try:
        vivado = tools.require("vivado")
    except RunError as error:
        raise RunError(
            f"{error}. The project is complete: in {folder}, run vivado {' '.join(arguments)}"
        ) from None
    tools.run([vivado, *arguments], what="Vivado", cwd=folder)
