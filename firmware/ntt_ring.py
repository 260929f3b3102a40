"""The header that describes a ring x^n + 1 and its transform to firmware/ops/ntt.h."""

from collections.abc import Iterable


def ring_header(n: int, q: int, root: int) -> str:
    """`root` has order 2n, or n for a transform that stops at pairs."""
    layers = next(k for k in range(n.bit_length()) if pow(root, 1 << k, q) == q - 1)
    roots = [pow(root, int(f"{i:0{layers}b}"[::-1], 2), q) for i in range(1 << layers)]
    bits = q.bit_length()
    packed = sum(value << bits * i for i, value in enumerate(roots))
    values = {
        "NTT": 1,
        "N": n,
        "Q": q,
        "BITS": bits,
        "LAYERS": layers,
        # For the engine, and as SOFT_FRACTION in ops/soft/ntt.h has them for software.
        "PACKED_ROOTS": _array(packed.to_bytes(bits * len(roots) // 8, "little")),
        "TWIDDLE_FRACTIONS": _array(-(-(value << 32) // q) for value in roots),
    }
    return "\n".join(f"#define RING_{name} {value}" for name, value in values.items())


def _array(values: Iterable[int]) -> str:
    return "{" + ", ".join(map(hex, values)) + "}"
