"""`kemsoc sweep`."""

import argparse
import itertools
import json
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

from kemsoc.bench.figures import rendering
from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.records.store import as_csv
from kemsoc.bench.sweep import plot, points, totals, workers
from kemsoc.bench.sweep.hardware import Target
from kemsoc.bench.sweep.journal import Journal
from kemsoc.boards.catalogue import BOARDS
from kemsoc.firmware.catalogue import DEFAULT_SCHEME, find_schemes
from kemsoc.host import options as shared
from kemsoc.host import profiling, workplace
from kemsoc.host.terminal import output, progress
from kemsoc.soc.design import (
    BUTTERFLIES,
    CONFIGURATIONS,
    COUPLINGS,
    NO_OFFLOAD,
    OFFLOADS,
    Design,
    design,
)
from kemsoc.support import files
from kemsoc.support.errors import RunError, UsageError, choose

_DEFAULT_BOARD = "radiona_ulx3s"
_DEFAULT_LANES = (8, 16, 32, 64)
_DEFAULT_COUPLINGS = ("mmio", "dma", "si", "si-mem")
_DEFAULT_FOLDER = Path("build", "sweep")
_COLUMNS = {
    "lanes": "lanes",
    "butterflies": "butterflies",
    "cycles": "cycles",
    "luts": "{luts}",
    "flip_flops": "flip-flops",
    "dsps": "DSPs",
    "block_rams": "block RAMs",
    "clock_mhz": "MHz",
    "time_us": "microseconds",
    "lut_ms": "{luts} x ms",
}
_LABEL_COLUMNS = ("scheme", "coupling", "offload", "config", "status")


def register(commands: shared.Commands) -> None:
    summary = "cycles, area, clock and the Pareto front over engine sizes, couplings and schemes"
    parser = shared.add_command(commands, "sweep", summary, _sweep)
    parser.epilog = (
        "A point takes a few CPU minutes, and 5 to 30 with --route. The same command goes on "
        "where an interrupted one stopped."
    )
    add = parser.add_argument

    def add_list(option: str, metavar: str, default: str, choices: Iterable[str] = ()) -> None:
        text = f"of {', '.join(choices)} (default: {default})" if choices else f"default: {default}"
        add(option, nargs="+", metavar=metavar, help=text)

    add_list("--schemes", "SCHEME", DEFAULT_SCHEME)
    lanes = " ".join(map(str, _DEFAULT_LANES))
    add_list("--lanes", "N", f"{lanes}; with several configurations, each one's own")
    add_list("--butterflies", "N", "the configuration's", list(map(str, BUTTERFLIES)))
    add_list("--couplings", "COUPLING", " ".join(_DEFAULT_COUPLINGS), COUPLINGS)
    add_list("--offload", "LEVEL", "full", OFFLOADS)
    add_list("--config", "CONFIG", "medium", CONFIGURATIONS)
    text = "those whose cycles are added up (default: all, and for RSA, fixed)"
    add("--operations", nargs="+", metavar="OPERATION", help=text)
    add("--board", default=_DEFAULT_BOARD, help=f"{', '.join(BOARDS)} (default: {_DEFAULT_BOARD})")
    text = "route each point on an ECP5, instead of assuming its clock"
    add("--route", action="store_true", help=text)
    text = "the assumed clock, or the router's goal (default: the board's)"
    add("--sys-clk-freq", type=shared.clock_hz, metavar="HZ", help=text)
    profiling.add_ram_latency(parser)
    text = f"default: {_DEFAULT_FOLDER}"
    add("--output-dir", type=Path, default=_DEFAULT_FOLDER, metavar="DIR", help=text)
    add("--retry-failed", action="store_true", help="run the points that failed earlier again")
    workplace.add_options(parser, "points")
    shared.add_formats(parser)


def _sweep(options: argparse.Namespace) -> None:
    schemes = find_schemes(shared.names(options.schemes) or [DEFAULT_SCHEME])
    operations = shared.names(options.operations)
    totals.check_operations(schemes, operations)
    target, designs = _target(options), _designs(options)
    shared.note_idle(options, designs, schemes, sizes_ram=True)
    grid = points.grid(schemes, designs, target)
    rendering.require_matplotlib()
    journal = Journal(options.output_dir)

    kept = (points.DONE,) if options.retry_failed else (points.DONE, points.FAILED)
    todo = [point for point in grid if (journal.read(point) or {}).get("status") not in kept]
    if len(todo) < len(grid):
        progress.say(f"{len(grid) - len(todo)} of {len(grid)} points are from an earlier run")
    if remote := workplace.chosen_cluster(options):
        workers.run_on_cluster(todo, journal, progress.observer(), remote)
    else:
        workers.run_here(todo, journal, progress.observer(), options.jobs)

    rows = [journal.read(point) or points.failed(point, "its row was removed") for point in grid]
    rows = totals.completed(rows, operations)
    _write(rows, target, options.output_dir)
    if not output.print_for_programs(options, rows):
        _print(rows, target)
        output.print_latency(rows)
        print(f"The results are in {options.output_dir}")
    causes = [
        f"{points.label(point)}: {textwrap.indent(row['error'], '    ').strip()}"
        for point, row in zip(grid, rows, strict=True)
        if row["status"] == points.FAILED
    ]
    if causes:
        summary = f"{len(causes)} of {len(grid)} points failed (--retry-failed runs them again):"
        raise RunError("\n  ".join([summary, *causes]))


def _target(options: argparse.Namespace) -> Target:
    board = BOARDS[choose("board", options.board, BOARDS)]
    clock_hz = options.sys_clk_freq or board.clock_hz
    target = Target(board.name, clock_hz, options.route, options.ram_latency)
    if target.routed and not target.is_ecp5:
        raise UsageError(f"--route needs an ECP5 board: without it, {board.name} gets estimates")
    return target


def _designs(options: argparse.Namespace) -> list[Design]:
    couplings = shared.names(options.couplings) or _DEFAULT_COUPLINGS
    levels = shared.names(options.offload) or ["full"]
    configs = shared.names(options.config) or ["medium"]
    # None stands for the configuration's own number.
    usual_lanes: Sequence[int | None] = _DEFAULT_LANES if len(configs) == 1 else [None]
    usual_butterflies: Sequence[int | None] = [None]
    choices = itertools.product(
        [choose("coupling", name, COUPLINGS) for name in couplings],
        [
            name if name == NO_OFFLOAD else choose("offload level", name, OFFLOADS)
            for name in levels
        ],
        configs,
        shared.counts("--lanes", options.lanes) or usual_lanes,
        shared.counts("--butterflies", options.butterflies) or usual_butterflies,
    )
    return [
        design(coupling, level, config, lanes, butterflies=butterflies)
        for coupling, level, config, lanes, butterflies in choices
    ]


def _write(rows: Sequence[Record], target: Target, folder: Path) -> None:
    texts = {"sweep.json": json.dumps(rows, indent=2) + "\n", "sweep.csv": as_csv(rows)}
    contents = {name: text.encode() for name, text in texts.items()}
    if done := [row for row in rows if row["status"] == points.DONE]:
        contents |= plot.files(done, target)
    files.write_all([files.Output(folder / name, data) for name, data in contents.items()])
    # An earlier plot must not stand beside rows that have all failed.
    plots = {plot.OVERVIEW, *(name for row in rows for name in plot.pdf_names(row["scheme"]))}
    for name in plots - contents.keys():
        (folder / name).unlink(missing_ok=True)


def _print(rows: Sequence[Record], target: Target) -> None:
    def cell(row: Record, name: str) -> str:
        if row[name] is None or (name in ("lanes", "butterflies") and not row[name]):
            return "-"
        # Xilinx's block RAMs come in halves.
        return f"{row[name]:,.{int(name in ('clock_mhz', 'block_rams'))}f}".removesuffix(".0")

    sections: dict[str, list[list[str]]] = {}
    for row in rows:
        cells = [*(row[name] for name in _LABEL_COLUMNS), *(cell(row, name) for name in _COLUMNS)]
        sections.setdefault(row["scheme"], []).append([*cells, "*" * bool(row["pareto"])])
    summed = ", or ".join(dict.fromkeys(map(totals.in_words, rows))).capitalize()
    method = "area and clock routed" if target.routed else "area estimated, clock assumed"
    figures = (heading.format(luts=target.lut_name) for heading in _COLUMNS.values())
    output.print_table(
        f"{summed} on {target.board}: cycles measured, {method}",
        (*_LABEL_COLUMNS, *figures, "Pareto"),
        sections.values(),
        len(_LABEL_COLUMNS),
    )
