"""`kemsoc build`, which `litex_build.py` also runs."""

import argparse
import json
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from kemsoc.boards import pll
from kemsoc.boards.areas import assumed_clock, capacity
from kemsoc.boards.board import Board
from kemsoc.boards.build import Request, build_board, options_of
from kemsoc.boards.catalogue import BOARDS, ZYNQ_BOARDS, find_board
from kemsoc.boards.flows import programmer
from kemsoc.boards.flows.ecp5_routers import ROUTERS
from kemsoc.firmware.catalogue import find_schemes
from kemsoc.host import options as shared
from kemsoc.host import user_firmware
from kemsoc.host.terminal import progress
from kemsoc.host.terminal.output import print_table
from kemsoc.support.errors import UsageError

# These are named one by one, so that adding a scheme does not change the default build.
_DEFAULT_SCHEMES = ("ntruhps2048509", "ntruhps2048677", "ntruhps4096821", "ntruhrss701")
_TEXT_WIDTH = 100
# The field of report.json that records each option.
_FIELDS_OF_OPTIONS = {
    **{name: name for name in ("coupling", "offload", "config", "baseline", "schemes")},
    **{name: name for name in ("lanes", "butterflies", "firmware", "hashes")},
    "sys_clk_freq": "clock_mhz",
    "uart_baudrate": "baudrate",
    "integrated_main_ram_size": "ram_bytes",
    "nextpnr_seed": "seed",
    "nextpnr_router": "nextpnr_router",
}


def register(commands: shared.Commands) -> None:
    summary = "write a board's project, and with --build its bitstream"
    parser = shared.add_command(commands, "build", summary, _build)
    parser.add_argument("--board", required=True, help=", ".join(BOARDS | ZYNQ_BOARDS))
    parser.add_argument("--build", action="store_true", help="go on to a bitstream")
    parser.add_argument(
        "--estimate",
        action="store_true",
        help="report the area from Yosys, without routing; for Xilinx, the longest path too",
    )
    parser.add_argument("--load", action="store_true", help="load the bitstream into the FPGA")
    parser.add_argument("--flash", action="store_true", help="write it to the board's flash")
    parser.add_argument(
        "--schemes", nargs="+", metavar="SCHEME", help="default: the four Round 3 NTRU sets"
    )
    shared.add_design(parser)
    parser.add_argument(
        "--sys-clk-freq",
        type=shared.clock_hz,
        metavar="HZ",
        help="as in 50e6; on the Zynq, the engine's (default: the board's)",
    )
    parser.add_argument(
        "--uart-baudrate",
        type=shared.baud_rate,
        metavar="BAUD",
        help=f"default: {shared.DEFAULT_BAUDRATE}",
    )
    shared.add_ram_size(parser)
    user_firmware.add_board_options(parser)
    parser.add_argument(
        "--nextpnr-seed",
        type=shared.whole_number(0, 10**9),
        metavar="N",
        help="default: 0, then 1 and 2 if the clock is narrowly missed",
    )
    parser.add_argument(
        "--nextpnr-router",
        choices=ROUTERS,
        help="default: router1, then router2 if that stalls",
    )
    parser.add_argument("--output-dir", type=Path, metavar="DIR", help="default: build/BOARD")


def _build(options: argparse.Namespace) -> None:
    design = shared.chosen_design(options)
    board = find_board(options.board, design.is_zynq)
    request = Request(
        board=board,
        design=design,
        schemes=find_schemes(shared.names(options.schemes) or _DEFAULT_SCHEMES),
        output=options.output_dir or Path("build", board.name),
        clock_hz=options.sys_clk_freq or board.clock_hz,
        baudrate=options.uart_baudrate or shared.DEFAULT_BAUDRATE,
        implement=options.build,
        seed=options.nextpnr_seed,
        router=options.nextpnr_router,
        estimate=options.estimate,
        ram_bytes=options.integrated_main_ram_size or 0,
        program=user_firmware.program_for_board(options, design),
    )
    if not (options.load or options.flash):
        _check_effects(options, request)
        _make(request)
        return
    if options.estimate and not options.build:
        raise UsageError("--estimate makes no bitstream to load: give --build instead")
    target = programmer.check(board, options.flash)
    bitstream = request.folder.bitstream
    if options.build:
        _check_effects(options, request)
        _make(request)
    remark = "" if options.build else _judge_bitstream(options, request, target)
    if options.flash:
        programmer.program(target, bitstream, flash=True)
        print(f"Flashed{remark}: {bitstream}")
    if options.load:
        programmer.program(target, bitstream, flash=False)
        print(f"Loaded{remark}: {bitstream}")


def _check_effects(options: argparse.Namespace, request: Request) -> None:
    """Refuse an option that this board or mode cannot obey, and name one that changes nothing."""
    board, design = request.board, request.design
    for option, value in (("--nextpnr-seed", request.seed), ("--nextpnr-router", request.router)):
        if value is not None and board.toolchain != "trellis":
            raise UsageError(f"{option} is for the ECP5 boards: Vivado routes {board.name}")
        if value is not None and not request.implement:
            raise UsageError(f"{option} goes with --build: without it, nothing is routed")
    if design.is_zynq and not design.has_engine:
        if options.sys_clk_freq:
            raise UsageError("--sys-clk-freq is the clock of the Zynq's engine: zynq-sw has none")
        if request.estimate:
            raise UsageError("--estimate is for the logic: zynq-sw has none")
    sizes_ram = not (design.is_zynq or request.ram_bytes)
    shared.note_idle(options, [design], request.schemes, sizes_ram=sizes_ram)
    if request.estimate and request.implement:
        progress.say("--estimate adds nothing to --build, which reports the area itself")


def _judge_bitstream(options: argparse.Namespace, request: Request, board: Board) -> str:
    """Warn if the existing bitstream may be stale, and return a remark for the last line."""
    folder = request.folder
    if not folder.bitstream.is_file():
        raise UsageError(
            f"there is no bitstream at {folder.bitstream}: add --build, or give --output-dir"
        )
    shared.note_idle(options, [request.design], request.schemes, sizes_ram=True)
    report = folder.report_of_bitstream()
    reasons = []
    if report:
        reasons = folder.reasons_for_staleness(report)
        reasons += _contradictions(options, request, board, report)
    for reason in reasons:
        progress.say(f"The bitstream is stale: {reason}. --build makes a current one.")
    if reasons:
        return " (stale)"
    if report and not report.get("unchecked"):
        return ""
    progress.say(
        f"No --build has recorded {folder.bitstream}, so it may be stale. It is sent as it is, "
        "whatever the other options say."
    )
    return " (unchecked)"


def _contradictions(
    options: argparse.Namespace, request: Request, board: Board, report: dict[str, Any]
) -> Iterator[str]:
    """How the options that were given differ from those that the bitstream was built with."""
    asked = options_of(replace(request, clock_hz=pll.nearest_clock(board, request.clock_hz)))
    asked |= {"seed": request.seed, "nextpnr_router": request.router}
    if request.program and request.program.hashes is not None:
        asked["hashes"] = sorted(request.program.hashes)
    for name, field in _FIELDS_OF_OPTIONS.items():
        if name in options.given and asked.get(field) != report.get(field):
            found, wanted = (json.dumps(side.get(field)) for side in (report, asked))
            option = "--" + name.replace("_", "-")
            yield f"it was built with {field} {found}, and {option} asks for {wanted}"


def _make(request: Request) -> None:
    report = build_board(request, lambda step: progress.say(f"{request.board.name}: {step}"))
    print(f"Project: {request.output / 'gateware'}")
    if request.implement:
        print(f"Bitstream: {request.folder.bitstream}")
    if "routed_mhz" in report:
        print(
            f"Routed at {report['routed_mhz']} MHz: {report['luts']:,} LUT4, "
            f"{report['flip_flops']:,} flip-flops, {report['multipliers']} multipliers, "
            f"{report['block_rams']} block RAMs"
        )
    if "luts" in report:
        _print_area(report)
    if "longest_path" in report:
        _print_path(report)
    if not request.implement:
        print(
            "Add --build for a bitstream"
            + ("." if request.estimate else ", or --estimate for the area.")
        )


def _print_area(report: dict[str, Any]) -> None:
    def row(name: str, area: dict[str, float]) -> list[str]:
        return [name, *(f"{area[key]:,.1f}".removesuffix(".0") for key in capacity.TITLES)]

    title = f"Area, estimated by Yosys; the clock of {report['clock_mhz']:g} MHz is assumed"
    if "routed_mhz" in report:
        title = f"Area, routed at {report['routed_mhz']} MHz"
    units = [row(name, area) for name, area in report.get("units", {}).items()]
    totals = [row("total", report)]
    if report["available"]:
        totals.append(row(report["part"], report["available"]))
    print_table(title, ("unit", *capacity.TITLES.values()), [units, totals], 1)


def _print_path(report: dict[str, Any]) -> None:
    path, mhz = report["longest_path"], report["clock_mhz"]
    share = f"{assumed_clock.share_of_period(path['ns'], mhz):.0%} of the period"
    way_out = f"Try --sys-clk-freq {assumed_clock.highest_mhz(path['ns'])}e6."
    verdict = {
        "possible": f"{mhz:g} MHz is possible: the logic takes {share}.",
        "unlikely": f"{mhz:g} MHz is UNLIKELY: the logic takes {share}, which leaves too little "
        f"for wires. {way_out}",
        "ruled out": f"{mhz:g} MHz is RULED OUT: the logic alone takes {share}. {way_out}",
    }[report["clock_verdict"]]
    limits = (
        "The delays are those of 7-series cells, without wires, so only Vivado can confirm a clock."
    )
    if not report["part"].startswith("xc7"):
        limits += " This part's cells are faster."
    if path["untimed_cells"]:
        limits += f" Paths through {', '.join(path['untimed_cells'])} are not timed."
    where = (
        f"Longest logic path, estimated by Yosys: {path['ns']:.2f} ns, from {path['from']} "
        f"({path['from_unit']}) to {path['to']} ({path['unit']})."
    )
    for paragraph in (where, verdict, limits):
        print(textwrap.fill(paragraph, _TEXT_WIDTH, break_on_hyphens=False))
