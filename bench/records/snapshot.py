"""The commit that the committed results describe."""

import json
from typing import NamedTuple

from kemsoc.bench.records import store
from kemsoc.support.errors import RunError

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
    path = store.FOLDER / FILE_NAME
    match store.read_json(path):
        case {"format": store.FORMAT, "commit": str(commit), "amended": str() | None as amended}:
            return Snapshot(commit, amended)
    raise RunError(f"the results {path} are not in format {store.FORMAT}")
