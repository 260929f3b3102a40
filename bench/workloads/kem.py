"""Key exchanges from the known-answer sequence."""

import random
from collections.abc import Iterator

from kemsoc.bench.measuring.subject import Subject, Trial
from kemsoc.bench.workloads.trials import flipped, of_job, with_other_seeds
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


def trials(subject: Subject, operation: str, secrets: int) -> list[Trial]:
    if operation == "decaps":
        return [
            of_job(run_job, subject, varied, Job([operation], inputs))
            for varied, inputs in _to_decapsulate(subject, secrets)
        ]
    inputs = {} if operation == "keygen" else {"pk": _record(subject, 0)["pk"]}
    return with_other_seeds(run_job, subject, Job([operation], inputs), secrets)


def _record(subject: Subject, count: int) -> dict[str, bytes]:
    return native.answer(subject.scheme, native.kat_seed(count))


def _to_decapsulate(subject: Subject, secrets: int) -> Iterator[tuple[str, dict[str, bytes]]]:
    scheme, first = subject.scheme, _record(subject, 0)
    sk, ct = first["sk"], first["ct"]
    yield "", {"sk": sk, "ct": ct}
    for count in range(1, 1 + secrets):
        other_ct, _ = native.encapsulate(scheme, first["pk"], native.kat_seed(count))
        other_sk = bytearray(_record(subject, count)["sk"])
        other_sk[scheme.public_in_sk] = sk[scheme.public_in_sk]
        yield "another message", {"sk": sk, "ct": other_ct}
        yield "another secret key", {"sk": bytes(other_sk), "ct": ct}
        yield "a random ciphertext", {"sk": sk, "ct": random.Random(count).randbytes(len(ct))}
    yield "a bad first byte", {"sk": sk, "ct": flipped(ct, 0, 1)}
    yield "a bad last byte", {"sk": sk, "ct": flipped(ct, -1, 0x80)}
