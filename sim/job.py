"""KEM operations in the simulator, through the mailbox of firmware/apps/job.c.

An encryption scheme has a mailbox of its own, and the same jobs and outcomes.
"""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from kemsoc.firmware.catalogue import OPERATIONS, SEED_BYTES
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import build
from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim import machines
from kemsoc.sim.analysis.profile import Profile
from kemsoc.sim.mailbox import Buffers
from kemsoc.sim.runner import Options, Run
from kemsoc.sim.zynq.runner import Conditions
from kemsoc.soc.design import Design

# The slowest job, FrodoKEM-1344's outside baseline, takes about a billion cycles an operation.
CYCLE_LIMIT = 6_000_000_000

INPUTS = {
    "keygen": (),
    "encaps": ("pk",),
    "decaps": ("sk", "ct"),
    "encrypt": ("pk", "msg"),
    "decrypt": ("sk", "ct"),
}
OUTPUTS = {
    "keygen": ("pk", "sk"),
    "encaps": ("ct", "ss"),
    "decaps": ("decapsulated",),
    "encrypt": ("ct",),
    "decrypt": ("decrypted",),
}
# The outputs that recover a secret, and the field that each should equal.
RECOVERED = {"decapsulated": "ss", "decrypted": "msg"}

_REQUEST = struct.Struct(f"<3I2H{SEED_BYTES}s")
_RESULT = struct.Struct("<i3I")
# The statuses of schemes/kem.h and schemes/encrypt.h.
_REJECTED = -1
_INVALID_KEYS = {-4: "pk", -5: "sk"}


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
    """The cycles are those that the firmware counted, which on the Zynq are instructions.

    `retries` counts the earlier calls that ran out of random bytes.
    """

    cycles: int
    random_cycles: int
    profile: Profile
    retries: int = 0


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
    sizes, owner = output_sizes(scheme, job.operations), f"{scheme.name} on {design.label}"
    buffers = Buffers(image, job.offset, owner)
    memory = buffers.memory(job.inputs, sizes)
    memory["job"] = _REQUEST.pack(*request_head(scheme, job), *request_tail(scheme, job))
    options = replace(options or Options(), memory=memory, cycle_limit=CYCLE_LIMIT)
    run = machines.run_scheme(design, scheme, image, options, conditions)
    return outcome_of(design, scheme, job, run, buffers.outputs(run, job.inputs, sizes))


def output_sizes(scheme: Scheme, operations: Sequence[str]) -> dict[str, int]:
    """Each output's size. For a decrypted message, it is that of the longest message."""
    return {
        name: scheme.sizes[RECOVERED.get(name, name)]
        for operation in scheme.operations
        if operation in operations
        for name in OUTPUTS[operation]
    }


def request_head(scheme: Scheme, job: Job) -> tuple[int, bool, int]:
    """The first members of the firmware's `job`: operations, seeded and offset."""
    mask = sum(1 << i for i, name in enumerate(scheme.operations) if name in job.operations)
    return mask, job.seed is not None, job.offset


def request_tail(scheme: Scheme, job: Job) -> tuple[int, int, bytes]:
    """The last members of `job`: the random bytes of the first two operations, and the seed."""
    first, second = (
        len(job.inputs.get(f"{name}_coins", b"")) if job.seed is None else scheme.coin_bytes(name)
        for name in scheme.operations[:2]
    )
    return first, second, job.seed or b""


def outcome_of(
    design: Design, scheme: Scheme, job: Job, run: Run, outputs: dict[str, bytes]
) -> Outcome:
    """Raises at any status that the job's inputs do not explain."""
    results = zip(scheme.operations, _RESULT.iter_unpack(run.read("job_results")), strict=True)
    # A job that made both the key and the ciphertext has no reason to reject.
    may_reject = scheme.explicit_rejection and not set(scheme.operations) <= set(job.operations)
    calls, rejected, invalid_key, profiles = {}, False, None, iter(run.calls)
    for name, (status, cycles, random_cycles, retries) in results:
        if name not in job.operations:
            continue
        key = _INVALID_KEYS.get(status)
        if status == _REJECTED and may_reject and "ct" in INPUTS[name]:
            rejected = True
        elif key in INPUTS[name] and key in job.inputs:
            invalid_key = key
        elif status != 0:
            raise run.failed_call(f"{scheme.name} {name} on {design.label}", status)
        calls[name] = Call(cycles, random_cycles, next(islice(profiles, retries, None)), retries)
    return Outcome(outputs, calls, run, rejected, invalid_key)
