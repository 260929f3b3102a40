"""`kemsoc bench`."""

import argparse
from collections.abc import Sequence
from functools import partial

from kemsoc.bench import campaign, comparison, measure, peer
from kemsoc.bench.measure import Record
from kemsoc.firmware.catalogue import find_schemes
from kemsoc.firmware.scheme import Scheme
from kemsoc.host import options as shared
from kemsoc.host import output, progress, zynq_tables
from kemsoc.sim.profile import ACTIVITIES
from kemsoc.support import tools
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
    shared.add_measuring(parser)
    parser.add_argument(
        "--peer",
        action="store_true",
        help="also measure PQClean's code on the same core; needs cargo and takes minutes",
    )


def _bench(options: argparse.Namespace) -> None:
    schemes, design = find_schemes(options.schemes), shared.chosen_design(options)
    times = shared.chosen_times(options, [design])
    if options.peer and design.is_zynq:
        raise UsageError(f"--peer measures PQClean on the soft core, and not on {design.coupling}")
    plans = _peer_plans(schemes, design.config) if options.peer else []
    plans += comparison.plans(schemes, [design])
    measured = campaign.measure_all(plans, options.runs, progress.observer(), times)
    records = [record for record in measured if record["implementation"] == measure.OURS]
    records += peer.fastest([record for record in measured if record not in records])
    if output.print_for_programs(options, records):
        return

    lanes = f", {design.config}, {design.lanes} lanes" if design.has_engine else ""
    for scheme in schemes:
        ours, theirs = (
            [
                r
                for r in records
                if r["scheme"] == scheme.name and (r["implementation"] == measure.OURS) == own
            ]
            for own in (True, False)
        )
        rows = [[r["operation"], *(f"{r[name]:,}" for name in _COLUMNS)] for r in ours]
        title = (
            f"{scheme.name} ({design.label}{lanes})" + ", in modelled A53 cycles" * design.is_zynq
        )
        output.print_table(title, ["", *_COLUMNS.values()], [rows], 1)
        if design.is_zynq:
            zynq_tables.print_counts(ours)
        if theirs:
            _print_peer(ours, theirs, design.label)
    output.print_spread(records)
    print(zynq_tables.legend(records) if design.is_zynq else _LEGEND, _FOOTNOTE, sep="\n")


def _peer_plans(schemes: Sequence[Scheme], config: str) -> list[campaign.Plan]:
    for scheme in schemes:
        peer.check_exists(scheme)
    tools.require("cargo")
    return [
        (f"{scheme.name} of PQClean, {level}", partial(peer.subject, scheme, level, config))
        for scheme in schemes
        for level in peer.OPTIMISATIONS
    ]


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
    output.print_table(f"{ours[0]['scheme']} (PQClean, in software)", headings, [rows], 2)
