"""A key pair and one shared secret, from a record of the known-answer sequence.

A record's seed gives the secret key, and then the bytes of the peer's public key.
"""

import ctypes
from collections.abc import Iterator

from kemsoc.firmware import native
from kemsoc.firmware.kinds.jobs import Job, Trial, Workload
from kemsoc.firmware.kinds.kem.workload import known_job
from kemsoc.firmware.scheme import Scheme


def answers(scheme: Scheme, job: Job) -> dict[str, bytes]:
    pk, sk, peer = (ctypes.create_string_buffer(scheme.sizes[size]) for size in ("pk", "sk", "pk"))
    with native.library_of(scheme) as library:
        library.randombytes_init(job.seed)
        native.call(scheme, "crypto_dh_keypair", pk, sk)
        library.randombytes(peer, ctypes.c_size_t(len(peer)))
    return {"pk": pk.raw, "sk": sk.raw, "peer": peer.raw, "ss": derive(scheme, peer.raw, sk.raw)[1]}


def trials(scheme: Scheme, operation: str, secrets: int) -> Iterator[Trial]:
    if operation == "keygen":
        yield Trial("", Job([operation]))
        return
    first = native.record(scheme, 0)

    def with_changed(**changed: bytes) -> Job:
        return Job([operation], {"sk": first["sk"], "peer": first["peer"], **changed})

    yield Trial("", with_changed())
    for other in (native.record(scheme, count) for count in range(1, 1 + secrets)):
        yield Trial("another secret key", with_changed(sk=other["sk"]))
        yield Trial("another peer", with_changed(peer=other["pk"]))


def public_key(scheme: Scheme, sk: bytes) -> bytes:
    """The native build's pk for this sk."""
    pk = ctypes.create_string_buffer(scheme.sizes["pk"])
    native.call(scheme, "crypto_dh_public_key", pk, sk)
    return pk.raw


def derive(scheme: Scheme, peer: bytes, sk: bytes) -> tuple[int, bytes]:
    """The native build's status, and its ss, which starts as all ones."""
    size = scheme.sizes["ss"]
    ss = ctypes.create_string_buffer(b"\xff" * size, size)
    return native.call(scheme, "crypto_dh_derive", ss, peer, sk), ss.raw


WORKLOAD = Workload(known_job, answers, trials)
