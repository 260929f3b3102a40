"""Key exchanges from the known-answer sequence."""

import ctypes
import random
from collections.abc import Iterator

from kemsoc.firmware import native
from kemsoc.firmware.kinds.jobs import Job, Trial, Workload, with_bad_ends
from kemsoc.firmware.scheme import Scheme


def known_job(scheme: Scheme, count: int) -> Job:
    return Job(scheme.operations, seed=native.kat_seed(count, scheme.generator))


def answers(scheme: Scheme, job: Job) -> dict[str, bytes]:
    assert job.seed
    return exchange(scheme, job.seed)


def trials(scheme: Scheme, operation: str, secrets: int) -> Iterator[Trial]:
    first = native.record(scheme, 0)
    pk, sk, ct = first["pk"], first["sk"], first["ct"]
    if operation != "decaps":
        yield Trial("", Job([operation], {"pk": pk} if operation == "encaps" else {}))
        return

    def decaps(sk: bytes, ct: bytes) -> Job:
        return Job([operation], {"sk": sk, "ct": ct})

    yield Trial("", decaps(sk, ct))
    for count in range(1, 1 + secrets):
        other_ct, _ = encapsulate(scheme, pk, native.kat_seed(count))
        other_sk = bytearray(native.record(scheme, count)["sk"])
        other_sk[scheme.public_in_sk] = sk[scheme.public_in_sk]
        yield Trial("another message", decaps(sk, other_ct))
        yield Trial("another secret key", decaps(bytes(other_sk), ct))
        yield Trial("a random ciphertext", decaps(sk, random.Random(count).randbytes(len(ct))))
    yield from with_bad_ends(decaps(sk, ct), "ct")


def exchange(scheme: Scheme, seed: bytes) -> dict[str, bytes]:
    """The native build's pk, sk, ct and ss, with the generator at `seed`."""
    out = {field: ctypes.create_string_buffer(size) for field, size in scheme.sizes.items()}
    with native.library_of(scheme) as library:
        library[scheme.generator.seeder](seed)
        if scheme.has_prepare_hook:
            native.call(scheme, "crypto_kem_prepare", scheme.operations.index("keygen"))
        native.call(scheme, "crypto_kem_keypair", out["pk"], out["sk"])
        native.call(scheme, "crypto_kem_enc", out["ct"], out["ss"], out["pk"])
    return {field: buffer.raw for field, buffer in out.items()}


def keypair_from_coins(scheme: Scheme, coins: bytes) -> tuple[bytes, bytes]:
    """The pk and sk of `crypto_kem_keypair_derand`."""
    pk, sk = (ctypes.create_string_buffer(scheme.sizes[field]) for field in ("pk", "sk"))
    native.call(scheme, "crypto_kem_keypair_derand", pk, sk, coins)
    return pk.raw, sk.raw


def encapsulate_with_coins(scheme: Scheme, pk: bytes, coins: bytes) -> tuple[int, bytes, bytes]:
    """The status, ct and ss of `crypto_kem_enc_derand`. Both start as all ones."""
    sizes = (scheme.sizes[field] for field in ("ct", "ss"))
    ct, ss = (ctypes.create_string_buffer(b"\xff" * size, size) for size in sizes)
    status = native.call(scheme, "crypto_kem_enc_derand", ct, ss, pk, coins)
    return status, ct.raw, ss.raw


def encapsulate(scheme: Scheme, pk: bytes, seed: bytes) -> tuple[bytes, bytes]:
    """The ct and ss for any public key, with the generator at `seed`."""
    ct, ss = (ctypes.create_string_buffer(scheme.sizes[field]) for field in ("ct", "ss"))
    with native.library_of(scheme) as library:
        library[scheme.generator.seeder](seed)
        native.call(scheme, "crypto_kem_enc", ct, ss, pk)
    return ct.raw, ss.raw


def decapsulate(scheme: Scheme, sk: bytes, ct: bytes) -> bytes:
    return decapsulate_with_status(scheme, sk, ct)[1]


def decapsulate_with_status(scheme: Scheme, sk: bytes, ct: bytes) -> tuple[int, bytes]:
    """The API's status, and its ss, which starts as all ones so that a missing write shows."""
    size = scheme.sizes["ss"]
    ss = ctypes.create_string_buffer(b"\xff" * size, size)
    status = native.call(scheme, "crypto_kem_dec", ss, ct, sk)
    return status, ss.raw


WORKLOAD = Workload(known_job, answers, trials)
