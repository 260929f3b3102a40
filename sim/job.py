"""Run a scheme's operations in the simulator, through firmware/apps/job.c."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kemsoc.firmware.kinds.description import REJECTED
from kemsoc.firmware.kinds.jobs import Job, Result
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import build, source_tree
from kemsoc.firmware.toolchain.image import Image
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.sim import machines
from kemsoc.sim.analysis.profile import Profile
from kemsoc.sim.mailbox import Mailbox
from kemsoc.sim.runner import Options, Run
from kemsoc.sim.timeline.recording import Recording
from kemsoc.sim.zynq.runner import Conditions
from kemsoc.soc.design import Design

# The slowest KEM, FrodoKEM-1344's outside baseline, takes about a billion cycles an operation.
CYCLE_LIMIT = 6_000_000_000


@dataclass(frozen=True)
class Call:
    """One measured call. On the Zynq, the firmware counts instructions in place of cycles.

    `retries` counts the earlier calls that ran out of random bytes. `recording` is there if
    the run's options asked for a timeline.
    """

    cycles: int
    random_cycles: int
    profile: Profile
    retries: int = 0
    recording: Recording | None = None


@dataclass(frozen=True, kw_only=True)
class Outcome(Result):
    """A job's result, with all that the simulator saw."""

    calls: dict[str, Call]
    run: Run


def job_firmware(
    design: Design, scheme: Scheme, libraries: Sequence[Path] = (), code_gap: int = 0
) -> Image:
    sources = source_tree.app_sources("job", kinds=[scheme.kind])
    ram_bytes = machines.ram_bytes(design)
    return build.build(
        Recipe(design, [scheme], sources, ram_bytes, libraries=libraries, code_gap=code_gap)
    )


def run_job(
    design: Design,
    scheme: Scheme,
    job: Job,
    image: Image | None = None,
    options: Options | None = None,
    conditions: Conditions | None = None,
) -> Outcome:
    """Run the job, and raise if a call returns a status that the job's inputs do not explain."""
    kind, image = scheme.kind, image or job_firmware(design, scheme)
    mailbox = Mailbox(scheme, job, image, f"{scheme.name} on {design.label}")
    options = options or Options()
    limit = CYCLE_LIMIT * kind.slowness * (1 + options.ram_latency)
    options = replace(options, memory={**options.memory, **mailbox.memory()}, cycle_limit=limit)
    run = machines.run_scheme(design, scheme, image, options, conditions)

    # A job that makes all its own keys and ciphertexts gives no cause to reject one.
    may_reject = scheme.explicit_rejection and not set(kind.reported) <= set(mailbox.operations)
    refusals = {item.status: item for item in kind.refusals if item.buffer in job.inputs}
    calls, rejected, refusal, place = {}, False, None, -1
    for name, entry in mailbox.entries(run).items():
        operation, found = kind.operations[name], refusals.get(entry.status)
        if entry.status == REJECTED and may_reject and operation.rejects:
            rejected = True
        elif found and found.buffer in operation.inputs:
            refusal = refusal or found
        elif entry.status != 0:
            raise run.failed_call(f"{scheme.name} {name} on {design.label}", entry.status)
        # Each retry was a measured call too, and only the last counts.
        place += 1 + entry.retries
        profile = run.calls[place]
        recording = run.recordings[place] if run.recordings else None
        calls[name] = Call(entry.cycles, entry.random_cycles, profile, entry.retries, recording)
    return Outcome(
        outputs=mailbox.outputs(run),
        cycles={name: call.cycles for name, call in calls.items()},
        random_cycles={name: call.random_cycles for name, call in calls.items()},
        rejected=rejected,
        refusal=refusal,
        calls=calls,
        run=run,
    )
