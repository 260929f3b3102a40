"""The header that describes a ring x^n + 1 and its transform to firmware/ops/ntt.h."""

from kemsoc.firmware.rings.tables import bit_reversed_powers, c_array, ring_macros
from kemsoc.isa.limits import LARGEST_P, SHORTEST_TRANSFORM, SMALLEST_P


def ring_header(n: int, q: int, root: int) -> str:
    """`root` has order 2n, or n for a transform that stops at pairs."""
    if n < SHORTEST_TRANSFORM or n & (n - 1):
        raise ValueError(f"n must be a power of two from {SHORTEST_TRANSFORM} on, not {n}")
    if not SMALLEST_P <= q <= LARGEST_P:
        raise ValueError(f"q must lie from {SMALLEST_P:,} to {LARGEST_P:,}, not {q}")
    if q - 1 not in (pow(root, n, q), pow(root, n // 2, q)):
        raise ValueError(f"the root {root} has neither order {2 * n} nor {n} modulo {q}")
    layers = n.bit_length() - (1 if pow(root, n, q) == q - 1 else 2)
    roots = bit_reversed_powers(root, layers, q)
    bits = q.bit_length()
    packed = sum(value << bits * i for i, value in enumerate(roots))
    values = {
        "NTT": 1,
        "N": n,
        "Q": q,
        "BITS": bits,
        "LAYERS": layers,
        # The engine loads the roots packed. Software uses SOFT_FRACTION of ops/ntt/ntt_kernels.h.
        "PACKED_ROOTS": c_array(map(hex, packed.to_bytes(bits * len(roots) // 8, "little"))),
        "TWIDDLE_FRACTIONS": c_array(hex(-(-(value << 32) // q)) for value in roots),
    }
    return ring_macros(values)
