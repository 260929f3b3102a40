"""Whether a scheme's timing and addresses depend on its secrets."""

import functools
import itertools
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from kemsoc.bench.measuring import batches, declassified, measure
from kemsoc.bench.measuring.subject import Subject
from kemsoc.firmware.fitting import equipped
from kemsoc.firmware.kinds.jobs import Job, Trial
from kemsoc.firmware.native import kat_seed
from kemsoc.firmware.scheme import Scheme
from kemsoc.sim.analysis import side_channel
from kemsoc.sim.job import run_job
from kemsoc.sim.runner import Options, Run
from kemsoc.soc.design import Design
from kemsoc.support.errors import RunError
from kemsoc.support.parallel import Observer, Task, run_tasks

# How many seeds to try, for each that is needed, before giving up on one without a retry.
_SEEDS_PER_TRIAL = 16
_KEEPS_ITS_OWN = "this run keeps its own values of what the others hold equal, and those may show"


class Finding(NamedTuple):
    """One trial, compared with its operation's first. `excuse` says why the two may differ.

    `held_equal` names the declassified values that the trial got from the first.
    """

    scheme: str
    operation: str
    varied: str
    difference: side_channel.Difference | None
    excuse: str | None
    held_equal: str | None = None

    @property
    def verdict(self) -> str:
        if self.difference is None:
            return "same"
        return "forced" if self.excuse else "leak"


def examine(
    schemes: Sequence[Scheme],
    design: Design,
    secrets: int,
    observer: Observer,
    ram_latency: int = 0,
) -> list[Finding]:
    builds = [Task(s.name, functools.partial(_subject, design, s, ram_latency)) for s in schemes]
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


def _subject(design: Design, scheme: Scheme, ram_latency: int) -> Subject:
    subject = replace(measure.our_subject(design, scheme), ram_latency=ram_latency)
    if scheme.declassified:
        return replace(subject, image=declassified.firmware(design, scheme))
    return subject


def of_operation(subject: Subject, operation: str, secrets: int) -> list[Finding]:
    """`secrets` is how many other values each secret takes."""
    scheme, shown = subject.scheme, subject.scheme.declassified.get(operation)
    first, *others = _trials(subject, operation, secrets)

    def runs_of(trial: Trial, memory: Mapping[str, bytes]) -> Callable[[int], Run]:
        return lambda stretch: _run(subject, trial.job, Options(memory, observed_stretch=stretch))

    reference = functools.cache(runs_of(first, {}))

    def finding(trial: Trial, held: Mapping[str, bytes]) -> Finding:
        other = runs_of(trial, held)
        difference = side_channel.first_difference(
            lambda stretch: reference(stretch).observation,
            functools.cache(lambda stretch: other(stretch).observation),
            subject.image,
        )
        excuse = trial.excuse or scheme.forced_leaks.get(operation)
        held_equal = shown if held else None
        return Finding(scheme.name, operation, trial.varied, difference, excuse, held_equal)

    if not (shown and others):
        return [finding(trial, {}) for trial in others]
    held = declassified.replaying(declassified.recorded(reference(0), f"{scheme.name} {operation}"))
    # One more run keeps its own declassified values, to find where they first show.
    # Without random bytes, it takes another secret key to change them.
    draws, sk = scheme.kind.operations[operation].draws, first.job.inputs.get("sk")
    changing = [trial for trial in others if draws or trial.job.inputs.get("sk") != sk]
    free = Trial("other public outcomes", (changing or others)[-1].job, _KEEPS_ITS_OWN)
    return [*(finding(trial, held) for trial in others), finding(free, {})]


def _trials(subject: Subject, operation: str, secrets: int) -> list[Trial]:
    """The kind's own, and those with other random bytes."""
    scheme, coins = subject.scheme, f"{operation}_coins"
    first, *others = scheme.kind.workload.trials(scheme, operation, secrets)
    if not scheme.kind.operations[operation].draws:
        return [first, *others]
    if given := first.job.inputs.get(coins):
        drawn = (random.Random(count).randbytes(len(given)) for count in range(secrets))
        jobs = [replace(first.job, inputs={**first.job.inputs, coins: other}) for other in drawn]
    else:
        job, *jobs = _with_seeds(subject, operation, first.job, 1 + secrets)
        first = first._replace(job=job)
        others = [trial._replace(job=replace(trial.job, seed=job.seed)) for trial in others]
    return [first, *others, *(Trial("other random bytes", other) for other in jobs)]


def _run(subject: Subject, job: Job, options: Options) -> Run:
    options = replace(options, ram_latency=subject.ram_latency)
    return run_job(subject.design, subject.scheme, job, subject.image, options).run


def _with_seeds(subject: Subject, operation: str, job: Job, wanted: int) -> list[Job]:
    """The job with `wanted` different seeds, none of which makes the operation try again.

    A retry shows in the timing, but is no leak: the sample that it refused is thrown away.
    """
    scheme = subject.scheme
    jobs = (replace(job, seed=kat_seed(count)) for count in range(wanted * _SEEDS_PER_TRIAL))
    if scheme.spare_coins.get(operation):
        jobs = (job for job in jobs if len(_run(subject, job, Options()).calls) == 1)
    found = list(itertools.islice(jobs, wanted))
    if len(found) < wanted:
        raise RunError(
            f"{scheme.name} {operation} draws again with nearly every seed, "
            "which leaves no runs to compare"
        )
    return found
