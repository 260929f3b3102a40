"""The toy's inputs, and its answers by Python's integers."""

import random
from itertools import cycle

from kemsoc.firmware.kinds.jobs import Job, Trial, Workload


def known_job(scheme, count):
    draw = random.Random(count).randbytes
    return Job(["mask"], {name: draw(size) for name, size in scheme.sizes.items()})


def answers(_scheme, job):
    pairs = zip(job.inputs["block"], cycle(job.inputs["key"]))
    return {"masked": bytes(byte ^ key for byte, key in pairs)}


def trials(scheme, _operation, secrets):
    return [Trial("another key and block", known_job(scheme, n)) for n in range(1 + secrets)]


WORKLOAD = Workload(known_job, answers, trials)
