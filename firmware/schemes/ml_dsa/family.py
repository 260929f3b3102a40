"""ML-DSA, FIPS 204."""

from kemsoc.firmware.kinds.signature.kind import DRAWS, SIGNATURE
from kemsoc.firmware.rings.long_ring import N, Q, ring_header
from kemsoc.firmware.scheme import Scheme, Status
from kemsoc.isa.choices import Unit

_LONG_UNITS = {Unit.LONG_PRIME, Unit.LONG_SAMPLER, Unit.LONG_ROUNDING}
UNITS = frozenset({Unit.KECCAK, Unit.NTT, Unit.COMPARATOR, *_LONG_UNITS})

_DECLASSIFIED = {
    "keygen": "the public seed rho, and which candidates for s1 and s2 are skipped",
    "sign": "whether the key is valid, each attempt's challenge and the test that it fails, "
    "and the signature's hint",
}


def _stack_bytes(k: int, ell: int) -> dict[str, int]:
    """Signing takes the most. Below the level `full`, it keeps its vectors and matrix in RAM."""
    in_ram = 1040 * k * ell + 1184 * (k + ell) + 12 * 1024
    return {"full": 1536, "hash": in_ram, "mul": in_ram, "none": in_ram}


def _ml_dsa(
    k: int, ell: int, eta: int, tau: int, strength: int, log_gamma1: int, steps: int, omega: int
) -> Scheme:
    """`strength` is lambda, and a high part takes `steps` values."""
    values = {"K": k, "L": ell, "ETA": eta, "TAU": tau, "LAMBDA": strength, "OMEGA": omega}
    values |= {"LOG_GAMMA1": log_gamma1, "GAMMA2": (Q - 1) // (2 * steps)}
    return Scheme(
        name=f"ml-dsa-{k}{ell}",
        description="ML-DSA, FIPS 204",
        status=Status.STANDARD,
        kind=SIGNATURE,
        n=N,
        sizes={
            "pk": 32 + 320 * k,
            "sk": 128 + 32 * (k + ell) * (2 * eta).bit_length() + 416 * k,
            "sig": strength // 4 + 32 * ell * (log_gamma1 + 1) + omega + k,
        },
        draws=DRAWS,
        defines={f"DSA_{name}": value for name, value in values.items()},
        units=UNITS,
        stack_bytes=_stack_bytes(k, ell),
        headers={"ring.h": ring_header()},
        explicit_rejection=True,
        declassified=_DECLASSIFIED,
    )


# Table 1 of the standard.
SCHEMES = (
    _ml_dsa(4, 4, eta=2, tau=39, strength=128, log_gamma1=17, steps=44, omega=80),
    _ml_dsa(6, 5, eta=4, tau=49, strength=192, log_gamma1=19, steps=16, omega=55),
    _ml_dsa(8, 7, eta=2, tau=60, strength=256, log_gamma1=19, steps=16, omega=75),
)
PLACE = 41
