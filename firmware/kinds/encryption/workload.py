"""A key pair and one message there and back, from a record of the known-answer sequence."""

import ctypes
from collections.abc import Iterator, Sequence

from kemsoc.firmware import native
from kemsoc.firmware.kinds.jobs import Job, Trial, Workload, with_bad_ends
from kemsoc.firmware.scheme import Scheme


def record_job(scheme: Scheme, seed: bytes, message_bytes: int) -> Job:
    return Job(scheme.operations, {"mlen": bytes([message_bytes])}, seed)


def known_job(scheme: Scheme, count: int) -> Job:
    longest = scheme.sizes["msg"]
    message_bytes = (32, 16, 1, longest - 1, longest)[count % 5]
    return record_job(scheme, native.kat_seed(count), message_bytes)


def answers(scheme: Scheme, job: Job) -> dict[str, bytes]:
    (salt_bytes,) = scheme.draws["encrypt"]
    attempts = scheme.coin_bytes("encrypt") // salt_bytes
    pk, sk = (ctypes.create_string_buffer(scheme.sizes[field]) for field in ("pk", "sk"))
    with native.library_of(scheme) as library:
        library.randombytes_init(job.seed)
        native.call(scheme, "crypto_encrypt_keypair", pk, sk)
        message = _draw(library, job.inputs["mlen"][0])
        salts = [_draw(library, salt_bytes) for _ in range(attempts)]
    _, ct, salt = encrypt(scheme, pk.raw, message, salts)
    return {"pk": pk.raw, "sk": sk.raw, "msg": message, "b": salt, "ct": ct}


def trials(scheme: Scheme, operation: str, secrets: int) -> Iterator[Trial]:
    first = native.record(scheme, 0)
    pk, sk, ct = first["pk"], first["sk"], first["ct"]
    if operation != "decrypt":
        inputs = {"pk": pk, **known_job(scheme, 0).inputs} if operation == "encrypt" else {}
        yield Trial("", Job([operation], inputs))
        return

    def decryption(sk: bytes, ct: bytes) -> Job:
        return Job([operation], {"sk": sk, "ct": ct})

    yield Trial("", decryption(sk, ct))
    # The records' messages differ in length, which decryption must hide too.
    for other in (native.record(scheme, count) for count in range(1, 1 + secrets)):
        yield Trial("another key and message", decryption(other["sk"], other["ct"]))
        yield Trial("another secret key", decryption(other["sk"], ct))
        yield Trial("another key's ciphertext", decryption(sk, other["ct"]))
    yield from with_bad_ends(decryption(sk, ct), "ct")


def encrypt(
    scheme: Scheme, pk: bytes, message: bytes, salts: Sequence[bytes]
) -> tuple[int, bytes, bytes]:
    """The native build's status and ct, and the last salt that it took. `salts` must be enough."""
    ct, length = ctypes.create_string_buffer(scheme.sizes["ct"]), ctypes.c_ulonglong(1)
    coins, mlen = b"".join(salts), ctypes.c_ulonglong(len(message))
    with native.library_of(scheme) as library:
        library.random_supply(coins, ctypes.c_size_t(len(coins)))
        status = native.call(scheme, "crypto_encrypt", ct, ctypes.byref(length), message, mlen, pk)
        # Take salts until none is left. That makes one more request than there were unused salts.
        requests = 0
        while not library.random_supply_fell_short() & 1:
            library.random_take_supplied(ctypes.c_size_t(len(salts[0])))
            requests += 1
    return status, ct.raw[: length.value], salts[len(salts) - requests]


def decrypt(scheme: Scheme, sk: bytes, ct: bytes) -> tuple[int, int, bytes]:
    """The native build's status, length and whole output. The last two start as all ones."""
    size, length = scheme.sizes["msg"], ctypes.c_ulonglong(-1)
    message, clen = ctypes.create_string_buffer(b"\xff" * size, size), ctypes.c_ulonglong(len(ct))
    status = native.call(scheme, "crypto_encrypt_open", message, ctypes.byref(length), ct, clen, sk)
    return status, length.value, message.raw


def _draw(library: ctypes.CDLL, length: int) -> bytes:
    out = ctypes.create_string_buffer(length)
    library.randombytes(out, ctypes.c_size_t(length))
    return out.raw


WORKLOAD = Workload(known_job, answers, trials)
