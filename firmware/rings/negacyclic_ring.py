"""The header that describes Z_q[x]/(x^256 + 1) to firmware/ops/negacyclic.h."""

from kemsoc.firmware.rings.tables import bit_reversed_powers, c_array, ring_macros

N = 256
_LAYERS = 8
# Software multiplies over the integers, modulo SOFT_EXACT_PRIME of ops/negacyclic/multiply_exact.h.
PRIME = (1 << 25) - (1 << 12) + 1


def twiddles() -> list[int]:
    """The powers of a root of order 2n, in bit-reversed order."""
    candidates = (pow(base, (PRIME - 1) // (2 * N), PRIME) for base in range(2, PRIME))
    root = next(value for value in candidates if pow(value, N, PRIME) == PRIME - 1)
    return bit_reversed_powers(root, _LAYERS, PRIME)


def ring_header(q: int) -> str:
    """q is a power of two."""
    factors = c_array(f"SOFT_EXACT_FACTOR({value})" for value in twiddles())
    return ring_macros({"NEGACYCLIC": 1, "N": N, "Q": q, "TWIDDLES": factors})
