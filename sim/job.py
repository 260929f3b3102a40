"""KEM operations in the simulator, through the mailbox of firmware/apps/job.c."""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from kemsoc.firmware import build
from kemsoc.firmware.catalogue import OPERATIONS, SEED_BYTES, equipped
from kemsoc.firmware.image import Image
from kemsoc.firmware.scheme import Scheme
from kemsoc.sim import machines
from kemsoc.sim.mailbox import Buffers
from kemsoc.sim.profile import Profile
from kemsoc.sim.runner import Options, Run
from kemsoc.sim.zynq.runner import Conditions
from kemsoc.soc.design import Design
from kemsoc.support.errors import RunError

# Far more than the slowest outside baseline needs for all three operations.
CYCLE_LIMIT = 2_000_000_000
# FrodoKEM-1344's takes about a billion cycles for each. A call's count holds up to 2^32.
_FAMILY_CYCLE_LIMITS = {"frodo": 6_000_000_000}
_REQUEST = struct.Struct(f"<3I2H{SEED_BYTES}s")
RESULT = struct.Struct("<i3I")
REJECTED = -1
# The statuses of schemes/kem.h for a key that fails its check.
_INVALID_KEYS = {("encaps", -4): "pk", ("decaps", -5): "sk"}
_OUTPUTS = {"keygen": ("pk", "sk"), "encaps": ("ct", "ss"), "decaps": ("decapsulated",)}


@dataclass(frozen=True)
class Job:
    """Operations that run in order, each on what the earlier ones and `inputs` provide.

    Inputs are pk, sk, ct, keygen_coins and encaps_coins. With a `seed`, the firmware makes the
    coins with the known-answer generator. `offset` misaligns every buffer. `message_bytes` is for
    sim/encryption_job.py.
    """

    operations: Sequence[str] = OPERATIONS
    inputs: Mapping[str, bytes] = field(default_factory=dict)
    seed: bytes | None = None
    offset: int = 0
    message_bytes: int = 0


@dataclass(frozen=True)
class Call:
    """The cycles are those that the firmware counted, which on the Zynq are instructions."""

    cycles: int
    random_cycles: int
    profile: Profile


@dataclass(frozen=True)
class Outcome:
    """`outputs` has pk, sk, ct, ss and decapsulated, as far as the operations made them.

    `rejected` says that a scheme with explicit rejection refused the ciphertext. `invalid_key` is
    pk or sk if that input failed the scheme's check, and the outputs then mean nothing.
    """

    outputs: dict[str, bytes]
    calls: dict[str, Call]
    run: Run
    rejected: bool = False
    invalid_key: str | None = None


def cycle_limit(scheme: Scheme) -> int:
    return _FAMILY_CYCLE_LIMITS.get(scheme.family, CYCLE_LIMIT)


def job_firmware(design: Design, scheme: Scheme, libraries: Sequence[Path] = ()) -> Image:
    recipe = build.Recipe(
        design, [scheme], build.app_sources("job"), machines.ram_bytes(design), libraries=libraries
    )
    return build.build(recipe)


def run_job(
    design: Design,
    scheme: Scheme,
    job: Job,
    image: Image | None = None,
    options: Options | None = None,
    conditions: Conditions | None = None,
) -> Outcome:
    image = image or job_firmware(design, scheme)
    operations = [name for name in OPERATIONS if name in job.operations]
    sizes = {
        name: scheme.sizes["ss" if name == "decapsulated" else name]
        for operation in operations
        for name in _OUTPUTS[operation]
    }

    mask = sum(1 << OPERATIONS.index(name) for name in operations)
    buffers = Buffers(image, job.offset, f"{scheme.name} on {design.label}")
    memory = buffers.memory(job.inputs, sizes)
    seeded = job.seed is not None
    coin_bytes = (
        scheme.coin_bytes(name) if seeded else len(job.inputs.get(f"{name}_coins", b""))
        for name in ("keygen", "encaps")
    )
    memory["job"] = _REQUEST.pack(mask, seeded, job.offset, *coin_bytes, job.seed or b"")
    options = replace(options or Options(), memory=memory, cycle_limit=cycle_limit(scheme))
    run = machines.simulate(equipped(design, scheme), image, options, conditions).checked()

    outputs = buffers.outputs(run, job.inputs, sizes)

    results = dict(zip(OPERATIONS, RESULT.iter_unpack(run.read("job_results")), strict=True))
    # A job that made both the key and the ciphertext has no reason to reject.
    may_reject = scheme.explicit_rejection and len(operations) < len(OPERATIONS)
    calls, rejected, profiles = {}, False, iter(run.calls)
    invalid_key = None
    for name in operations:
        status, cycles, random_cycles, retries = results[name]
        profile = next(islice(profiles, retries, None))
        if name == "decaps" and may_reject and status == REJECTED:
            rejected = True
        elif _INVALID_KEYS.get((name, status)) in job.inputs:
            invalid_key = _INVALID_KEYS[name, status]
        elif status != 0:
            raise RunError(f"{scheme.name} {name} on {design.label} returned {status}")
        calls[name] = Call(cycles, random_cycles, profile)
    return Outcome(outputs, calls, run, rejected, invalid_key)
