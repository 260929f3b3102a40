"""What the host asks of a scheme's firmware, in the simulator or on a board, and what it gets."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from kemsoc.firmware.scheme import Scheme


@dataclass(frozen=True)
class Job:
    """Operations that run in their kind's order, on `inputs` and on the outputs of earlier ones.

    operations  by default, all that `bench` reports
    inputs      contents by buffer. An operation's random bytes go in the buffer NAME_coins
    seed        if given, the known-answer generator makes the random bytes instead
    offset      misaligns every buffer, in the simulator
    """

    operations: Sequence[str] = ()
    inputs: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    seed: bytes | None = None
    offset: int = 0


class Refusal(NamedTuple):
    """A function returns `status` for bad contents of `buffer`, and a board then sends `reply`."""

    status: int
    reply: int
    buffer: str
    reason: str


@dataclass(frozen=True)
class Result:
    """A job's outputs by buffer, and its counts by operation.

    `rejected` says that a scheme with explicit rejection turned down a ciphertext. After a
    `refusal`, the outputs mean nothing.
    """

    outputs: dict[str, bytes] = field(default_factory=dict)
    cycles: dict[str, int] = field(default_factory=dict)
    random_cycles: dict[str, int] = field(default_factory=dict)
    rejected: bool = False
    refusal: Refusal | None = None


class Trial(NamedTuple):
    """One call for `leak`. `varied` says how it differs from the first, as in "another message".

    `excuse` says why an observer may tell the two apart, if the scheme allows that.
    """

    varied: str
    job: Job
    excuse: str | None = None


class Repeated(NamedTuple):
    """A job whose one operation takes several attempts, and the outputs that it must give.

    `expected_attempts` is the mean over all inputs.
    """

    job: Job
    outputs: dict[str, bytes]
    attempts: int
    expected_attempts: float

    @property
    def operation(self) -> str:
        return self.job.operations[0]

    def figures(self, first_cycles: int, repeated_cycles: int) -> dict[str, int | float]:
        """A record's further fields, from the cycles of a first attempt and of this job."""
        each = (repeated_cycles - first_cycles) / (self.attempts - 1)
        return {
            "attempt_cycles": round(each),
            "expected_attempts": self.expected_attempts,
            "mean_cycles": round(first_cycles + (self.expected_attempts - 1) * each),
        }


class Workload(NamedTuple):
    """The jobs that measure and check a kind. Its workload.py sets WORKLOAD to one of these.

    known_job  the job that `bench` runs for a count, from 0
    answers    the outputs of such a job, computed on this computer, without the recovered ones
    trials     calls of an operation that an observer must not be able to tell from the first, with
               the given number of further values for each secret. `leak` adds other random bytes
    boot_job   the self-test's job for a build with or without an engine, and a remark on its
               cycles. The default is the job of count 0
    repeated   for a kind with an operation that tries until an attempt passes. The job of count 0
               must then pass at its first attempt, and the later counts be left to chance
    """

    known_job: Callable[["Scheme", int], Job]
    answers: Callable[["Scheme", Job], dict[str, bytes]]
    trials: Callable[["Scheme", str, int], Iterable[Trial]]
    boot_job: Callable[["Scheme", bool], tuple[Job, str]] | None = None
    repeated: Callable[["Scheme"], Repeated] | None = None


def with_bad_ends(job: Job, buffer: str) -> Iterable[Trial]:
    """Trials with one bit of an input flipped.

    In the last byte that is the top bit: the low ones may be spare, and a fault there is public.
    """
    for varied, place, bit in (("a bad first byte", 0, 1), ("a bad last byte", -1, 0x80)):
        changed = bytearray(job.inputs[buffer])
        changed[place] ^= bit
        yield Trial(varied, Job(job.operations, {**job.inputs, buffer: bytes(changed)}))
