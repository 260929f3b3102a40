"""A key pair and one signature, made and verified, from a record of the known-answer sequence.

A record's seed gives the key's seed and then rnd. Its context is empty, and its message is 32 bytes
that all have one value. That value is 0, except in the record that `bench` reports: there it is the
least for which the first attempt at a signature passes.
"""

import ctypes
import functools

from kemsoc.firmware import native
from kemsoc.firmware.kinds.jobs import Job, Repeated, Workload
from kemsoc.firmware.kinds.signature import fips204
from kemsoc.firmware.kinds.signature.kind import KEY_SEED_BYTES, RND_BYTES
from kemsoc.firmware.kinds.signature.trials import trials
from kemsoc.firmware.scheme import Scheme
from kemsoc.support.errors import RunError

MESSAGE_BYTES = 32
# Close to the expected number, so that the mean needs little extrapolation.
REPEATED_ATTEMPTS = 5


def record_job(scheme: Scheme, seed: bytes, message: bytes) -> Job:
    return Job(scheme.operations, {"context": b"", "msg": message}, seed)


def known_job(scheme: Scheme, count: int) -> Job:
    if count == 0:
        return _first_job(scheme, 1)
    return record_job(scheme, native.kat_seed(count), bytes(MESSAGE_BYTES))


def answers(scheme: Scheme, job: Job) -> dict[str, bytes]:
    key_seed, rnd = _coins(scheme, job)
    pk, sk = keypair(scheme, key_seed)
    return {"pk": pk, "sk": sk, "sig": signature(scheme, sk, _mu(sk, job), rnd)}


@functools.cache
def repeated(scheme: Scheme) -> Repeated:
    """The signature of record 0, on the first message that takes REPEATED_ATTEMPTS."""
    record = _first_job(scheme, REPEATED_ATTEMPTS)
    made, (_, rnd) = answers(scheme, record), _coins(scheme, record)
    job = Job(["sign"], {"sk": made["sk"], **record.inputs, "sign_coins": rnd})
    expected = fips204.PARAMETERS[scheme.name].expected_attempts
    return Repeated(job, {"sig": made["sig"]}, REPEATED_ATTEMPTS, expected)


def attempts(scheme: Scheme, job: Job) -> int:
    """How many attempts the signature of a record's job takes."""
    made, (_, rnd) = answers(scheme, job), _coins(scheme, job)
    return fips204.attempts(scheme.name, made["sk"], _mu(made["sk"], job), rnd, made["sig"])


def keypair(scheme: Scheme, key_seed: bytes) -> tuple[bytes, bytes]:
    """The native build's pk and sk."""
    pk, sk = (ctypes.create_string_buffer(scheme.sizes[field]) for field in ("pk", "sk"))
    native.call(scheme, "crypto_sign_keypair_internal", pk, sk, key_seed)
    return pk.raw, sk.raw


def signature(scheme: Scheme, sk: bytes, mu: bytes, rnd: bytes) -> bytes:
    """The native build's signature of mu."""
    sig, size = ctypes.create_string_buffer(scheme.sizes["sig"]), ctypes.c_size_t
    arguments = (sig, None, mu, size(len(mu)), None, size(0), rnd, sk, 1)
    if status := native.call(scheme, "crypto_sign_signature_internal", *arguments):
        raise RunError(f"the native build of {scheme.name} failed to sign, with status {status}")
    return sig.raw


@functools.cache
def _first_job(scheme: Scheme, wanted: int) -> Job:
    """Record 0, with the least value in its message for which signing takes so many attempts."""
    for value in range(256):
        job = record_job(scheme, native.kat_seed(0), bytes([value]) * MESSAGE_BYTES)
        if attempts(scheme, job) == wanted:
            return job
    raise RunError(f"none of the messages that were tried takes {scheme.name} {wanted} attempts")


def _mu(sk: bytes, job: Job) -> bytes:
    prefix = fips204.pure_prefix(job.inputs["context"])
    return fips204.mu_of(sk[fips204.TR_IN_SK], [prefix, job.inputs["msg"]])


def _coins(scheme: Scheme, job: Job) -> tuple[bytes, bytes]:
    """The key's seed and rnd."""
    key_seed, rnd = map(ctypes.create_string_buffer, (KEY_SEED_BYTES, RND_BYTES))
    with native.library_of(scheme) as library:
        library.randombytes_init(job.seed)
        for request in (key_seed, rnd):
            library.randombytes(request, ctypes.c_size_t(len(request)))
    return key_seed.raw, rnd.raw


WORKLOAD = Workload(known_job, answers, trials, repeated=repeated)
