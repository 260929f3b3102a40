"""Stored records, looked up by what they are of."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.records import areas, plan, store
from kemsoc.bench.records.plan import RIVALS
from kemsoc.bench.records.snapshot import Snapshot
from kemsoc.firmware.catalogue import DEFAULT_SCHEME, OPERATIONS, SCHEMES
from kemsoc.firmware.kinds.description import Kind
from kemsoc.sim.zynq import timing
from kemsoc.soc.design import NO_OFFLOAD, OFFLOADS, TUNED

Item = TypeVar("Item")

HEADLINE_SCHEMES = ("ml-kem-768", DEFAULT_SCHEME)


class Missing(Exception):
    """There is no such record, so whatever needs it is left out of the report."""


def each(make: Callable[..., Item], cases: Iterable[tuple[Any, ...]]) -> list[Item]:
    """`make` of every case that has its records."""
    items = []
    for case in cases:
        with contextlib.suppress(Missing):
            items.append(make(*case))
    return items


def some(make: Callable[..., Item], cases: Iterable[tuple[Any, ...]]) -> list[Item]:
    """As `each`, but at least one."""
    if items := each(make, cases):
        return items
    raise Missing


def maybe(make: Callable[..., Item], *case: Any) -> Item | None:
    """`make` of one case, if it has its records."""
    return next(iter(each(make, [case])), None)


def joined(make: Callable[..., list[Item]], cases: Iterable[tuple[Any, ...]]) -> list[Item]:
    """As `some`, where each case gives several items."""
    return [item for group in some(make, cases) for item in group]


class Results:
    """The Zynq's times are those of `model`, whichever the records were made with.

    `snapshot` is given if the records are the committed ones. `couplings` are those of RIVALS that
    have any run, and so a column in the tables.
    """

    def __init__(
        self,
        stored: store.Stored,
        model: timing.Model = timing.ASSUMED,
        snapshot: Snapshot | None = None,
    ) -> None:
        self.model, self.snapshot = model, snapshot
        self.stored = store.merged(stored)
        self.stored["cycles"] = [_retimed(record, model) for record in self.stored["cycles"]]
        self._calls = {_identity(record): record for record in self.stored["cycles"]}
        self._parts = {record["part"]: record for record in self.stored["areas"]}
        measured = dict.fromkeys(record["scheme"] for record in self.stored["cycles"])
        self.schemes = [name for name in SCHEMES | measured if name in measured]
        self.kems = [name for name in self.schemes if _operations(name) == OPERATIONS]
        present = {record["coupling"] for record in self.stored["cycles"]}
        self.couplings = [name for name in RIVALS if name in present]
        self.headline = [name for name in HEADLINE_SCHEMES if name in measured] or self.kems[:1]

    def of_kind(self, kind: Kind) -> list[str]:
        return [name for name in self.schemes if name in SCHEMES and SCHEMES[name].kind is kind]

    def call(
        self, scheme: str, operation: str, coupling: str, level: str, config: str = "medium",
        driver: str = TUNED,
    ) -> Record:  # fmt: skip
        return _found(self._calls.get((scheme, operation, coupling, level, config, driver)))

    def software(
        self, scheme: str, operation: str, coupling: str = "sw", baseline: str = TUNED
    ) -> Record:
        return _found(self._calls.get((scheme, operation, coupling, NO_OFFLOAD, baseline)))

    def rivals(
        self, scheme: str, operation: str, level: str, config: str = "medium"
    ) -> dict[str, Record]:
        """The runs by coupling. They must include SI, and another to compare it with."""
        calls = each(self.call, [(scheme, operation, name, level, config) for name in RIVALS])
        found = {record["coupling"]: record for record in calls}
        if "si" not in found or len(found) < 2:
            raise Missing
        return found

    def rival_cycles(
        self, scheme: str, operation: str, level: str, config: str = "medium"
    ) -> dict[str, int]:
        runs = self.rivals(scheme, operation, level, config)
        return {name: record["cycles"] for name, record in runs.items()}

    def placed(self, scheme: str, operation: str, coupling: str, level: str) -> Record:
        """A record of the coupling study, whose counts are lists by placement of the code."""
        fields = {"scheme": scheme, "operation": operation, "coupling": coupling, "offload": level}
        return self.only("couplings", **fields)

    def peer(self, scheme: str, operation: str) -> Record:
        return self.only("peer", scheme=scheme, operation=operation)

    def baseline(self, scheme: str, operation: str) -> int:
        """The cycles of the faster of our software and the outside baseline."""
        records = [self.software(scheme, operation), *each(self.peer, [(scheme, operation)])]
        return int(min(record["cycles"] for record in records))

    def transfers(self, coupling: str, direction: str, caches: str) -> dict[int, int]:
        record = self.only("transfers", coupling=coupling, direction=direction, caches=caches)
        return dict(zip(record["bytes"], record["cycles"], strict=True))

    def engine_area(self, scheme: str, level: str, config: str = "medium") -> areas.Area:
        return _found(
            scheme in SCHEMES and areas.of_engine(self._parts, SCHEMES[scheme], level, config)
        )

    def host_area(self, coupling: str) -> areas.Area:
        return _found(areas.of_host(self._parts, coupling))

    def cases(
        self, schemes: Iterable[str] | None = None, levels: Iterable[str] = OFFLOADS
    ) -> Iterator[tuple[str, str, str]]:
        """Every operation and level of these schemes, by default the KEMs."""
        for scheme in self.kems if schemes is None else schemes:
            yield from ((scheme, name, level) for name in _operations(scheme) for level in levels)

    def gaps(self) -> list[str]:
        """The runs and parts of these schemes that are planned, and have no record."""
        schemes = [SCHEMES[name] for name in self.schemes if name in SCHEMES]
        absent = [name for name in RIVALS if name not in self.couplings and schemes]
        runs = [f"every run on {name}" for name in absent] + [
            run.label
            for run in plan.runs(schemes)
            if run.design.coupling not in absent
            and _identity(
                vars(run.design)
                | {"scheme": run.scheme.name, "operation": run.scheme.operations[0]}
            )
            not in self._calls
        ]
        parts = map(areas.label, areas.plan(schemes))
        return runs + [f"the area of the {part}" for part in parts if part not in self._parts]

    def only(self, kind: str, **fields: str | int) -> Record:
        """The record of this kind that has these values."""
        return _found(next((r for r in self.stored[kind] if fields.items() <= r.items()), None))


def _operations(scheme: str) -> tuple[str, ...]:
    return SCHEMES[scheme].operations if scheme in SCHEMES else OPERATIONS


def _found(record: Any) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise Missing
    return record


def _identity(record: Record) -> tuple[str, ...]:
    what = record["scheme"], record["operation"], record["coupling"], record["offload"]
    if record["offload"] == NO_OFFLOAD:
        return (*what, record["baseline"])
    return (*what, record["config"], record.get("driver", TUNED))


def _retimed(record: Record, model: timing.Model) -> Record:
    if record["kind"] != "modelled":
        return record
    counts = timing.Counts.from_record(record)
    split = timing.cycles_by_activity(counts, model.nominal)
    totals = dict.fromkeys(
        ("cycles", "min_cycles", "median_cycles", "max_cycles"), sum(split.values())
    )
    shares = {f"{activity}_cycles": cycles for activity, cycles in split.items()}
    return record | totals | shares | timing.record_fields(counts, model)
