"""Commit fresh results, and redraw the tables of the docs from what is committed.

    python -m kemsoc.bench.publish [FILE.json ...]

Each file is the --json output of `compare` or `bench`, or the report.json of a routed build.
"""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from kemsoc.bench import store
from kemsoc.bench.measure import Record
from kemsoc.firmware import build
from kemsoc.firmware.catalogue import OPERATIONS, SCHEMES
from kemsoc.sim.profile import ACTIVITIES
from kemsoc.soc.design import OFFLOADS, TUNED
from kemsoc.support import files

_CHECKOUT = Path(__file__).resolve().parents[1]
PAGES = (_CHECKOUT / "README.md", _CHECKOUT / "docs" / "results.md")
_RIVALS = ("mmio", "dma", "si")
# They follow from other records, and would go stale when those are measured again.
_DERIVED = ("baseline_cycles", "speedup", "si_vs_dma")


def redraw(text: str) -> str:
    """Refill every `<!-- table NAME ARGUMENTS -->` ... `<!-- end -->`."""

    def fill(match: re.Match[str]) -> str:
        name, *arguments = match[1].split()
        return f"<!-- table {match[1]} -->\n{_TABLES[name](*arguments)}\n<!-- end -->"

    return re.sub(r"<!-- table (.*?) -->\n.*?<!-- end -->", fill, text, flags=re.DOTALL)


def _markdown(headings: Sequence[str], text_columns: int, rows: Iterable[Sequence[object]]) -> str:
    rule = ["---"] * text_columns + ["--:"] * (len(headings) - text_columns)
    return "\n".join(
        "| "
        + " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row)
        + " |"
        for row in (headings, rule, *rows)
    )


def _by_operation(kind: str, scheme: str, **fields: object) -> dict[str, Record]:
    wanted = {"scheme": scheme, "baseline": TUNED, **fields}.items()
    return {r["operation"]: r for r in store.load(kind) if wanted <= r.items()}


def _named(pattern: str) -> list[str]:
    return [name for name in SCHEMES if re.fullmatch(pattern, name)]


def _comparison(pattern: str, config: str, *levels: str) -> str:
    rows = []
    for scheme in _named(pattern):
        software = _by_operation("cycles", scheme, coupling="sw")
        peer = _by_operation("peer", scheme)
        for operation in OPERATIONS:
            ours = software[operation]["cycles"]
            baseline = min(ours, peer[operation]["cycles"]) if peer else ours
            for level in levels or OFFLOADS:
                mmio, dma, si = (
                    _by_operation("cycles", scheme, config=config, offload=level, coupling=name)[
                        operation
                    ]["cycles"]
                    for name in _RIVALS
                )
                ratios = f"{baseline / si:.1f}", f"{dma / si:.3f}"
                rows.append((scheme, operation, level, ours, mmio, dma, si, *ratios))
    headings = ("Scheme", "Operation", "Level", "Software", "MMIO", "DMA", "SI")
    return _markdown((*headings, "SI's speed-up", "DMA / SI"), 3, rows)


def _si(pattern: str, *configs: str) -> str:
    rows = [
        (scheme, config, *(found[operation]["cycles"] for operation in OPERATIONS))
        for config in configs
        for scheme in _named(pattern)
        if (found := _by_operation("cycles", scheme, config=config, offload="full", coupling="si"))
    ]
    return _markdown(("Scheme", "Configuration", *OPERATIONS), 2, rows)


def _split(scheme: str, config: str) -> str:
    fields = ["cycles", *(f"{activity}_cycles" for activity in ACTIVITIES)]
    rows = []
    for operation in OPERATIONS:
        for name in _RIVALS:
            found = _by_operation("cycles", scheme, config=config, offload="full", coupling=name)
            rows.append((operation, name, *(found[operation][field] for field in fields)))
    headings = ("Operation", "Coupling", "Cycles", "Transfer", "Set-up", "Waiting", "Software")
    return _markdown(headings, 2, rows)


def _peer() -> str:
    rows = []
    for scheme in SCHEMES:
        software, peer = (
            _by_operation("cycles", scheme, coupling="sw"),
            _by_operation("peer", scheme),
        )
        for operation in OPERATIONS if peer else ():
            ours, theirs = software[operation]["cycles"], peer[operation]["cycles"]
            level = peer[operation]["implementation"].split()[-1]
            rows.append((scheme, operation, level, theirs, ours, f"{theirs / ours:.1f}"))
    return _markdown(("Scheme", "Operation", "Best at", "PQClean", "Ours", "Ratio"), 3, rows)


def _routes() -> str:
    fields = ("lanes", "seed", "luts", "flip_flops", "multipliers", "block_rams")
    rows = [
        (", ".join(r["schemes"]), *(r[field] for field in fields), f"{r['routed_mhz']:.1f}")
        for r in store.load("routes")
    ]
    headings = (
        "Schemes",
        "Lanes",
        "Seed",
        "LUT4",
        "Flip-flops",
        "Multipliers",
        "Block RAMs",
        "MHz",
    )
    return _markdown(headings, 1, rows)


_TABLES: dict[str, Callable[..., str]] = {
    "comparison": _comparison,
    "si": _si,
    "split": _split,
    "peer": _peer,
    "routes": _routes,
}


def main(paths: Sequence[str]) -> None:
    for path in paths:
        content = json.loads(Path(path).read_text())
        records = [
            {name: value for name, value in record.items() if name not in _DERIVED}
            | {"compiler": build.compiler_version()}
            for record in (content if isinstance(content, list) else [content])
        ]
        for kind in {store.kind_of(record) for record in records}:
            store.update(kind, (record for record in records if store.kind_of(record) == kind))
    for page in PAGES:
        files.write_whole(page, redraw(page.read_text()).encode())


if __name__ == "__main__":
    main(sys.argv[1:])
