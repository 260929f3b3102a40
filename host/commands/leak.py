"""`kemsoc leak`."""

import argparse
import json

from kemsoc.bench import leaks
from kemsoc.bench.measure import Record
from kemsoc.firmware.catalogue import find_schemes
from kemsoc.host import options as shared
from kemsoc.host import output, progress
from kemsoc.soc.design import Design
from kemsoc.support.errors import RunError, UsageError

_MOST_SECRETS = 1000
_LEGEND = """\
Each row is compared, cycle by cycle on the RTL, with a run that has the same public data:
instruction, data and bus addresses, engine instructions, and the engine's timing and addresses."""


def register(commands: shared.Commands) -> None:
    summary = "check that timing and addresses do not depend on secrets"
    parser = shared.add_command(commands, "leak", summary, _leak)
    parser.add_argument("schemes", nargs="+", metavar="SCHEME")
    shared.add_design(parser)
    parser.add_argument(
        "--secrets",
        type=shared.whole_number(1, _MOST_SECRETS),
        default=1,
        metavar="N",
        help="further values to try of each secret (default: 1)",
    )
    parser.add_argument("--json", action="store_true", help="print a list of records")


def _leak(options: argparse.Namespace) -> None:
    schemes, design = find_schemes(options.schemes), shared.chosen_design(options)
    if design.is_zynq:
        raise UsageError(f"leak compares measured cycles, and {design.coupling} has none")
    findings = leaks.examine(schemes, design, options.secrets, progress.observer())
    if options.json:
        print(json.dumps([_record(finding, design) for finding in findings], indent=2))
    else:
        for scheme in schemes:
            _print_scheme([item for item in findings if item.scheme == scheme.name], design)
        print(_LEGEND)
    if leaking := [finding for finding in findings if finding.verdict == "leak"]:
        raise RunError(f"{leaking[0].scheme} leaks: {_describe(leaking[0])}")


def _record(finding: leaks.Finding, design: Design) -> Record:
    cycle, what, place = finding.difference or (None, None, None)
    return {
        **{name: getattr(finding, name) for name in ("scheme", "operation", "varied", "verdict")},
        **{name: getattr(design, name) for name in ("coupling", "offload", "config")},
        "first_cycle": cycle,
        "what": what,
        "instruction": place,
        "reason": finding.excuse if finding.difference else None,
    }


def _describe(finding: leaks.Finding) -> str:
    assert finding.difference
    cycle, what, place = finding.difference
    return (
        f"in {finding.operation} with {finding.varied}, {what} differs at {place}, cycle {cycle:,}"
    )


def _print_scheme(findings: list[leaks.Finding], design: Design) -> None:
    rows = [[item.operation, item.varied, item.verdict] for item in findings]
    output.print_table(f"{findings[0].scheme} ({design.label})", ("", "with", "verdict"), [rows], 3)
    differing = {item.operation: item for item in reversed(findings) if item.difference}
    for finding in reversed(differing.values()):
        print(f"First difference: {_describe(finding)}.")
        print(f"The scheme forces one: {finding.excuse}.\n" if finding.excuse else "")
