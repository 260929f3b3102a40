"""A key pair and one message there and back, from a record of the known-answer sequence."""

from kemsoc.bench.subject import Subject
from kemsoc.firmware import known_answers, native
from kemsoc.firmware.families import sves
from kemsoc.firmware.scheme import Scheme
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
