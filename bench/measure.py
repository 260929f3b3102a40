"""Measuring a scheme's operations on one design. A wrong answer gives no cycles."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kemsoc.firmware import known_answers, native
from kemsoc.firmware.catalogue import OPERATIONS
from kemsoc.firmware.image import Image
from kemsoc.firmware.scheme import Scheme
from kemsoc.sim.job import Call, Job, job_firmware, run_job
from kemsoc.soc.design import Design
from kemsoc.support.errors import RunError

# One row of --json and --csv output; docs/commands.md lists the fields.
Record = dict[str, Any]

OURS = "kemsoc"


@dataclass(frozen=True)
class Subject:
    """What is measured. `implementation` says whose code `image` holds."""

    design: Design
    scheme: Scheme
    image: Image
    implementation: str = OURS
    check: Callable[[Scheme, int, Mapping[str, bytes], str], None] = known_answers.check

    @property
    def label(self) -> str:
        maker = self.design.label if self.implementation == OURS else self.implementation
        return f"{self.scheme.name} on {maker}"


def our_subject(design: Design, scheme: Scheme) -> Subject:
    return Subject(design, scheme, job_firmware(design, scheme))


def sample(subject: Subject, count: int) -> dict[str, Call]:
    """Run all three operations on one record of the known-answer sequence, and check them."""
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


def records(subject: Subject, samples: Sequence[dict[str, Call]]) -> list[Record]:
    """One record per operation. All but the spread describe the first sample, count 0."""
    design, rows = subject.design, []
    for operation in OPERATIONS:
        call = samples[0][operation]
        cycles = [calls[operation].cycles for calls in samples]
        split = call.profile.by_activity(subject.image)
        rows.append(
            {
                "scheme": subject.scheme.name,
                "operation": operation,
                "coupling": design.coupling,
                "offload": design.offload,
                "config": design.config,
                "lanes": design.lanes if design.has_engine else 0,
                "cycles": call.cycles,
                "kind": "measured",
                "implementation": subject.implementation,
                "baseline": design.baseline,
                **{f"{activity}_cycles": share for activity, share in split.items()},
                "random_cycles": call.random_cycles,
                "stack_bytes": call.profile.stack_bytes,
                "code_bytes": call.profile.code_bytes(subject.image),
                "runs": len(samples),
                "min_cycles": min(cycles),
                "median_cycles": statistics.median_low(cycles),
                "max_cycles": max(cycles),
            }
        )
    return rows
