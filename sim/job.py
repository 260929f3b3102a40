"""KEM operations in the simulator, through the mailbox of firmware/apps/job.c."""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from kemsoc.firmware import build
from kemsoc.firmware.catalogue import OPERATIONS, SEED_BYTES
from kemsoc.firmware.image import Image
from kemsoc.firmware.scheme import Scheme
from kemsoc.sim.model import RAM_BYTES
from kemsoc.sim.profile import Profile
from kemsoc.sim.runner import Options, Run, simulate
from kemsoc.soc.design import Design
from kemsoc.support.errors import RunError

# Far more than the slowest outside baseline needs for all three operations.
_CYCLE_LIMIT = 2_000_000_000
_GUARD = b"\xa5"
_REQUEST = struct.Struct(f"<3I{SEED_BYTES}s")
_RESULT = struct.Struct("<i2I")
_OUTPUTS = {"keygen": ("pk", "sk"), "encaps": ("ct", "ss"), "decaps": ("decapsulated",)}


@dataclass(frozen=True)
class Job:
    """Operations that run in order, each on what the earlier ones and `inputs` provide.

    Inputs are pk, sk, ct, keygen_coins and encaps_coins. With a `seed`, the firmware makes the
    coins with the known-answer generator. `offset` misaligns every buffer.
    """

    operations: Sequence[str] = OPERATIONS
    inputs: Mapping[str, bytes] = field(default_factory=dict)
    seed: bytes | None = None
    offset: int = 0


@dataclass(frozen=True)
class Call:
    cycles: int
    random_cycles: int
    profile: Profile


@dataclass(frozen=True)
class Outcome:
    """`outputs` has pk, sk, ct, ss and decapsulated, as far as the operations made them."""

    outputs: dict[str, bytes]
    calls: dict[str, Call]
    run: Run


def job_firmware(design: Design, scheme: Scheme, libraries: Sequence[Path] = ()) -> Image:
    recipe = build.Recipe(
        design, [scheme], build.app_sources("job"), RAM_BYTES, libraries=libraries
    )
    return build.build(recipe)


def run_job(
    design: Design,
    scheme: Scheme,
    job: Job,
    image: Image | None = None,
    options: Options | None = None,
) -> Outcome:
    image = image or job_firmware(design, scheme)
    operations = [name for name in OPERATIONS if name in job.operations]
    sizes = {
        name: scheme.sizes["ss" if name == "decapsulated" else name]
        for operation in operations
        for name in _OUTPUTS[operation]
    }

    def guarded(name: str, data: bytes) -> bytes:
        return (_GUARD * job.offset + data).ljust(image.symbols[f"job_{name}"].size, _GUARD)

    mask = sum(1 << OPERATIONS.index(name) for name in operations)
    buffers = dict.fromkeys(sizes, b"") | dict(job.inputs)
    memory = {f"job_{name}": guarded(name, data) for name, data in buffers.items()}
    memory["job"] = _REQUEST.pack(mask, job.seed is not None, job.offset, job.seed or b"")
    options = replace(options or Options(), memory=memory, cycle_limit=_CYCLE_LIMIT)
    run = simulate(design, image, options).checked()

    outputs = {name: run.read(f"job_{name}")[job.offset :][:size] for name, size in sizes.items()}
    for name, data in (dict(job.inputs) | outputs).items():
        if run.read(f"job_{name}") != guarded(name, data):
            raise RunError(f"{scheme.name} on {design.label} wrote where it must not, at {name}")

    results = dict(zip(OPERATIONS, _RESULT.iter_unpack(run.read("job_results")), strict=True))
    calls = {}
    for name, profile in zip(operations, run.calls, strict=True):
        status, cycles, random_cycles = results[name]
        if status != 0:
            raise RunError(f"{scheme.name} {name} on {design.label} returned {status}")
        calls[name] = Call(cycles, random_cycles, profile)
    return Outcome(outputs, calls, run)
