"""Stored results: one JSON file for each kind, with a record on each line."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kemsoc.bench.measuring.measure import Record
from kemsoc.support.errors import RunError

FOLDER = Path(__file__).parents[1] / "results"
FORMAT = 1

# Records by kind.
Stored = Mapping[str, list[Record]]

# The fields that tell one record from another.
KEYS = {
    "cycles": (*("scheme", "config", "offload", "coupling", "baseline", "driver", "operation"),),
    "peer": ("scheme", "operation"),
    "routes": ("board", "schemes", "config", "lanes", "coupling", "offload"),
    "areas": ("part",),
    "transfers": ("coupling", "direction", "caches"),
}


def read_json(path: Path) -> object:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise RunError(f"cannot read the results {path}: {error}") from None


def load(kind: str) -> list[Record]:
    """The committed records."""
    path = FOLDER / f"{kind}.json"
    match read_json(path):
        case {"format": int(stated), "records": list(records)} if stated == FORMAT:
            if all(isinstance(record, dict) for record in records):
                return records
    raise RunError(f"the results {path} are not in format {FORMAT}")


def load_all() -> dict[str, list[Record]]:
    return {kind: load(kind) for kind in KEYS}


def merged(*layers: Stored) -> dict[str, list[Record]]:
    """Each record takes the place of any earlier one of the same thing."""

    def of(kind: str) -> list[Record]:
        records = (record for layer in layers for record in layer.get(kind, ()))
        latest = {repr([r.get(field) for field in KEYS[kind]]): r for r in records}
        return [latest[key] for key in sorted(latest)]

    return {kind: of(kind) for kind in KEYS}


def as_json(records: Iterable[Record]) -> str:
    lines = ",\n".join(map(json.dumps, records))
    return f'{{"format": {FORMAT}, "records": [\n{lines}\n]}}\n'


def as_csv(records: Sequence[Record]) -> str:
    """A field that is a list or a mapping holds JSON."""
    text = io.StringIO()
    names = dict.fromkeys(name for record in records for name in record)
    writer = csv.DictWriter(text, list(names), lineterminator="\n")
    writer.writeheader()
    for record in records:
        nested = {k: json.dumps(v) for k, v in record.items() if isinstance(v, list | dict)}
        writer.writerow(record | nested)
    return text.getvalue()
