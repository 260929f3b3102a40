"""A key pair and one message there and back, from a record of the known-answer sequence."""

from collections.abc import Iterator

from kemsoc.bench.measuring.subject import Subject, Trial
from kemsoc.bench.workloads.trials import flipped, of_job, with_other_seeds
from kemsoc.firmware import known_answers, native
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.schemes.sves import family as sves
from kemsoc.sim.encryption_job import run_job
from kemsoc.sim.job import Call, Job


def record_job(scheme: Scheme, count: int) -> Job:
    message_bytes = sves.kat_message_bytes(scheme, count)
    return Job(scheme.operations, seed=native.kat_seed(count), message_bytes=message_bytes)


def check(scheme: Scheme, count: int, outputs: dict[str, bytes], maker: str) -> None:
    answers = dict(outputs)
    decrypted = answers.pop("decrypted")
    known_answers.check(scheme, count, answers, maker)
    known_answers.check(scheme, count, {"msg": decrypted}, f"decrypt of {maker}")


def sample(subject: Subject, count: int) -> dict[str, Call]:
    scheme = subject.scheme
    outcome = run_job(subject.design, scheme, record_job(scheme, count), subject.image)
    check(scheme, count, outcome.outputs, subject.label)
    return outcome.calls


def trials(subject: Subject, operation: str, secrets: int) -> list[Trial]:
    if operation == "decrypt":
        return [
            of_job(run_job, subject, varied, Job([operation], inputs))
            for varied, inputs in _to_decrypt(subject.scheme, secrets)
        ]
    inputs = {} if operation == "keygen" else {"pk": native.record(subject.scheme, 0)["pk"]}
    job = Job([operation], inputs, message_bytes=sves.DEFAULT_MESSAGE_BYTES)
    return with_other_seeds(run_job, subject, job, secrets)


def _to_decrypt(scheme: Scheme, secrets: int) -> Iterator[tuple[str, dict[str, bytes]]]:
    """The records' messages differ in length, which decryption must hide too."""
    first = native.record(scheme, 0)
    sk, ct = first["sk"], first["ct"]
    yield "", {"sk": sk, "ct": ct}
    for count in range(1, 1 + secrets):
        other = native.record(scheme, count)
        yield "another key and message", {"sk": other["sk"], "ct": other["ct"]}
        yield "another secret key", {"sk": other["sk"], "ct": ct}
        yield "another key's ciphertext", {"sk": sk, "ct": other["ct"]}
    yield "a bad first byte", {"sk": sk, "ct": flipped(ct, 0, 1)}
    # Its low bits are spare, and a fault in those is public.
    yield "a bad last byte", {"sk": sk, "ct": flipped(ct, -1, 0x80)}
