"""What the trials of KEMs and of encryption share."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

from kemsoc.bench.measuring.subject import Subject, Trial
from kemsoc.firmware import native
from kemsoc.sim.job import Job, Outcome
from kemsoc.sim.runner import Options, Run
from kemsoc.support.errors import RunError

RunJob = Callable[..., Outcome]

_SEEDS_PER_TRIAL = 16


def of_job(run_job: RunJob, subject: Subject, varied: str, job: Job) -> Trial:
    def run(options: Options) -> Run:
        return run_job(subject.design, subject.scheme, job, subject.image, options).run

    return Trial(varied, run)


def with_other_seeds(run_job: RunJob, subject: Subject, job: Job, secrets: int) -> list[Trial]:
    """A refused sample is thrown away and says nothing of the next, so no trial has one."""
    scheme, (operation,), wanted = subject.scheme, job.operations, 1 + secrets
    jobs = (replace(job, seed=native.kat_seed(count)) for count in range(wanted * _SEEDS_PER_TRIAL))
    found: Iterator[Trial] = (of_job(run_job, subject, "other random bytes", job) for job in jobs)
    if scheme.spare_coins.get(operation):
        found = (trial for trial in found if len(trial.run(Options()).calls) == 1)
    trials = list(itertools.islice(found, wanted))
    if len(trials) < wanted:
        raise RunError(
            f"{scheme.name} {operation} draws again with nearly every seed, "
            "which leaves no runs to compare"
        )
    return trials


def flipped(data: bytes, place: int, mask: int) -> bytes:
    changed = bytearray(data)
    changed[place] ^= mask
    return bytes(changed)
