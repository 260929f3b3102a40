"""The runs that tell the effect of the instruction from that of the mover.

Each of five KEMs runs on all four couplings, with only the products offloaded and with everything.
Some differences between couplings are smaller than those that the placement of the code causes in
a direct-mapped cache. So every run is linked several times, with its code at other addresses.
"""

import ctypes
import functools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.papers import quoted
from kemsoc.bench.records import cached_runs, plan, provenance, source_digests
from kemsoc.firmware import known_answers, native
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.fitting import equipped
from kemsoc.firmware.kinds.jobs import Job
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim.analysis.profile import ACTIVITIES
from kemsoc.sim.job import Call, job_firmware, run_job
from kemsoc.soc.design import design
from kemsoc.support import cache
from kemsoc.support.errors import RunError

STANDARD = "ml-kem-768"
SCHEME_NAMES = (*quoted.FARAHMAND_CIRCUITS, STANDARD)
# Farahmand et al. offload the products to a multiplier with a lane for every coefficient, and leave
# key generation out.
LEVELS = ("mul", "full")
CONFIG = "wide"
OPERATIONS = ("encaps", "decaps")
# In bytes. A step is about a third of the 4 KiB cache, and 12 bytes more than a whole number of its
# 32-byte lines.
CODE_GAPS = (0, 1356, 2712)

# A wide simulator is slow to build, so the paper's four KEMs share one. Idle units take no cycles.
_PAPER_UNITS = frozenset(unit for name in quoted.FARAHMAND_CIRCUITS for unit in SCHEMES[name].units)


def runs(schemes: Sequence[Scheme]) -> list[plan.Run]:
    def run(scheme: Scheme, level: str, coupling: str) -> plan.Run:
        chosen = design(coupling, level, CONFIG)
        if scheme.name == STANDARD:
            return plan.Run(scheme, equipped(chosen, scheme))
        return plan.Run(scheme, replace(chosen, units=_PAPER_UNITS))

    studied = [scheme for scheme in schemes if scheme.name in SCHEME_NAMES]
    return [run(s, level, c) for s in studied for level in LEVELS for c in plan.RIVALS]


def source_digest(run: plan.Run) -> str:
    return source_digests.of_run(run, Path(__file__))


def perform(run: plan.Run, known: cached_runs.Known) -> list[Record]:
    """One record an operation. Each of its counts is a list, with an entry for each code gap."""
    images = [job_firmware(run.design, run.scheme, code_gap=gap) for gap in CODE_GAPS]
    gateware = cached_runs.gateware_digest(run.design)
    digest = cache.digest("placements", run.label, gateware, *(image.memory for image in images))

    def work() -> list[Record]:
        exchanges = [_exchange(run, image) for image in images]
        return [
            {**run.fields, "operation": operation, "kind": "measured", "code_gaps": list(CODE_GAPS)}
            | _counts([calls[operation] for calls in exchanges], images)
            | provenance.of_simulation()
            for operation in OPERATIONS
        ]

    return known.get(digest) or cached_runs.kept(digest, work)


def _counts(calls: Sequence[Call], images: Sequence[Image]) -> Record:
    splits = [call.profile.by_activity(image) for call, image in zip(calls, images, strict=True)]
    return {
        "cycles": [call.cycles for call in calls],
        **{f"{name}_cycles": [split[name] for split in splits] for name in ACTIVITIES},
    }


def _exchange(run: plan.Run, image: Image) -> dict[str, Call]:
    inputs, expected = _inputs_and_answers(run.scheme)
    outcome = run_job(run.design, run.scheme, Job(OPERATIONS, inputs), image)
    for field, answer in expected.items():
        if outcome.outputs[field] != answer:
            raise RunError(f"wrong answer from {run.label}: field {field}")
    return outcome.calls


@functools.cache
def _inputs_and_answers(scheme: Scheme) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The keys are those of the first known answer. The random bytes are made on this computer,
    because the SoC would take longer to make them than to run most calls."""
    keys, seed = known_answers.verified_answer(scheme), native.kat_seed(0)
    ct, ss = kem.encapsulate(scheme, keys["pk"], seed)
    coins = b""
    with native.library_of(scheme) as library:
        library.randombytes_init(seed)
        for length in scheme.draws["encaps"] or [scheme.coin_bytes("encaps")]:
            drawn = ctypes.create_string_buffer(length)
            library.randombytes(drawn, ctypes.c_size_t(length))
            coins += drawn.raw
    inputs = {"pk": keys["pk"], "sk": keys["sk"], "encaps_coins": coins}
    return inputs, {"ct": ct, "ss": ss, "decapsulated": ss}
