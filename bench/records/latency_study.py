"""The runs that show whether the ranking of the couplings survives a slower RAM.

A cache miss costs more with a latency, so each run has the placements of the coupling study.
"""

from collections.abc import Sequence
from pathlib import Path

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.records import cached_runs, plan, provenance, source_digests
from kemsoc.bench.records.coupling_study import CODE_GAPS
from kemsoc.firmware import known_answers
from kemsoc.firmware.fitting import equipped
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim import slow_ram
from kemsoc.sim.job import job_firmware, run_job
from kemsoc.sim.runner import Options
from kemsoc.soc.design import design
from kemsoc.support import cache

LATENCIES = (0, 10, 30)
# Each scheme with its offload level.
CASES = (
    ("ml-kem-768", "full"),
    ("ml-dsa-65", "full"),
    ("ntruhps2048677", "full"),
    ("ml-kem-768", "mul"),
)


def runs(schemes: Sequence[Scheme]) -> list[plan.Run]:
    named = {scheme.name: scheme for scheme in schemes}
    return [
        plan.Run(named[name], design(coupling, level))
        for name, level in CASES
        if name in named
        for coupling in plan.RIVALS
    ]


def source_digest(run: plan.Run) -> str:
    return source_digests.of_run(run, Path(__file__), Path(slow_ram.__file__))


def perform(run: plan.Run, known: cached_runs.Known) -> list[Record]:
    """One record an operation and latency. Its `cycles` has an entry for each code gap."""
    images = [job_firmware(run.design, run.scheme, code_gap=gap) for gap in CODE_GAPS]
    gateware = cached_runs.gateware_digest(equipped(run.design, run.scheme))
    memories = (image.memory for image in images)
    digest = cache.digest(f"latencies {LATENCIES}", run.label, gateware, *memories)

    def records_at(latency: int) -> list[Record]:
        placed = [_cycles(run, image, latency) for image in images]
        return [
            {**run.fields, "operation": operation, "ram_latency": latency, "kind": "measured"}
            | {"code_gaps": list(CODE_GAPS), "cycles": [each[operation] for each in placed]}
            | provenance.of_simulation()
            for operation in run.scheme.operations
        ]

    def work() -> list[Record]:
        return [record for latency in LATENCIES for record in records_at(latency)]

    return known.get(digest) or cached_runs.kept(digest, work)


def _cycles(run: plan.Run, image: Image, latency: int) -> dict[str, int]:
    """Those of the first known answer, which is checked."""
    scheme, maker = run.scheme, f"{run.label} with a RAM latency of {latency}"
    job = scheme.kind.workload.known_job(scheme, 0)
    outcome = run_job(run.design, scheme, job, image, Options(ram_latency=latency))
    answers = known_answers.without_recovered(scheme, 0, outcome.outputs, maker)
    known_answers.check(scheme, 0, answers, maker)
    return outcome.cycles
