"""ML-KEM of FIPS 203, and Kyber of Rounds 2 and 1."""

from dataclasses import replace

from kemsoc.firmware.rings.ntt_ring import ring_header
from kemsoc.firmware.scheme import MATRIX_FROM_A_NEW_SEED, Scheme, Status
from kemsoc.isa.table import Unit

_N = 256
_FIPS_203 = 0
_UNITS = frozenset({Unit.KECCAK, Unit.NTT, Unit.SAMPLER, Unit.COMPARATOR})


def _kyber(round_: int, k: int, etas: tuple[int, int], d_u: int, d_v: int) -> Scheme:
    q, root = (7681, 62) if round_ == 1 else (3329, 17)
    pk = 32 * k * (11 if round_ == 1 else 12) + 32
    return Scheme(
        name=f"kyber{_N * k}-r{round_}",
        description=f"Kyber, Round {round_}",
        n=_N,
        sizes={
            "pk": pk,
            "sk": 32 * k * q.bit_length() + pk + 64,
            "ct": 32 * (k * d_u + d_v),
            "ss": 32,
        },
        draws={"keygen": (32, 32), "encaps": (32,), "decaps": ()},
        defines={
            "KYBER_ROUND": round_,
            "KYBER_K": k,
            "KYBER_ETA1": etas[0],
            "KYBER_ETA2": etas[1],
            "KYBER_DU": d_u,
            "KYBER_DV": d_v,
        },
        units=_UNITS,
        sources=("kyber.c",),
        stack_bytes={"full": 1536},
        headers={"ring.h": ring_header(_N, q, root)},
        forced_leaks=MATRIX_FROM_A_NEW_SEED,
        public_in_sk=slice(-64 - pk, -32),
    )


def _ml_kem(k: int, eta1: int, d_u: int, d_v: int) -> Scheme:
    return replace(
        _kyber(_FIPS_203, k, (eta1, 2), d_u, d_v),
        name=f"ml-kem-{_N * k}",
        description="ML-KEM, FIPS 203",
        draws={"keygen": (64,), "encaps": (32,), "decaps": ()},
        status=Status.STANDARD,
        sources=("ml_kem.c",),
        derandomised=True,
    )


SCHEMES = (
    *(_ml_kem(*row) for row in ((2, 3, 10, 4), (3, 2, 10, 4), (4, 2, 11, 5))),
    *(_kyber(2, k, (2, 2), d_u, d_v) for k, d_u, d_v in ((2, 10, 3), (3, 10, 4), (4, 11, 5))),
    *(_kyber(1, k, (eta, eta), 11, 3) for k, eta in ((2, 5), (3, 4), (4, 3))),
)
PLACE = 40
