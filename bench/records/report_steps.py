"""Lists the steps that a report measures, and runs them. A step that fails stops no other."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from kemsoc.bench import transfers
from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.records import (
    areas,
    cached_runs,
    coupling_study,
    plan,
    provenance,
    source_digests,
    store,
)
from kemsoc.boards.areas.parts import Part
from kemsoc.firmware.scheme import Scheme
from kemsoc.support import cache
from kemsoc.support.errors import KemsocError
from kemsoc.support.parallel import Observer, Task, run_tasks


class Step(NamedTuple):
    """One measurement. `fields` holds the values that identify its records."""

    kind: str
    label: str
    fields: Record
    source_digest: Callable[[], str]
    perform: Callable[[cached_runs.Known], list[Record]]


class Failure(NamedTuple):
    label: str
    cause: str


def steps(schemes: Sequence[Scheme]) -> list[Step]:
    return [
        *map(run_step, plan.runs(schemes)),
        *map(_study_step, coupling_study.runs(schemes)),
        *map(_transfers_step, plan.RIVALS),
        *map(_area_step, areas.plan(schemes)),
    ]


def run_step(run: plan.Run) -> Step:
    digest = partial(source_digests.of_run, run)
    return Step("cycles", run.label, run.fields, digest, partial(cached_runs.perform, run))


def _study_step(run: plan.Run) -> Step:
    label, digest = (
        f"{run.label}, in several placements",
        partial(coupling_study.source_digest, run),
    )
    return Step("couplings", label, run.fields, digest, partial(coupling_study.perform, run))


def _transfers_step(coupling: str) -> Step:
    digest = partial(source_digests.of_run, transfers.run_on(coupling), transfers.PROGRAM)
    perform = partial(transfers.perform, coupling)
    return Step("transfers", f"transfers on {coupling}", {"coupling": coupling}, digest, perform)


def _area_step(part: Part) -> Step:
    name, digest = areas.label(part), partial(source_digests.of_part, part)
    perform = partial(areas.perform, part)
    return Step("areas", f"the area of the {name}", {"part": name}, digest, perform)


def collect(
    todo: Sequence[Step], earlier: store.Stored, observer: Observer, jobs: int | None = None
) -> tuple[store.Stored, list[Failure]]:
    """Run the steps. A step reuses its `earlier` records if its firmware and Verilog are equal."""
    if todo:
        # An unusable cache or a missing tool is reported once here, and not by every step.
        cache.check_cache()
        provenance.of_simulation()

    known: dict[str, list[Record]] = {}
    for record in (r for records in earlier.values() for r in records if "digest" in r):
        known.setdefault(record["digest"], []).append(record)

    def attempt(step: Step) -> store.Stored | Failure:
        try:
            stamp = {"source_digest": step.source_digest()}
            return {step.kind: [record | stamp for record in step.perform(known)]}
        except KemsocError as error:
            return Failure(step.label, str(error))

    tasks = [Task(step.label, partial(attempt, step)) for step in todo]
    outcomes = run_tasks("Measuring (finished runs are kept)", tasks, observer, jobs)
    finished = (outcome for outcome in outcomes if not isinstance(outcome, Failure))
    return store.merged(*finished), [item for item in outcomes if isinstance(item, Failure)]


def planned(stored: store.Stored, schemes: Sequence[Scheme]) -> store.Stored:
    """Drop the records of other schemes, and the areas of parts that these schemes do not need."""
    names = {scheme.name for scheme in schemes}
    parts = set(map(areas.label, areas.plan(schemes)))
    of_schemes = ("cycles", "couplings", "peer")
    return {
        **stored,
        **{kind: [r for r in stored[kind] if r["scheme"] in names] for kind in of_schemes},
        "areas": [record for record in stored["areas"] if record["part"] in parts],
    }
