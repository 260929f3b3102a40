"""The header that describes Z_q[x]/(x^256 + 1) to firmware/ops/negacyclic.h."""

N = 256
# Software multiplies over the integers, modulo SOFT_EXACT_PRIME of ops/negacyclic/multiply_exact.h.
PRIME = (1 << 25) - (1 << 12) + 1


def twiddles() -> list[int]:
    """The powers of a root of order 2n, in bit-reversed order."""
    candidates = (pow(base, (PRIME - 1) // (2 * N), PRIME) for base in range(2, PRIME))
    root = next(value for value in candidates if pow(value, N, PRIME) == PRIME - 1)
    return [pow(root, int(f"{i:08b}"[::-1], 2), PRIME) for i in range(N)]


def ring_header(q: int) -> str:
    """q is a power of two."""
    factors = ", ".join(f"SOFT_EXACT_FACTOR({value})" for value in twiddles())
    values = {"NEGACYCLIC": 1, "N": N, "Q": q, "TWIDDLES": f"{{{factors}}}"}
    return "\n".join(f"#define RING_{name} {value}" for name, value in values.items())
