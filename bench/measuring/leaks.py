"""Whether a scheme's timing and addresses depend on its secrets."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from kemsoc.bench.measuring import batches, measure
from kemsoc.bench.measuring.subject import Subject, Trial
from kemsoc.bench.workloads import WORKLOADS
from kemsoc.firmware.catalogue import equipped
from kemsoc.firmware.scheme import Scheme
from kemsoc.sim.analysis import timeline
from kemsoc.sim.runner import Options
from kemsoc.soc.design import Design
from kemsoc.support.parallel import Observer, Task, run_tasks


class Finding(NamedTuple):
    """One trial against the first of its operation. `excuse` says why the scheme forces a leak."""

    scheme: str
    operation: str
    varied: str
    difference: timeline.Difference | None
    excuse: str | None

    @property
    def verdict(self) -> str:
        if self.difference is None:
            return "same"
        return "forced" if self.excuse else "leak"


def examine(
    schemes: Sequence[Scheme], design: Design, secrets: int, observer: Observer
) -> list[Finding]:
    builds = [Task(s.name, functools.partial(measure.our_subject, design, s)) for s in schemes]
    subjects = run_tasks("Building firmware", builds, observer)
    batches.build_simulators([equipped(design, scheme) for scheme in schemes], observer)
    tasks = [
        Task(
            f"{subject.scheme.name} {operation}",
            functools.partial(of_operation, subject, operation, secrets),
        )
        for subject in subjects
        for operation in subject.scheme.operations
    ]
    return [finding for found in run_tasks("Simulating", tasks, observer) for finding in found]


def of_operation(subject: Subject, operation: str, secrets: int) -> list[Finding]:
    """`secrets` is how many other values each secret takes."""
    scheme = subject.scheme
    first, *others = WORKLOADS[scheme.kind].trials(subject, operation, secrets)

    def recorder(trial: Trial) -> timeline.Recorder:
        return functools.cache(lambda stretch: trial.run(Options(timeline=stretch)).timeline)

    reference = recorder(first)

    def finding(trial: Trial) -> Finding:
        difference = timeline.first_difference(reference, recorder(trial), subject.image)
        excuse = trial.excuse or scheme.forced_leaks.get(operation)
        return Finding(scheme.name, operation, trial.varied, difference, excuse)

    return [finding(trial) for trial in others]
