"""Where the operations of KEMs and encryption schemes run: the simulator, or a board."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from kemsoc.bench.measuring import batches
from kemsoc.bench.workloads import WORKLOADS
from kemsoc.firmware.catalogue import equipped
from kemsoc.firmware.scheme import Kind, Scheme
from kemsoc.sim import encryption_job, machines
from kemsoc.sim.job import Job, run_job
from kemsoc.soc.design import Design
from kemsoc.support.parallel import Observer


@dataclass(frozen=True)
class Result:
    """As `Outcome` in sim/job.py, with the counts by operation.

    `key_seed` is the coins of a key pair from `Target.operate`, if its standard keeps them.
    """

    outputs: dict[str, bytes] = field(default_factory=dict)
    cycles: dict[str, int] = field(default_factory=dict)
    random_cycles: dict[str, int] = field(default_factory=dict)
    rejected: bool = False
    invalid_key: str | None = None
    key_seed: bytes | None = None


class Target(Protocol):
    """`unit` is what its cycles count, and `jobs` how many operations it can run at a time."""

    label: str
    unit: str
    jobs: int | None

    def operate(self, scheme: Scheme, operation: str, inputs: Mapping[str, bytes]) -> Result:
        """One operation for real use, with fresh random bytes."""

    def test(self, scheme: Scheme, job: Job) -> Result:
        """All three operations from a known-answer seed, or one on given coins."""


class Simulator:
    def __init__(self, design: Design, schemes: Sequence[Scheme], observer: Observer) -> None:
        self.label, self.unit = design.label, machines.unit(design)
        self.jobs: int | None = None
        self._design = design
        self._images = {s: WORKLOADS[s.kind].firmware(design, s) for s in schemes}
        batches.build_simulators([equipped(design, scheme) for scheme in schemes], observer)

    def operate(self, scheme: Scheme, operation: str, inputs: Mapping[str, bytes]) -> Result:
        coins = secrets.token_bytes(scheme.coin_bytes(operation))
        supplied = {f"{operation}_coins": coins} if coins else {}
        result = self.test(scheme, Job([operation], {**inputs, **supplied}))
        has_seed = scheme.derandomised and operation == "keygen"
        return replace(result, key_seed=coins) if has_seed else result

    def test(self, scheme: Scheme, job: Job) -> Result:
        run = encryption_job.run_job if scheme.kind is Kind.ENCRYPTION else run_job
        outcome = run(self._design, scheme, job, self._images[scheme])
        return Result(
            outcome.outputs,
            {name: call.cycles for name, call in outcome.calls.items()},
            {name: call.random_cycles for name, call in outcome.calls.items()},
            outcome.rejected,
            outcome.invalid_key,
        )
