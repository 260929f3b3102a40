"""`kemsoc bench`."""

import argparse
from collections.abc import Sequence

from kemsoc.bench.measuring import batches, conditions, pqm4, single_build
from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.measuring.subject import OURS
from kemsoc.bench.peers import peer
from kemsoc.firmware.catalogue import find_schemes
from kemsoc.firmware.scheme import Scheme
from kemsoc.host import options as shared
from kemsoc.host import profiling
from kemsoc.host.serial import board_bench, ports
from kemsoc.host.terminal import output, progress, zynq_tables
from kemsoc.sim.analysis.profile import ACTIVITIES
from kemsoc.soc.design import Design
from kemsoc.support.errors import UsageError

_COLUMNS = {
    "cycles": "cycles",
    **{f"{activity}_cycles": activity.replace("setup", "set-up") for activity in ACTIVITIES},
    "random_cycles": "coins*",
    "stack_bytes": "stack\nbytes",
    "code_bytes": "code\nbytes",
}
_LEGEND = """\
Cycles are measured on the RTL in Verilator, from call to return with cold caches, and every
answer is checked. Waiting is for the engine."""
_FOOTNOTE = "* Making the random bytes in software, which is not in the count."


def register(commands: shared.Commands) -> None:
    summary = "the cycles of one build, split by activity, with stack and code size"
    parser = shared.add_command(commands, "bench", summary, _bench)
    parser.add_argument("schemes", nargs="+", metavar="SCHEME")
    shared.add_design(parser)
    profiling.add_ram_latency(parser)
    profiling.add_timeline(parser)
    ports.add_port(parser)
    formats = shared.add_measuring(parser)
    formats.add_argument("--pqm4", action="store_true", help="print CSV laid out as pqm4's")
    parser.add_argument(
        "--peer",
        action="store_true",
        help="also measure another project's portable C on the same core; needs cargo",
    )


def _bench(options: argparse.Namespace) -> None:
    kinds = list(pqm4.GROUPS) if options.pqm4 else []
    schemes = find_schemes(options.schemes, *kinds)
    design = shared.chosen_design(options)
    if ports.uses_board(options):
        _bench_board(options, design, schemes)
        return
    if options.timeline:
        if options.pqm4:
            raise UsageError("--pqm4 has its own inputs: ask for the timeline without it")
        profiling.check_timeline(options.timeline, design)
    times = shared.chosen_times(options)
    shared.note_idle(options, [design], schemes)
    plans = single_build.plans(schemes, design, options.peer)
    plans = conditions.applied(plans, options.ram_latency, schemes if options.timeline else ())
    sampled = batches.sample_all(plans, options.runs, progress.observer(), by_chance=options.pqm4)
    if options.timeline:
        profiling.write_timeline(options.timeline, conditions.recordings(sampled), progress.say)
        progress.say(f"{options.timeline} holds the timeline of each call.")
    if options.pqm4:
        print(pqm4.table(sampled, times), end="")
        return
    records = single_build.records_of(sampled, times)
    if output.print_for_programs(options, records):
        return

    for scheme in schemes:
        _print_scheme(design, [record for record in records if record["scheme"] == scheme.name])
    output.print_attempts(records)
    output.print_spread(records)
    output.print_latency(records)
    print(zynq_tables.legend(records) if design.is_zynq else _LEGEND, _FOOTNOTE, sep="\n")


def _bench_board(options: argparse.Namespace, design: Design, schemes: Sequence[Scheme]) -> None:
    for name in ("peer", "calibration", "pqm4", "timeline", "ram_latency"):
        if getattr(options, name):
            option = name.replace("_", "-")
            raise UsageError(f"--{option} needs the simulator, and does not go with --port")
    with ports.open_board(options, design, schemes) as board:
        records = [
            record
            for scheme in schemes
            for record in board_bench.measure(board, scheme, options.runs, progress.observer())
        ]
    if not output.print_for_programs(options, records):
        board_bench.print_tables(board, records)
        print(_FOOTNOTE)


def _print_scheme(design: Design, records: Sequence[Record]) -> None:
    ours = [record for record in records if record["implementation"] == OURS]
    theirs = [record for record in records if record["implementation"] != OURS]
    rows = [[r["operation"], *(f"{r[name]:,}" for name in _COLUMNS)] for r in ours]
    size = f", {output.engine_size(ours[0])}" if design.has_engine else ""
    remark = ", in modelled A53 cycles" if design.is_zynq else ""
    title = f"{ours[0]['scheme']} ({design.label}{size}){remark}"
    output.print_table(title, ["", *_COLUMNS.values()], [rows], 1)
    if "floor_cycles" in ours[0]:
        _print_floors(ours)
    if design.is_zynq:
        zynq_tables.print_counts(ours)
    if theirs:
        _print_peer(ours, theirs, design.label)


def _print_floors(records: Sequence[Record]) -> None:
    rows = [
        [
            *(record["operation"], record["floor_by"]),
            *(f"{record[name]:,}" for name in ("floor_cycles", "cycles")),
            output.ratio(record["cycles"] / record["floor_cycles"]),
        ]
        for record in records
    ]
    title = "The floor: the CPU's transfers or the busiest unit, whichever takes longer"
    output.print_table(title, ["", "set by", "floor", "cycles", "over it"], [rows], 2)


def _print_peer(ours: Sequence[Record], theirs: Sequence[Record], label: str) -> None:
    rows = [
        [
            peers["operation"],
            peers["implementation"],
            *(f"{peers[name]:,}" for name in ("cycles", "stack_bytes", "code_bytes")),
            output.ratio(peers["cycles"] / own["cycles"]),
        ]
        for own, peers in zip(ours, theirs, strict=True)
    ]
    headings = ["", "build", "cycles", "stack\nbytes", "code\nbytes", f"speed-up\nof {label}"]
    scheme = ours[0]["scheme"]
    output.print_table(f"{scheme} ({peer.title(scheme)}, in software)", headings, [rows], 2)
