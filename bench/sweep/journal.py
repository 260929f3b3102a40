"""The rows that a sweep has finished, one file each, so that it can be stopped at any time."""

import json
from pathlib import Path

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.sweep import points
from kemsoc.bench.sweep.hardware import Point
from kemsoc.support import cache, files

# Each file holds a digest of its row in this field, which shows any damage.
_SEAL = "row_digest"


def _seal(row: Record) -> str:
    return cache.digest(json.dumps(row))


class Journal:
    def __init__(self, output: Path) -> None:
        self._folder = output / "points"
        files.make_folder(self._folder)
        files.check_writable(self._folder / "point.json")

    def read(self, point: Point) -> Record | None:
        """The row of a finished point. None if it is missing or damaged."""
        try:
            row = dict(json.loads(self._path(point).read_bytes()))
        except (OSError, ValueError, TypeError, RecursionError):
            return None
        return row if row.pop(_SEAL, None) == _seal(row) else None

    def write(self, point: Point, row: Record) -> None:
        files.write_whole(self._path(point), json.dumps(row | {_SEAL: _seal(row)}).encode())

    def _path(self, point: Point) -> Path:
        return self._folder / f"{points.digest_of(point)}.json"
