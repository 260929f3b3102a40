"""The header that describes the ring of ML-DSA and its transform to firmware/ops/long_prime.h."""

from collections.abc import Sequence

from kemsoc.firmware.rings.tables import bit_reversed_powers, c_array, ring_macros

N, Q, ROOT = 256, 8_380_417, 1753
_LAYERS = 8


def ring_header() -> str:
    roots = bit_reversed_powers(ROOT, _LAYERS, Q)
    # The inverse transform divides by n, and undoes the factor 2^-32 of a Montgomery product.
    scale = 2**32 * pow(N, -1, Q) % Q
    # Software reads the tables as the soft_long_ntt of ops/long_prime/long_ntt.h.
    values = {
        "LONG_PRIME": 1,
        "N": N,
        "Q": Q,
        "ROOT": ROOT,
        "TOP_TWIDDLES": _subtree(roots, 1),
        "LOWER_TWIDDLES": c_array(_subtree(roots, node) for node in range(16, 32)),
        "SCALES": c_array(_scale(scale * root % Q) for root in roots[:2]),
    }
    return ring_macros(values)


def _subtree(roots: Sequence[int], node: int) -> str:
    """Four layers of the tree in which root i has the children 2i and 2i + 1."""
    rows = (roots[node << layer : node + 1 << layer] for layer in range(4))
    return c_array(_twiddle(root) for row in rows for root in row)


def _twiddle(root: int) -> str:
    centred = root - Q * (root > Q // 2)
    return c_array([centred, _fraction(centred, 32)])


def _scale(factor: int) -> str:
    high, low = divmod(_fraction(factor, 64) + 2**31, 2**32)
    return c_array([hex(high), low - 2**31])


def _fraction(value: int, bits: int) -> int:
    """value / q in units of 2^-bits, rounded."""
    return ((value << bits) + Q // 2) // Q
