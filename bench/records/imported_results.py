"""Reads the files of `report --import`: routed builds, and the cycles of outside implementations.

These take too long for a report to measure by itself.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.measuring.subject import OURS
from kemsoc.bench.records import fields, store
from kemsoc.boards.flows.ecp5_routers import DEFAULT_ROUTER, ROUTERS
from kemsoc.firmware.catalogue import KINDS as SCHEME_KINDS
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.soc.design import BUTTERFLIES, CONFIGURATIONS, COUPLINGS, NO_OFFLOAD, OFFLOADS
from kemsoc.support import files
from kemsoc.support.errors import UsageError

KINDS = ("peer", "routes")
LARGEST_FILE = 4 << 20

_Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
_Positive = Annotated[int, Meta(ge=1, le=2**63 - 1)]
_Megahertz = Annotated[float, Meta(gt=0, lt=10_000)]
_Name = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9][A-Za-z0-9_ .-]{0,63}\Z")]
_Commit: Any = Annotated[str, Meta(pattern=r"\A[0-9a-f]{7,64}(-dirty)?\Z")]
_Line: Any = Annotated[str, Meta(pattern=r"\A[ -~]{1,1000}\Z")]
_Scheme: Any = Literal[*SCHEMES]

_PEER = {
    "scheme": _Scheme,
    "operation": Literal[*(name for kind in SCHEME_KINDS for name in kind.reported)],
    "implementation": _Name,
    "kind": Literal["measured"],
    "coupling": Literal["sw"],
    "cycles": _Positive,
    "stack_bytes": _Count,
    "code_bytes": _Count,
}
# Only the record of an operation that tries until an attempt passes has these fields.
_PEER_ATTEMPTS = {"attempt_cycles": _Positive, "mean_cycles": _Positive}
_ROUTE = {
    "board": _Name,
    "part": _Name,
    "coupling": Literal[*COUPLINGS],
    "offload": Literal[*OFFLOADS, NO_OFFLOAD],
    "config": Literal[*CONFIGURATIONS],
    "lanes": _Count,
    "schemes": Annotated[list[_Scheme], Meta(min_length=1)],
    "clock_mhz": _Megahertz,
    "routed_mhz": _Megahertz,
    "nextpnr_router": Literal[*ROUTERS],
    **dict.fromkeys(("luts", "flip_flops", "multipliers", "block_rams", "seed"), _Count),
}
# A report.json may lack these fields. Its route then counts as stale from the start.
_ROUTE_IDENTITY = {"route_digest": _Name, "baudrate": _Positive, "ram_bytes": _Positive}


def read(path: Path) -> store.Stored:
    """The records keep the commit and the tools that the file names, and None for any other."""
    try:
        content = json.loads(files.read_text(path, LARGEST_FILE, "the results"))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not JSON: {error}") from None

    if isinstance(content, dict) and "board" in content:
        if "routed_mhz" not in content:
            raise UsageError(f"{path} describes a build that was not routed; build it with --build")
        return {"routes": [_route(content, str(path))]}
    peers = [
        _peer(record, f"record {place} of {path}")
        for place, record in enumerate(content if isinstance(content, list) else (), 1)
        if isinstance(record, dict) and record.get("implementation") != OURS
    ]
    if not peers:
        raise UsageError(
            f"{path} is neither a build's report.json nor the output of `bench --peer --json`"
        )
    return {"peer": peers}


def _peer(record: Record, where: str) -> Record:
    stamp = _stamp(record, ("compiler", "flags", "simulator"), where)
    types = _PEER | _PEER_ATTEMPTS if "attempt_cycles" in record else _PEER
    return _checked(record, types, where) | stamp


def _route(report: Record, where: str) -> Record:
    types = _ROUTE | _ROUTE_IDENTITY if "route_digest" in report else _ROUTE
    route = _checked({"nextpnr_router": DEFAULT_ROUTER} | report, types, where)
    # Routes that were stored without this field have their configuration's number.
    if report.get("butterflies", 0) not in (0, CONFIGURATIONS[route["config"]].butterflies):
        route |= _checked(report, {"butterflies": Literal[*BUTTERFLIES]}, where)
    route |= _stamp(report, ("synthesiser", "router"), where)
    return {name.removeprefix("route_"): value for name, value in route.items()}


def _stamp(record: Record, tools: Sequence[str], where: str) -> Record:
    types = {"commit": _Commit | None} | dict.fromkeys(tools, _Line | None)
    return _checked(dict.fromkeys(types) | record, types, where)


def _checked(record: Record, types: Mapping[str, Any], where: str) -> Record:
    try:
        return fields.checked(record, types)
    except fields.FieldError as error:
        raise UsageError(f"{where}: {error}") from None
