"""`kemsoc leak`."""

import argparse
from collections.abc import Sequence

from kemsoc.bench.measuring.measure import Record
from kemsoc.firmware.catalogue import find_schemes
from kemsoc.host import leak_records, profiling
from kemsoc.host import options as shared
from kemsoc.host.terminal import output, progress
from kemsoc.support.errors import RunError

_DIFFERENCE = "in {operation} with {varied}, {what} differs at {instruction}, cycle {first_cycle:,}"
_LEGEND = """\
Each row is compared, cycle by cycle on the RTL, with a run that has the same public data:
instruction, data and bus addresses, engine instructions, and the engine's timing and addresses."""


def register(commands: shared.Commands) -> None:
    summary = "check that timing and addresses do not depend on secrets"
    parser = shared.add_command(commands, "leak", summary, _leak)
    parser.add_argument("schemes", nargs="+", metavar="SCHEME")
    shared.add_design(parser)
    profiling.add_ram_latency(parser)
    parser.add_argument(
        "--secrets",
        type=shared.whole_number(1, leak_records.MOST_SECRETS),
        default=1,
        metavar="N",
        help="further values to try of each secret (default: 1)",
    )
    shared.add_formats(parser)


def _leak(options: argparse.Namespace) -> None:
    schemes, design = find_schemes(options.schemes), shared.chosen_design(options)
    shared.note_idle(options, [design], schemes)
    records = leak_records.examine(
        schemes, design, options.secrets, progress.observer(), options.ram_latency
    )
    if not output.print_for_programs(options, records):
        for scheme in schemes:
            own = [record for record in records if record["scheme"] == scheme.name]
            _print_scheme(f"{scheme.name} ({design.label})", own)
        output.print_latency(records)
        print(_LEGEND)
    if leaking := [record for record in records if record["verdict"] == "leak"]:
        raise RunError(f"{leaking[0]['scheme']} leaks: {_DIFFERENCE.format(**leaking[0])}")


def _print_scheme(title: str, records: Sequence[Record]) -> None:
    rows = [[record[name] for name in ("operation", "varied", "verdict")] for record in records]
    output.print_table(title, ("", "with", "verdict"), [rows], 3)
    held = {r["operation"]: r["held_equal"] for r in records if r["held_equal"]}
    for operation, values in held.items():
        print(f"Held equal in {operation}, except in its last row: {values}.\n")
    firsts: dict[tuple[str, str], Record] = {}
    for record in records:
        if record["verdict"] != "same":
            firsts.setdefault((record["operation"], record["verdict"]), record)
    for record in firsts.values():
        print(f"First difference: {_DIFFERENCE.format(**record)}.")
        print(f"The scheme forces one: {record['reason']}.\n" if record["reason"] else "")
