"""The commit that the committed results describe."""

import json
from typing import NamedTuple

from kemsoc.bench.records import store

FILE_NAME = "snapshot.json"


class Snapshot(NamedTuple):
    """`amended` is the last commit at which some of the records were replaced, but not all."""

    commit: str
    amended: str | None = None

    @property
    def phrase(self) -> str:
        amendment = f", amended in part at {self.amended}" if self.amended else ""
        return f"a snapshot of commit {self.commit}{amendment}"

    def as_json(self) -> str:
        return json.dumps({"format": store.FORMAT, **self._asdict()}) + "\n"


def load() -> Snapshot:
    stored = store.read_fields(FILE_NAME, commit=str, amended=str | None)
    return Snapshot(stored["commit"], stored["amended"])
