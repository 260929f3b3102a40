"""What is run to measure each kind of scheme."""

from collections.abc import Callable
from typing import NamedTuple

from kemsoc.bench.measuring.subject import Subject, Trial
from kemsoc.bench.workloads import encryption, kem, modexp
from kemsoc.firmware.scheme import Kind, Scheme
from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim import encryption_job, modexp_job
from kemsoc.sim.job import Call, job_firmware
from kemsoc.soc.design import Design


class Workload(NamedTuple):
    """`sample` runs every operation on the input of a count, and raises at a wrong answer.

    `trials` gives calls of one operation that an observer must not be able to tell apart, with so
    many further values of each secret.
    """

    firmware: Callable[[Design, Scheme], Image]
    sample: Callable[[Subject, int], dict[str, Call]]
    trials: Callable[[Subject, str, int], list[Trial]]


WORKLOADS = {
    Kind.KEM: Workload(job_firmware, kem.sample, kem.trials),
    Kind.ENCRYPTION: Workload(encryption_job.job_firmware, encryption.sample, encryption.trials),
    Kind.EXPONENTIATION: Workload(modexp_job.firmware, modexp.sample, modexp.trials),
}
