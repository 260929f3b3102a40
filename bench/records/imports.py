"""Results that take too long for a report to make: routed builds, and the outside baseline."""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.measuring.subject import OURS
from kemsoc.bench.records import provenance, store
from kemsoc.boards.flows.ecp5_routers import DEFAULT_ROUTER, ROUTERS
from kemsoc.firmware.catalogue import OPERATIONS, SCHEMES
from kemsoc.soc.design import CONFIGURATIONS, COUPLINGS, NO_OFFLOAD, OFFLOADS
from kemsoc.support import files
from kemsoc.support.errors import UsageError

KINDS = ("peer", "routes")
LARGEST_FILE = 4 << 20

Check = Callable[[Any], bool]


def _one_of(*names: str) -> Check:
    return lambda value: value in names


def _count(lowest: int) -> Check:
    return lambda value: type(value) is int and lowest <= value < 1 << 63


def _is_megahertz(value: Any) -> bool:
    return type(value) in (int, float) and 0 < value < 10_000


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[A-Za-z0-9][\w .-]{0,63}", value, re.A))


_is_scheme = _one_of(*SCHEMES)
_PEER = {
    "scheme": _is_scheme,
    "operation": _one_of(*OPERATIONS),
    "implementation": _is_name,
    "kind": _one_of("measured"),
    "coupling": _one_of("sw"),
    "cycles": _count(1),
    "stack_bytes": _count(0),
    "code_bytes": _count(0),
}
_ROUTE = {
    "board": _is_name,
    "part": _is_name,
    "coupling": _one_of(*COUPLINGS),
    "offload": _one_of(*OFFLOADS, NO_OFFLOAD),
    "config": _one_of(*CONFIGURATIONS),
    "lanes": _count(0),
    "schemes": lambda value: (
        isinstance(value, list) and bool(value) and all(map(_is_scheme, value))
    ),
    "clock_mhz": _is_megahertz,
    "routed_mhz": _is_megahertz,
    "nextpnr_router": _one_of(*ROUTERS),
    **dict.fromkeys(("luts", "flip_flops", "multipliers", "block_rams", "seed"), _count(0)),
}
# A report.json may lack these, and its route is then stale from the start.
_ROUTE_IDENTITY = {"route_digest": _is_name, "baudrate": _count(1), "ram_bytes": _count(1)}


def read(path: Path) -> store.Stored:
    """The file must be of this checkout and its tools, which the records are stamped with."""
    try:
        content = json.loads(files.read_text(path, LARGEST_FILE, "the results"))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not JSON: {error}") from None

    if isinstance(content, dict) and "board" in content:
        if "routed_mhz" not in content:
            raise UsageError(f"{path} is of a build that was not routed; build it with --build")
        return {"routes": [_route(content, str(path)) | provenance.of_routing()]}
    peers = [
        _checked(record, _PEER, f"record {place} of {path}") | provenance.of_simulation()
        for place, record in enumerate(content if isinstance(content, list) else (), 1)
        if isinstance(record, dict) and record.get("implementation") != OURS
    ]
    if not peers:
        raise UsageError(
            f"{path} is neither a build's report.json nor the output of `bench --peer --json`"
        )
    # Each names its own optimisation level.
    return {"peer": [r | {"flags": _flags_of(r)} for r in peers]}


def _route(report: Record, where: str) -> Record:
    fields = _ROUTE | _ROUTE_IDENTITY if "route_digest" in report else _ROUTE
    route = _checked({"nextpnr_router": DEFAULT_ROUTER} | report, fields, where)
    return {name.removeprefix("route_"): value for name, value in route.items()}


def _flags_of(peer: Record) -> str:
    level = re.search(r" -O\w", peer["implementation"])
    return re.sub(r" -O\w", level[0], peer["flags"]) if level else str(peer["flags"])


def _checked(record: Record, fields: Mapping[str, Check], where: str) -> Record:
    for name, is_valid in fields.items():
        if name not in record:
            raise UsageError(f"{where} has no field {name!r}")
        if not is_valid(record[name]):
            raise UsageError(f"{where}: {name} cannot be {record[name]!r:.80}")
    return {name: record[name] for name in fields}
