"""The records of `kemsoc leak`, whose fields docs/commands.md lists."""

from collections.abc import Sequence

from kemsoc.bench.measuring import leaks
from kemsoc.bench.measuring.measure import Record
from kemsoc.firmware.fitting import unit_sizes
from kemsoc.firmware.scheme import Scheme
from kemsoc.soc.design import Design
from kemsoc.support.errors import UsageError
from kemsoc.support.parallel import Observer

MOST_SECRETS = 1000


def examine(
    schemes: Sequence[Scheme],
    design: Design,
    secrets: int,
    observer: Observer,
    ram_latency: int = 0,
) -> list[Record]:
    if design.is_zynq:
        raise UsageError(f"leak compares measured cycles, and {design.coupling} has none")
    findings = leaks.examine(schemes, design, secrets, observer, ram_latency)
    sizes = {scheme.name: unit_sizes(design, [scheme]) for scheme in schemes}
    slowed = {"ram_latency": ram_latency}
    return [_record(finding, design, sizes[finding.scheme]) | slowed for finding in findings]


def _record(finding: leaks.Finding, design: Design, sizes: dict[str, int]) -> Record:
    cycle, what, place = finding.difference or (None, None, None)
    return {
        **{name: getattr(finding, name) for name in ("scheme", "operation", "varied", "verdict")},
        **{name: getattr(design, name) for name in ("coupling", "offload", "config")},
        **sizes,
        "baseline": design.baseline,
        "first_cycle": cycle,
        "what": what,
        "instruction": place,
        "reason": finding.excuse if finding.difference else None,
        "held_equal": finding.held_equal,
    }
