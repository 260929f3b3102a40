"""A build's output folder, which keeps the results of earlier builds and knows if they are stale.

project.json describes the latest project. report.json describes the build that got furthest: to a
bitstream, or else to an area. It lists the digests of that build's `sources`, so it is stale
exactly when the files in gateware/ differ from them.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from kemsoc.boards import digests
from kemsoc.firmware.toolchain import source_tree
from kemsoc.support import cache, files

Report = dict[str, Any]

_BITSTREAM_DIGEST = "bitstream_sha256"


class OutputFolder:
    def __init__(self, path: Path, board_name: str) -> None:
        self.gateware, self.software = path / "gateware", path / "software"
        self.bitstream = self.gateware / f"{board_name}.bit"
        self.report, self.project = path / "report.json", path / "project.json"
        self.failed_log = path / "failed.log"

    def prepare(self) -> None:
        """Fail now if the results of a long build could not be written."""
        for folder in (self.gateware, self.software):
            files.make_folder(folder)
        for path in (self.report, self.project, self.bitstream):
            files.check_writable(path)

    def publish(self, outputs: Mapping[Path, bytes], latest: Report) -> Report | None:
        """Write `outputs` and both reports, whole or not at all.

        Return the earlier report if that was kept, because its build got further than the latest.
        """
        if self.bitstream in outputs:
            latest = latest | {_BITSTREAM_DIGEST: _sha256(outputs[self.bitstream])}
        earlier = self._earlier_report(latest["sources"])
        kept = None
        if _reach(earlier) > _reach(latest):
            kept = earlier | {"stale": earlier.get("sources") != latest["sources"]}
            if not kept["stale"]:
                kept["kemsoc_digest"] = latest["kemsoc_digest"]
        reports = {self.project: latest, self.report: kept or latest | {"stale": False}}
        texts = {path: json.dumps(report, indent=2) + "\n" for path, report in reports.items()}
        outputs = {**outputs, **{path: text.encode() for path, text in texts.items()}}
        files.write_all([files.Output(path, data) for path, data in outputs.items()])
        return kept

    def report_of_bitstream(self) -> Report | None:
        """None if the bitstream is not one that a build has recorded."""
        report = _read(self.report)
        is_its = report.get(_BITSTREAM_DIGEST) == _sha256(self.bitstream.read_bytes())
        return report if is_its and isinstance(report.get("sources"), dict) else None

    def reasons_for_staleness(self, report: Report) -> list[str]:
        """Why the bitstream of `report` may not be what a build would make now."""
        reasons = []
        if report.get("stale") or self._on_disk(report["sources"]) != report["sources"]:
            reasons.append(f"the project in {self.gateware} has changed since it was built")
        elif report.get("kemsoc_digest") != kemsoc_digest():
            reasons.append("kemsoc's own sources have changed since it was built")
        if self.failed_log.exists():
            reasons.append(f"a later build did not finish, as {self.failed_log} shows")
        return reasons

    def _earlier_report(self, names: Iterable[str]) -> Report:
        report = _read(self.report)
        if not self.bitstream.is_file():
            if report.get("board") == self.bitstream.stem:
                report.pop(_BITSTREAM_DIGEST, None)
            return report
        if self.report_of_bitstream():
            return report
        # No build recorded this bitstream. At best, someone ran Vivado on the present project.
        if report.get("stale"):
            report = _read(self.project)
        return report | {
            "sources": report.get("sources") or self._on_disk(names),
            "unchecked": True,
            _BITSTREAM_DIGEST: _sha256(self.bitstream.read_bytes()),
        }

    def _on_disk(self, names: Iterable[str]) -> dict[str, str]:
        paths = (self.gateware / name for name in names)
        return {path.name: digests.of_file(path) for path in paths if path.is_file()}


def kemsoc_digest() -> str:
    """A digest of the code that writes a project and its firmware."""
    return cache.digest(digests.of_generators(), source_tree.sources_digest())


def _reach(report: Report) -> int:
    """How far a build got: to a project, an estimate or a bitstream."""
    if _BITSTREAM_DIGEST in report or "routed_mhz" in report:
        return 2
    return int("luts" in report)


def _read(path: Path) -> Report:
    """A missing or damaged report says nothing."""
    try:
        report = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return report if isinstance(report, dict) else {}


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
