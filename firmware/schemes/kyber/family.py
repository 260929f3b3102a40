"""Kyber of Rounds 2 and 1. Its sources include K-PKE from the folder of ML-KEM."""

from kemsoc.firmware.rings.ntt_ring import ring_header
from kemsoc.firmware.scheme import MATRIX_FROM_A_NEW_SEED, Scheme
from kemsoc.firmware.schemes.ml_kem.family import UNITS, N, k_pke_defines


def _kyber(round_: int, k: int, eta: int, d_u: int, d_v: int) -> Scheme:
    q, root, t_bits, candidate_bits = (7681, 62, 11, 13) if round_ == 1 else (3329, 17, 12, 16)
    pk = 32 * k * t_bits + 32
    return Scheme(
        name=f"kyber{N * k}-r{round_}",
        description=f"Kyber, Round {round_}",
        n=N,
        sizes={
            "pk": pk,
            "sk": 32 * k * q.bit_length() + pk + 64,
            "ct": 32 * (k * d_u + d_v),
            "ss": 32,
        },
        draws={"keygen": (32, 32), "encaps": (32,), "decaps": ()},
        defines={"KYBER_ROUND": round_, **k_pke_defines(k, eta, eta, d_u, d_v, candidate_bits)},
        units=UNITS,
        stack_bytes={"full": 1536},
        headers={"ring.h": ring_header(N, q, root)},
        forced_leaks=MATRIX_FROM_A_NEW_SEED,
        public_in_sk=slice(-64 - pk, -32),
    )


SCHEMES = (
    *(_kyber(2, k, 2, d_u, d_v) for k, d_u, d_v in ((2, 10, 3), (3, 10, 4), (4, 11, 5))),
    *(_kyber(1, k, eta, 11, 3) for k, eta in ((2, 5), (3, 4), (4, 3))),
)
PLACE = 40
