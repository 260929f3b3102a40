"""Build the SoC for a board."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kemsoc.boards import digests, pll
from kemsoc.boards.areas import assumed_clock, capacity, estimate
from kemsoc.boards.board import Board, ZynqBoard
from kemsoc.boards.flows import ecp5, vivado
from kemsoc.boards.output_folder import OutputFolder, Report, kemsoc_digest
from kemsoc.boards.programs.own import own_firmware
from kemsoc.boards.programs.self_test import board_firmware
from kemsoc.boards.project import hardware_for, write_project
from kemsoc.boards.zynq_design import zynq
from kemsoc.firmware.fitting import unit_sizes
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain.image import Image
from kemsoc.firmware.toolchain.program import Program
from kemsoc.soc.design import CONFIGURATIONS, Design
from kemsoc.soc.zynq import memory_map as zynq_map
from kemsoc.soc.zynq.top import MODULE
from kemsoc.support import cache, checkout, files
from kemsoc.support.errors import RunError


@dataclass(frozen=True)
class Request:
    """One build. It writes a project; `implement` adds a bitstream, and `estimate` only its area.

    `ram_bytes` replaces the configuration's, unless it is 0. A `program` replaces our firmware.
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
    program: Program | None = None

    @property
    def folder(self) -> OutputFolder:
        return OutputFolder(self.output, self.board.name)


def build_board(request: Request, announce: Callable[[str], None]) -> Report:
    """Fill `output`, and return this build's report.

    The work is done in a temporary folder, so a build that fails leaves an earlier one whole.
    """
    board, output = request.board, request.folder
    design = hardware_for(request.design, request.schemes)
    if isinstance(board, ZynqBoard):
        zynq.check_options(request.clock_hz, request.baudrate, request.ram_bytes)
    else:
        ram_bytes = request.ram_bytes or CONFIGURATIONS[design.config].ram_bytes
        capacity.check_before_synthesis(design, ram_bytes, board.platform().device)
        clock_hz = pll.nearest_clock(board, request.clock_hz)
        if clock_hz != request.clock_hz:
            announce(f"the PLL makes {clock_hz:,} Hz, and cannot make {request.clock_hz:,}")
        request = replace(request, clock_hz=clock_hz, ram_bytes=ram_bytes)
    output.prepare()

    with cache.plain_workdir() as folder:
        report: Report = options_of(request) | {"kemsoc_digest": kemsoc_digest()}
        report["commit"] = checkout.commit()
        announce("firmware")
        images = _programs(request, design, announce)
        if request.program:
            hashes = request.program.hashes_on_engine(design, images["firmware.elf"])
            design, report["hashes"] = hardware_for(design, request.schemes, hashes), sorted(hashes)
        announce("gateware")
        report["part"] = _write_project(request, design, images["firmware.elf"], folder)
        sources = digests.of_files(folder)
        if request.implement:
            # It stays if the build is killed, and tells --load that the bitstream is an older one.
            files.write_whole(output.failed_log, b"The build is under way, or was interrupted.\n")
        if board.toolchain == "trellis":
            report |= _run_ecp5_tools(request, design, report["part"], folder, announce)
        elif request.estimate or (request.implement and vivado.is_installed()):
            report |= _estimate_for_xilinx(request, design, report["part"], folder, announce)
        outputs = {output.gateware / path.name: path.read_bytes() for path in folder.iterdir()}
    if "luts" in report:
        report["available"] = capacity.available(report["part"])
    if "routed_mhz" in report:
        report["route_digest"] = digests.of_route(sources, report["seed"], report["nextpnr_router"])
        report |= digests.routing_tools()
    report["sources"] = sources

    outputs |= {output.software / name: image.elf for name, image in images.items()}
    if kept := output.publish(outputs, report):
        state = "now stale" if kept["stale"] else "still current"
        what = "bitstream and report are" if output.bitstream.exists() else "report is"
        announce(f"the earlier {what} kept, and {state}; {output.project} describes this project")
    output.failed_log.unlink(missing_ok=True)
    if "calibrate.elf" not in images:
        (output.software / "calibrate.elf").unlink(missing_ok=True)

    if request.implement and board.toolchain == "vivado":
        announce("Vivado")
        output.publish({output.bitstream: vivado.make_bitstream(output.bitstream)}, report)
    return report


def options_of(request: Request) -> Report:
    """The fields of report.json that say what was asked for."""
    design = request.design
    options = {
        "board": request.board.name,
        "coupling": design.coupling,
        "offload": design.offload,
        "config": design.config,
        **unit_sizes(design, request.schemes),
        "baseline": design.baseline,
        "schemes": [scheme.name for scheme in request.schemes],
        "clock_mhz": request.clock_hz / 1e6,
        "baudrate": request.baudrate,
    }
    if request.program:
        options["firmware"] = request.program.digests()
    if not design.is_zynq:
        return options | {"ram_bytes": request.ram_bytes}
    return options | ({"driver": design.driver} if design.has_drivers else {})


def _programs(request: Request, design: Design, warn: Callable[[str], None]) -> dict[str, Image]:
    """The firmware images of the build, by file name."""
    schemes, clock_hz = request.schemes, request.clock_hz
    if request.program:
        ram_bytes = zynq_map.RAM_BYTES if design.is_zynq else request.ram_bytes
        image = own_firmware(request.program, design, schemes, clock_hz, ram_bytes, warn)
    elif design.is_zynq:
        return zynq.programs(design, schemes)
    else:
        image = board_firmware(design, schemes, clock_hz, request.baudrate, request.ram_bytes)
    return {"firmware.elf": image}


def _write_project(request: Request, design: Design, image: Image, folder: Path) -> str:
    """Return the FPGA's part name."""
    board, clock_hz, baudrate = request.board, request.clock_hz, request.baudrate
    if isinstance(board, ZynqBoard):
        zynq.write_project(board, design, clock_hz, folder)
        return board.part
    return write_project(board, design, image.memory, clock_hz, baudrate, folder, request.ram_bytes)


def _run_ecp5_tools(
    request: Request, design: Design, part: str, folder: Path, announce: Callable[[str], None]
) -> Report:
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
        log = request.folder.failed_log
        files.write_whole(log, logs)
        raise RunError(f"{error}\nThe tools' log is {log}") from None
    return report


def _estimate_for_xilinx(
    request: Request, design: Design, part: str, folder: Path, announce: Callable[[str], None]
) -> Report:
    if design.is_zynq and not design.has_engine:
        return {}
    announce("estimating the area and the longest path with Yosys")
    top = MODULE if design.is_zynq else request.board.name
    report = estimate.of_project(folder, top, part, design, with_path=True)
    path_ns = report["longest_path"]["ns"]
    report["clock_verdict"] = assumed_clock.verdict(path_ns, request.clock_hz / 1e6).value
    try:
        capacity.check(report, part, "an estimated ")
    except RunError as error:
        if not request.implement:
            raise
        announce(f"Vivado has the last word, but {error}")
    return report
