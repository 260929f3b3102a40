"""An encryption scheme's operations in the simulator, through firmware/apps/encryption_job.c."""

import struct
from dataclasses import replace
from itertools import islice

from kemsoc.firmware import build
from kemsoc.firmware.catalogue import SEED_BYTES, equipped
from kemsoc.firmware.image import Image
from kemsoc.firmware.scheme import Scheme
from kemsoc.sim import machines
from kemsoc.sim.job import CYCLE_LIMIT, REJECTED, RESULT, Call, Job, Outcome
from kemsoc.sim.mailbox import Buffers
from kemsoc.sim.runner import Options
from kemsoc.soc.design import Design
from kemsoc.support.errors import RunError

_REQUEST = struct.Struct(f"<4I2H{SEED_BYTES}s")
_LENGTHS = struct.Struct("<2Q")
# The statuses of schemes/encrypt.h for a key that is refused.
_INVALID_KEYS = {("encrypt", -4): "pk", ("decrypt", -5): "sk"}
_OUTPUTS = {"keygen": ("pk", "sk"), "encrypt": ("ct",), "decrypt": ("decrypted",)}


def job_firmware(design: Design, scheme: Scheme) -> Image:
    sources = [build.SOURCES / "apps" / name for name in ("encryption_job.c", "encryption.c")]
    return build.build(build.Recipe(design, [scheme], sources, machines.ram_bytes(design)))


def run_job(
    design: Design,
    scheme: Scheme,
    job: Job,
    image: Image | None = None,
    options: Options | None = None,
) -> Outcome:
    """Inputs are pk, sk, ct, msg, keygen_coins and encrypt_coins; outputs pk, sk, ct, decrypted.

    With a seed, `encrypt` draws a message of `job.message_bytes`, and also gives msg and b.
    """
    image = image or job_firmware(design, scheme)
    operations = [name for name in scheme.operations if name in job.operations]
    seeded, longest = job.seed is not None, scheme.sizes["msg"]
    message_bytes = job.message_bytes if seeded else len(job.inputs.get("msg", b""))
    sizes = {
        name: scheme.sizes.get(name, longest)
        for operation in operations
        for name in _OUTPUTS[operation]
    }
    if draws_message := seeded and "encrypt" in operations:
        sizes["msg"] = message_bytes

    mask = sum(1 << scheme.operations.index(name) for name in operations)
    where = f"{scheme.name} on {design.label}"
    buffers = Buffers(image, job.offset, where)
    memory = buffers.memory(job.inputs, sizes)
    coin_bytes = (
        scheme.coin_bytes(name) if seeded else len(job.inputs.get(f"{name}_coins", b""))
        for name in ("keygen", "encrypt")
    )
    request = (mask, seeded, job.offset, message_bytes, *coin_bytes, job.seed or b"")
    memory["job"] = _REQUEST.pack(*request)
    options = replace(options or Options(), memory=memory, cycle_limit=CYCLE_LIMIT)
    run = machines.simulate(equipped(design, scheme), image, options).checked()

    outputs = buffers.outputs(run, job.inputs, sizes)

    results = dict(zip(scheme.operations, RESULT.iter_unpack(run.read("job_results")), strict=True))
    ct_bytes, decrypted_bytes = _LENGTHS.unpack(run.read("job_lengths"))
    calls, rejected, invalid_key, profiles = {}, False, None, iter(run.calls)
    for name in operations:
        status, cycles, random_cycles, retries = results[name]
        if name == "decrypt" and status == REJECTED and "ct" in job.inputs:
            rejected = True
        elif _INVALID_KEYS.get((name, status)) in job.inputs:
            invalid_key = _INVALID_KEYS[name, status]
        elif status != 0:
            raise RunError(f"{scheme.name} {name} on {design.label} returned {status}")
        elif name == "encrypt" and ct_bytes != scheme.sizes["ct"]:
            raise RunError(f"{where} gave a ciphertext of {ct_bytes} bytes")
        calls[name] = Call(cycles, random_cycles, next(islice(profiles, retries, None)))
        if name == "encrypt" and draws_message:
            (salt,) = scheme.draws[name]
            outputs["b"] = run.read("job_encrypt_coins")[job.offset + retries * salt :][:salt]

    if "decrypt" in operations:
        whole = outputs["decrypted"]
        outputs["decrypted"] = whole[:decrypted_bytes]
        if any(whole[decrypted_bytes:]) or decrypted_bytes > longest * (not rejected):
            raise RunError(f"{where} left more than the message in its output")
    return Outcome(outputs, calls, run, rejected, invalid_key)
