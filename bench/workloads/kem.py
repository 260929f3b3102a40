"""A key exchange from one record of the known-answer sequence."""

from kemsoc.bench.subject import Subject
from kemsoc.firmware import native
from kemsoc.sim.job import Call, Job, run_job
from kemsoc.support.errors import RunError


def sample(subject: Subject, count: int) -> dict[str, Call]:
    outcome = run_job(
        subject.design, subject.scheme, Job(seed=native.kat_seed(count)), subject.image
    )
    answers = dict(outcome.outputs)
    decapsulated = answers.pop("decapsulated")
    subject.check(subject.scheme, count, answers, subject.label)
    if decapsulated != answers["ss"]:
        name = subject.scheme.name
        raise RunError(
            f"wrong answer from decaps of {subject.label}: {name}, count {count}, field ss"
        )
    return outcome.calls
