"""The header that describes a ring x^n + 1 and its transform to firmware/ops/ntt.h."""


def ring_header(n: int, q: int, root: int, natural_order: bool = False) -> str:
    """`root` has order 2n, or n for a transform that stops at pairs."""
    layers = next(k for k in range(n.bit_length()) if pow(root, 1 << k, q) == q - 1)
    mirrored = (int(f"{i:0{layers}b}"[::-1], 2) for i in range(1 << layers))
    # As SOFT_FRACTION in ops/soft/ntt.h.
    fractions = (-(-(pow(root, exponent, q) << 32) // q) for exponent in mirrored)
    values = {
        "NTT": 1,
        "N": n,
        "Q": q,
        "ROOT": root,
        "LAYERS": layers,
        "NATURAL_ORDER": int(natural_order),
        "TWIDDLE_FRACTIONS": "{" + ", ".join(map(hex, fractions)) + "}",
    }
    return "\n".join(f"#define RING_{name} {value}" for name, value in values.items())
