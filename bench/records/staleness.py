"""Which committed results no longer describe the code. Nothing is compiled or simulated."""

from collections.abc import Sequence
from enum import Enum
from functools import partial
from typing import NamedTuple

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.records import report_steps, store
from kemsoc.boards import digests
from kemsoc.firmware.scheme import Scheme
from kemsoc.support.parallel import Observer, Task, run_tasks


class State(Enum):
    CURRENT = "current"
    STALE = "stale"
    MISSING = "missing"


class Verdict(NamedTuple):
    """`kind` is a key of `store.KEYS`. `subject` is the scheme of a run, and otherwise empty."""

    kind: str
    subject: str
    label: str
    state: State


def verdicts(stored: store.Stored, schemes: Sequence[Scheme]) -> list[Verdict]:
    """Judge every step of a report on these schemes, and every route that holds one of them."""
    names = {scheme.name for scheme in schemes}
    routes = [route for route in stored["routes"] if names.intersection(route["schemes"])]
    checks = [Task(route["board"], partial(_of_route, route)) for route in routes]
    return [
        *(_of_step(step, stored[step.kind]) for step in report_steps.steps(schemes)),
        *run_tasks("Checking the routes", checks, Observer()),
    ]


def _of_step(step: report_steps.Step, records: Sequence[Record]) -> Verdict:
    found = {r.get("source_digest") for r in records if step.fields.items() <= r.items()}
    state = State.CURRENT if found == {step.source_digest()} else State.STALE
    subject = step.fields.get("scheme", "")
    label = step.label.removeprefix(f"{subject} on ")
    return Verdict(step.kind, subject, label, state if found else State.MISSING)


def _of_route(route: Record) -> Verdict:
    label = (
        f"{', '.join(route['schemes'])} on {route['board']}, "
        f"{route['coupling']}/{route['offload']} with {route['lanes']} lanes"
    )
    if "butterflies" in route:
        label += f" and {route['butterflies']} butterflies"
    is_current = "digest" in route and route["digest"] == digests.route_digest(route)
    return Verdict("routes", "", label, State.CURRENT if is_current else State.STALE)
