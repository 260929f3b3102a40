"""An encryption scheme's operations in the simulator, through firmware/apps/encryption_job.c."""

import struct
from dataclasses import replace

from kemsoc.firmware.catalogue import SEED_BYTES
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import build
from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim import machines
from kemsoc.sim.job import (
    CYCLE_LIMIT,
    Job,
    Outcome,
    outcome_of,
    output_sizes,
    request_head,
    request_tail,
)
from kemsoc.sim.mailbox import Buffers
from kemsoc.sim.runner import Options
from kemsoc.soc.design import Design
from kemsoc.support.errors import RunError

_REQUEST = struct.Struct(f"<4I2H{SEED_BYTES}s")
_LENGTHS = struct.Struct("<2Q")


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
    message_bytes = len(job.inputs.get("msg", b"")) if job.seed is None else job.message_bytes
    sizes, owner = output_sizes(scheme, job.operations), f"{scheme.name} on {design.label}"
    if draws_message := job.seed is not None and "encrypt" in job.operations:
        sizes["msg"] = message_bytes

    buffers = Buffers(image, job.offset, owner)
    memory = buffers.memory(job.inputs, sizes)
    request = (*request_head(scheme, job), message_bytes, *request_tail(scheme, job))
    memory["job"] = _REQUEST.pack(*request)
    options = replace(options or Options(), memory=memory, cycle_limit=CYCLE_LIMIT)
    run = machines.run_scheme(design, scheme, image, options)
    outcome = outcome_of(design, scheme, job, run, buffers.outputs(run, job.inputs, sizes))

    outputs = dict(outcome.outputs)
    ct_bytes, decrypted_bytes = _LENGTHS.unpack(run.read("job_lengths"))
    if "encrypt" in job.operations and not outcome.invalid_key and ct_bytes != scheme.sizes["ct"]:
        raise RunError(f"{owner} gave a ciphertext of {ct_bytes} bytes")
    if draws_message:
        (salt_bytes,) = scheme.draws["encrypt"]
        first = job.offset + outcome.calls["encrypt"].retries * salt_bytes
        outputs["b"] = run.read("job_encrypt_coins")[first:][:salt_bytes]
    if "decrypt" in job.operations:
        whole = outputs["decrypted"]
        outputs["decrypted"] = whole[:decrypted_bytes]
        longest = 0 if outcome.rejected else len(whole)
        if any(whole[decrypted_bytes:]) or decrypted_bytes > longest:
            raise RunError(f"{owner} left more than the message in its output")
    return replace(outcome, outputs=outputs)
