"""The committed results: one JSON list for each kind, with a record on each line."""

import json
from collections.abc import Iterable
from pathlib import Path

from kemsoc.bench.measure import OURS, Record
from kemsoc.support import files

FOLDER = Path(__file__).parent / "results"

# The fields that tell one record from another.
_KEYS = {
    "cycles": ("scheme", "config", "lanes", "offload", "coupling", "baseline", "operation"),
    "peer": ("scheme", "operation"),
    "routes": ("board", "schemes", "config", "lanes", "coupling", "offload"),
}


def load(kind: str) -> list[Record]:
    records: list[Record] = json.loads((FOLDER / f"{kind}.json").read_text())
    return records


def kind_of(record: Record) -> str:
    if "board" in record:
        return "routes"
    return "cycles" if record["implementation"] == OURS else "peer"


def update(kind: str, fresh: Iterable[Record]) -> None:
    """Add records, each in place of any earlier one of the same thing."""
    merged = {repr([r[field] for field in _KEYS[kind]]): r for r in (*load(kind), *fresh)}
    lines = ",\n".join(json.dumps(merged[key]) for key in sorted(merged))
    files.write_whole(FOLDER / f"{kind}.json", f"[\n{lines}\n]\n".encode())
