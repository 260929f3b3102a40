"""Where a scheme's operations run: in the simulator, or on a board."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from kemsoc.bench.measuring import batches
from kemsoc.firmware.fitting import equipped
from kemsoc.firmware.kinds.jobs import Job, Result
from kemsoc.firmware.scheme import Scheme
from kemsoc.sim import machines
from kemsoc.sim.job import job_firmware, run_job
from kemsoc.soc.design import Design
from kemsoc.support.parallel import Observer


class Target(Protocol):
    """`unit` is "cycles" or "instructions". `jobs` limits how many operations run at a time."""

    label: str
    unit: str
    jobs: int | None

    def operate(self, scheme: Scheme, operation: str, inputs: Mapping[str, bytes]) -> Result:
        """Run one operation for real use, with fresh random bytes.

        If the scheme's standard keeps a key's coins as its seed, they are among the outputs.
        """

    def test(self, scheme: Scheme, job: Job) -> Result:
        """Run a job, which brings its own random bytes or a known-answer seed."""


class Simulator:
    def __init__(self, design: Design, schemes: Sequence[Scheme], observer: Observer) -> None:
        self.label, self.unit = design.label, machines.unit(design)
        self.jobs: int | None = None
        self._design = design
        self._images = {scheme: job_firmware(design, scheme) for scheme in schemes}
        batches.build_simulators([equipped(design, scheme) for scheme in schemes], observer)

    def operate(self, scheme: Scheme, operation: str, inputs: Mapping[str, bytes]) -> Result:
        coins = secrets.token_bytes(scheme.coin_bytes(operation))
        supplied = {f"{operation}_coins": coins} if coins else {}
        result = self.test(scheme, Job([operation], {**inputs, **supplied}))
        return replace(result, outputs=result.outputs | supplied)

    def test(self, scheme: Scheme, job: Job) -> Result:
        return run_job(self._design, scheme, job, self._images[scheme])


def key_pair(target: Target, scheme: Scheme, seed: bytes) -> Result:
    """As `operate` for keygen, with the seed in place of fresh random bytes."""
    coins = {"keygen_coins": seed}
    result = target.test(scheme, Job(["keygen"], coins))
    return replace(result, outputs=result.outputs | coins)
