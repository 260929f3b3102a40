"""Measuring a scheme's operations on one design. A wrong answer raises an error."""

import statistics
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from kemsoc.bench.measuring.subject import Subject
from kemsoc.boards.programs import memory
from kemsoc.firmware import family, known_answers
from kemsoc.firmware.fitting import unit_sizes
from kemsoc.firmware.kinds.jobs import Repeated, Result
from kemsoc.firmware.scheme import Scheme
from kemsoc.sim.job import Call, job_firmware, run_job
from kemsoc.sim.runner import Options
from kemsoc.sim.zynq import timing
from kemsoc.sim.zynq.runner import ZynqProfile
from kemsoc.soc.design import Design
from kemsoc.support.errors import RunError

# One row of --json and --csv output; docs/commands.md lists the fields.
Record = dict[str, Any]

NO_DRIVER = "none"
# Among the calls of count 0, the one that takes several attempts.
_REPEATED = "repeated"


def our_subject(design: Design, scheme: Scheme) -> Subject:
    if family.is_users(scheme) and scheme.kind.has_records:
        known_answers.digests(scheme)  # fail before the slow builds
    image = job_firmware(design, scheme)
    memory.check_simulated(design, scheme, image)
    return Subject(design, scheme, image)


def sample(subject: Subject, count: int) -> dict[str, Call]:
    """Run every operation on one record of the known-answer sequence, and check the answers."""
    scheme = subject.scheme
    job = scheme.kind.workload.known_job(scheme, count)
    options = Options(ram_latency=subject.ram_latency)
    recorded = replace(options, timeline=subject.timeline) if count == 0 else options
    outcome = run_job(subject.design, scheme, job, subject.image, recorded)
    if outcome.refusal:
        raise RunError(f"{subject.label} refused count {count}: {outcome.refusal.reason}")
    answers = known_answers.without_recovered(scheme, count, outcome.outputs, subject.label)
    subject.check(scheme, count, answers, subject.label)
    calls = {operation: outcome.calls[operation] for operation in scheme.operations}
    if count == 0 and (repeated := repeated_job(scheme)):
        outcome = run_job(subject.design, scheme, repeated.job, subject.image, options)
        check_repeated(repeated, outcome, subject.label)
        calls[_REPEATED] = outcome.calls[repeated.operation]
    return calls


def repeated_job(scheme: Scheme) -> Repeated | None:
    make = scheme.kind.workload.repeated
    return make(scheme) if make else None


def check_repeated(repeated: Repeated, result: Result, maker: str) -> None:
    if result.refusal or result.outputs != repeated.outputs:
        raise RunError(
            f"wrong answer from {maker}: {repeated.operation} with {repeated.attempts} attempts"
        )


def records(
    subject: Subject, samples: Sequence[dict[str, Call]], times: timing.Model = timing.ASSUMED
) -> list[Record]:
    """One record per operation. Its minimum, median and maximum are over all the samples.

    Its other fields describe the first sample, which is the known answer of count 0.
    """
    design, rows = subject.design, []
    repeated = repeated_job(subject.scheme) if _REPEATED in samples[0] else None
    for operation in subject.scheme.operations:
        call = samples[0][operation]
        cycles = [_cycles(subject, calls[operation], times) for calls in samples]
        if design.is_zynq:
            counts = _counts(subject, call)
            split = timing.cycles_by_activity(counts, times.nominal)
            random_cycles = round(call.random_cycles * times.nominal.cycles_per_instruction)
            driver = design.driver if design.has_engine else NO_DRIVER
            modelled = {"driver": driver, **timing.record_fields(counts, times)}
        else:
            split = call.profile.by_activity(subject.image)
            random_cycles, modelled = call.random_cycles, {}
        floor = _floor(call, split["transfer"]) if call.profile.work else {}
        attempts = {}
        if repeated and operation == repeated.operation:
            attempts = repeated.figures(cycles[0], _cycles(subject, samples[0][_REPEATED], times))
        rows.append(
            {
                "scheme": subject.scheme.name,
                "operation": operation,
                "coupling": design.coupling,
                "offload": design.offload,
                "config": design.config,
                **unit_sizes(design, [subject.scheme]),
                "ram_latency": None if design.is_zynq else subject.ram_latency,
                "cycles": cycles[0],
                "kind": "modelled" if modelled else "measured",
                "implementation": subject.implementation,
                "baseline": design.baseline,
                **{f"{activity}_cycles": share for activity, share in split.items()},
                "random_cycles": random_cycles,
                "unit_cycles": None if design.is_zynq else unit_cycles(call),
                "stack_bytes": call.profile.stack_bytes,
                "code_bytes": call.profile.code_bytes(subject.image),
                "runs": len(samples),
                "min_cycles": min(cycles),
                "median_cycles": statistics.median_low(cycles),
                "max_cycles": max(cycles),
                **attempts,
                **modelled,
                **floor,
            }
        )
    return rows


def unit_cycles(call: Call) -> dict[str, int]:
    """Schemes share simulators, so the units that did no work are left out."""
    return {unit: cycles for unit, cycles in call.profile.work.items() if cycles}


def _cycles(subject: Subject, call: Call, times: timing.Model) -> int:
    if not subject.design.is_zynq:
        return call.cycles
    return sum(timing.cycles_by_activity(_counts(subject, call), times.nominal).values())


def _floor(call: Call, transfer_cycles: int) -> Record:
    """The lower bound on the cycles: those of the transfers or of the busiest unit."""
    name, cycles = max(
        {"transfer": transfer_cycles, **call.profile.work}.items(), key=lambda item: item[1]
    )
    return {"floor_cycles": cycles, "floor_by": name}


def _counts(subject: Subject, call: Call) -> timing.Counts:
    assert isinstance(call.profile, ZynqProfile)
    return call.profile.counts(subject.image)
