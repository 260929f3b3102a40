"""Stored results: one JSON file for each kind of record, with a record on each line."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.records import fields
from kemsoc.support.errors import RunError

FOLDER = Path(__file__).parents[1] / "results"
FORMAT = 1

# Records by kind.
Stored = Mapping[str, list[Record]]

# The fields that tell one record from another.
KEYS = {
    "cycles": ("scheme", "config", "offload", "coupling", "baseline", "driver", "operation"),
    "couplings": ("scheme", "offload", "coupling", "operation"),
    "latencies": ("scheme", "offload", "coupling", "ram_latency", "operation"),
    "timelines": ("scheme", "coupling", "operation"),
    "unit_runs": ("scheme", "config", "lanes", "offload", "coupling", "operation"),
    "unit_areas": ("part",),
    "peer": ("scheme", "operation"),
    "routes": ("board", "schemes", "config", "lanes", "coupling", "offload", "butterflies"),
    "areas": ("part",),
    "transfers": ("coupling", "direction", "caches"),
}


def read_fields(name: str, **types: Any) -> dict[str, Any]:
    """Read the named fields of a file of committed results, and check their types."""
    path = FOLDER / name
    try:
        return fields.checked(json.loads(path.read_bytes()), {"format": Literal[FORMAT], **types})
    except fields.FieldError as error:
        raise RunError(f"the results {path} are not in format {FORMAT}: {error}") from None
    except (OSError, ValueError, RecursionError) as error:
        raise RunError(f"cannot read the results {path}: {error}") from None


def load(kind: str) -> list[Record]:
    """The committed records of one kind."""
    return list(read_fields(f"{kind}.json", records=list[dict])["records"])


def load_all() -> dict[str, list[Record]]:
    return {kind: load(kind) for kind in KEYS}


def merged(*layers: Stored) -> dict[str, list[Record]]:
    """A record replaces any earlier one that has the same values in the fields of `KEYS`."""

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
