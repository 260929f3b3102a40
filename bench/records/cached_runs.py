"""Measures one run of the plan, and caches it under a digest of its firmware and its Verilog."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from kemsoc.bench.measuring import measure
from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.measuring.subject import Subject
from kemsoc.bench.records import plan, provenance
from kemsoc.firmware.fitting import equipped
from kemsoc.firmware.toolchain import cpus
from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim import simulators
from kemsoc.sim.analysis.profile import Cost, Profile
from kemsoc.sim.zynq import programs
from kemsoc.soc.design import Design
from kemsoc.support import cache

# Records that were made earlier, by their digest.
Known = Mapping[str, list[Record]]

# Raise this number when a change to the analysis alters the records of the same simulation.
_ANALYSIS = "4"
# A function computes products if its code comes from one of these files.
_PRODUCT_SOURCE = re.compile(r"/products/|/multiply_exact\.c$|/ntt_kernels\.c$")
# Products of matrices and of long numbers share their files with other work, so they go by name.
_PRODUCT_FUNCTION = re.compile(r"soft_panel_|soft_long_(multiply|square|reduce)|\w+_strip\b")
_FUNCTIONS_KEPT = 4


def kept(digest: str, work: Callable[[], list[Record]]) -> list[Record]:
    """The records that `work` returns. It runs only if the cache has none under this digest."""
    entry = cache.cached("results", digest, lambda folder: _save(folder / "records.json", work()))
    records: list[Record] = json.loads((entry / "records.json").read_text())
    return [record | {"digest": digest} for record in records]


def _save(path: Path, records: list[Record]) -> None:
    path.write_text(json.dumps(records))


def gateware_digest(design: Design) -> str:
    """A digest of the Verilog. On the Zynq it covers the harness too, which models the memory."""
    if design.is_zynq:
        return provenance.sources_digest(programs.sources(design))
    return provenance.sources_digest(simulators.sources(design), "*.v")


def digest_of(subject: Subject) -> str:
    design = subject.design
    gateware = gateware_digest(equipped(design, subject.scheme))
    name = (
        f"{subject.scheme.name} {design.label} {design.config} {design.lanes} {design.butterflies}"
    )
    return cache.digest(_ANALYSIS, name, str(subject.ram_latency), subject.image.memory, gateware)


def perform(run: plan.Run, known: Known, ram_latency: int = 0) -> list[Record]:
    subject = replace(measure.our_subject(run.design, run.scheme), ram_latency=ram_latency)
    digest = digest_of(subject)
    if digest in known:
        return known[digest]
    return [_condensed(record, run.design) for record in kept(digest, lambda: _measure(subject))]


def keeps_floor(design: Design) -> bool:
    """Whether the stored records of this design have `floor_cycles` and `floor_by`."""
    return design.label == "si/full" and design.config in plan.FLOOR_CONFIGS


def _measure(subject: Subject) -> list[Record]:
    calls = measure.sample(subject, 0)
    stamp = provenance.of_simulation(cpus.target_of(subject.design))
    return [
        record
        | {"functions": _functions(calls[record["operation"]].profile, subject.image)}
        | stamp
        for record in measure.records(subject, [calls])
    ]


def _functions(profile: Profile, image: Image) -> list[tuple[str, int, list[str]]]:
    """Each function's own software cycles, and the files that its code came from."""
    costs: dict[str, list[Cost]] = {}
    for cost in profile.costs:
        name, _ = image.function_at(cost.address) or ("(no function)", 0)
        costs.setdefault(name, []).append(cost)
    return [
        (
            name,
            Profile(own, 0, 0).by_activity(image)["software"],
            sorted({line[0] for cost in own if (line := image.line_at(cost.address))}),
        )
        for name, own in costs.items()
    ]


def _condensed(record: Record, design: Design) -> Record:
    """The record as it is stored. It keeps a profile only at the levels that the papers profile.

    That profile has the cycles of all products, and the other functions that take the most cycles.
    """
    functions = record.pop("functions")
    if not keeps_floor(design):
        record = {name: value for name, value in record.items() if not name.startswith("floor_")}
    if record["kind"] != "measured" or record["offload"] not in ("none", "mul"):
        return record
    others = {
        name: cycles
        for name, cycles, sources in functions
        if not (_PRODUCT_FUNCTION.match(name) or any(map(_PRODUCT_SOURCE.search, sources)))
    }
    costliest = sorted(others.items(), key=lambda item: -item[1])
    # Sharif's profile of encryption lists every function, so ours does too.
    if record["operation"] != "encrypt":
        costliest = costliest[:_FUNCTIONS_KEPT]
    return record | {
        "product_cycles": record["cycles"] - sum(others.values()),
        "functions": dict(costliest),
    }
