"""Exponentiations in the simulator, through the mailbox of firmware/apps/modexp_job.c."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from kemsoc.firmware.powers import Power, Refusal
from kemsoc.firmware.scheme import Kind, Scheme
from kemsoc.firmware.toolchain import build
from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim import machines
from kemsoc.sim.job import Call
from kemsoc.sim.mailbox import GUARD, Buffers
from kemsoc.sim.runner import Options, Run
from kemsoc.soc.design import Design

METHODS = Kind.EXPONENTIATION.operations
PREPARATION = "prepare"

# Over twice what software needs for one method at 4,096 bits.
_CYCLES_PER_METHOD = 4_000_000_000
_REQUEST = struct.Struct("<4I")
_RESULT = struct.Struct("<iI")


@dataclass(frozen=True)
class Outcome:
    """`powers` and `calls` have an entry for each method. `calls` also has one for PREPARATION."""

    run: Run
    powers: dict[str, bytes] = field(default_factory=dict)
    calls: dict[str, Call] = field(default_factory=dict)
    refusal: Refusal | None = None


def firmware(design: Design, scheme: Scheme) -> Image:
    sources = [build.SOURCES / "apps" / name for name in ("modexp_job.c", "powers.c")]
    return build.build(build.Recipe(design, [scheme], sources, machines.ram_bytes(design)))


def run_power(
    design: Design,
    scheme: Scheme,
    power: Power,
    methods: Sequence[str] = METHODS,
    image: Image | None = None,
    offset: int = 0,
    options: Options | None = None,
) -> Outcome:
    """`offset` misaligns every buffer."""
    image = image or firmware(design, scheme)
    methods = [name for name in METHODS if name in methods]
    room, length = image.symbols["job_base"].size, len(power.modulus)
    buffers = Buffers(image, offset, f"{scheme.name} on {design.label}")
    mask = sum(1 << METHODS.index(name) for name in methods)
    memory = buffers.memory(vars(power), {"powers": length})
    memory["job"] = _REQUEST.pack(mask, length, len(power.exponent), offset)
    limit = _CYCLES_PER_METHOD * max(len(methods), 1)
    options = replace(options or Options(), memory=memory, cycle_limit=limit)
    run = machines.run_scheme(design, scheme, image, options)

    records = _RESULT.iter_unpack(run.read("job_preparation") + run.read("job_results"))
    results = dict(zip((PREPARATION, *METHODS), records, strict=True))
    powers = {
        name: run.read("job_powers")[METHODS.index(name) * room + offset :][:length]
        for name in methods
        if results[name][0] == 0
    }
    rows = b"".join(powers.get(name, b"").ljust(room, GUARD) for name in METHODS)
    buffers.check(run, vars(power) | {"powers": rows.rstrip(GUARD)})

    calls = {}
    for name, profile in zip((PREPARATION, *methods), run.calls, strict=True):
        status, cycles = results[name]
        if status in (refusal.value for refusal in Refusal):
            return Outcome(run, refusal=Refusal(status))
        if status != 0:
            raise run.failed_call(f"{scheme.name} {name} on {design.label}", status)
        calls[name] = Call(cycles, 0, profile)
    return Outcome(run, powers, calls)
