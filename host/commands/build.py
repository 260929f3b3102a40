"""`kemsoc build`, which `litex_build.py` also runs."""

import argparse
from pathlib import Path

from kemsoc.boards.build import Request, bitstream_path, build_board
from kemsoc.boards.catalogue import BOARDS, ZYNQ_BOARDS, find_board
from kemsoc.firmware.catalogue import find_schemes
from kemsoc.host import options as shared
from kemsoc.host import progress

# Fixed by name, so that a new scheme does not change what the same command builds.
_DEFAULT_SCHEMES = ("ntruhps2048509", "ntruhps2048677", "ntruhps4096821", "ntruhrss701")


def register(commands: shared.Commands) -> None:
    summary = "write a board's project, and with --build its bitstream"
    parser = shared.add_command(commands, "build", summary, _build)
    parser.add_argument("--board", required=True, help=", ".join(BOARDS | ZYNQ_BOARDS))
    parser.add_argument("--build", action="store_true", help="go on to a bitstream")
    parser.add_argument(
        "--schemes", nargs="+", metavar="SCHEME", help="default: the four Round 3 NTRU sets"
    )
    shared.add_design(parser)
    parser.add_argument(
        "--sys-clk-freq",
        type=shared.whole_number(10**6, 10**9),
        metavar="HZ",
        help="as in 50e6; on the Zynq, the engine's (default: the board's)",
    )
    parser.add_argument(
        "--uart-baudrate", type=shared.whole_number(300, 3_000_000), default=115200, metavar="BAUD"
    )
    parser.add_argument(
        "--nextpnr-seed",
        type=shared.whole_number(0, 10**9),
        metavar="N",
        help="default: the best of several trial placements",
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
        baudrate=options.uart_baudrate,
        implement=options.build,
        seed=options.nextpnr_seed,
    )
    report = build_board(request, lambda step: progress.say(f"{board.name}: {step}"))
    print(f"Project: {request.output / 'gateware'}")
    if not options.build:
        print("Add --build for a bitstream.")
        return
    print(f"Bitstream: {bitstream_path(request)}")
    if "routed_mhz" in report:
        print(
            f"Routed at {report['routed_mhz']} MHz: {report['luts']:,} LUT4, "
            f"{report['flip_flops']:,} flip-flops, {report['multipliers']} multipliers, "
            f"{report['block_rams']} block RAMs"
        )
