"""Measurements in the layout of pqm4's benchmarks.csv, for the scripts that read that."""

import csv
import io
import re
import statistics
from collections.abc import Sequence

from kemsoc.bench.measuring import measure
from kemsoc.bench.measuring.batches import Sampled
from kemsoc.bench.measuring.subject import OURS, Subject
from kemsoc.firmware.fitting import unit_sizes
from kemsoc.firmware.kinds.kem.kind import KEM
from kemsoc.firmware.kinds.signature.kind import SIGNATURE
from kemsoc.firmware.toolchain import build
from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim.analysis.profile import Profile
from kemsoc.sim.zynq import timing
from kemsoc.soc.design import CONFIGURATIONS

Row = Sequence[str | int]

_COLUMNS = 11
# The kinds that pqm4 has, each with its title and those of its operations.
GROUPS = {
    KEM: ("Key Encapsulation Schemes", "Key Generation", "Encapsulation", "Decapsulation"),
    SIGNATURE: ("Signature Schemes", "Key Generation", "Sign", "Verify"),
}
# The columns that each section has for every operation. The section Size has `_SIZES` instead.
_SECTIONS = {
    "Speed": ("[cycles] (mean)", "[cycles] (min)", "[cycles] (max)"),
    "Memory": ("[bytes]",),
    "Hashing": ("[%]",),
    "Size": (),
}
_SIZES = (".text [bytes]", ".data [bytes]", ".bss [bytes]", "Total [bytes]")
_HASH_SOURCE = re.compile(r"ops/hashing/(keccak|\w*sponge|sha\d|aes\w*)\.c$")


def table(sampled: Sequence[Sampled], times: timing.Model) -> str:
    """The CSV text for these schemes. A table without any still has its headings."""
    figures = [(item.subject.scheme.kind, _rows(item, times)) for item in sampled]
    lines: list[Row] = []
    for section, units in _SECTIONS.items():
        lines.append([f"{section} Evaluation"])
        for kind, (group, *operations) in GROUPS.items():
            body = [rows[section] for own, rows in figures if own is kind and section in rows]
            headings = [f"{operation} {unit}" for operation in operations for unit in units]
            lines += [[group], ["Scheme", "Implementation", *(headings or _SIZES)], *body]
    text = io.StringIO()
    padded = ([*line, *[""] * (_COLUMNS - len(line))] for line in lines)
    csv.writer(text, lineterminator="\n").writerows(padded)
    return text.getvalue()


def _rows(sampled: Sampled, times: timing.Model) -> dict[str, Row]:
    subject, samples = sampled
    scheme, design, build_name = subject.scheme, subject.design, _implementation(subject)
    speed: list[int] = []
    stacks = []
    for records in zip(*(measure.records(subject, [c], times) for c in samples), strict=True):
        cycles = [record["cycles"] for record in records]
        speed += [round(statistics.mean(cycles)), min(cycles), max(cycles)]
        stacks.append(max(record["stack_bytes"] for record in records))
    rows: dict[str, Row] = {
        "Speed": [f"{scheme.name} ({len(samples)} executions)", build_name, *speed],
        "Memory": [scheme.name, build_name, *stacks],
    }
    if subject.implementation != OURS:
        return rows
    sizes = build.section_bytes(design, scheme).values()
    rows["Size"] = [scheme.name, build_name, *sizes, sum(sizes)]
    # The engine hashes beside the CPU, so its hashing is no share of the CPU's time.
    if not design.is_zynq and design.offload in ("none", "mul"):
        shares = (
            statistics.mean(_hashing_share(c[name].profile, subject.image) for c in samples)
            for name in scheme.operations
        )
        rows["Hashing"] = [scheme.name, build_name, *(f"{100 * share:.1f}" for share in shares)]
    return rows


def _implementation(subject: Subject) -> str:
    design = subject.design
    slowed = [f"{subject.ram_latency}latency"] * bool(subject.ram_latency and not design.is_zynq)
    if subject.implementation != OURS:
        return "-".join([subject.implementation.replace(" ", ""), *slowed])
    parts = design.label.split("/") + [design.config] * design.has_engine
    for name, count in unit_sizes(design, [subject.scheme]).items():
        if count not in (0, getattr(CONFIGURATIONS[design.config], name)):
            parts.append(f"{count}{name}")
    return "-".join(parts + slowed + ["modelled"] * design.is_zynq)


def _hashing_share(profile: Profile, image: Image) -> float:
    """A hash function counts in full, including any code that it inlines from other files."""
    hashers = {
        image.function_at(cost.address)
        for cost in profile.costs
        if (line := image.line_at(cost.address)) and _HASH_SOURCE.search(line[0])
    }
    hashing = sum(c.cycles for c in profile.costs if image.function_at(c.address) in hashers)
    return hashing / profile.cycles
