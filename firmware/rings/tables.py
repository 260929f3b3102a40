"""What the rings' headers share: tables of roots, and their text in C."""

from collections.abc import Iterable, Mapping


def bit_reversed_powers(root: int, layers: int, q: int) -> list[int]:
    """The first 2^layers powers of the root modulo q, in the order that an NTT uses them."""
    return [pow(root, int(f"{i:0{layers}b}"[::-1], 2), q) for i in range(1 << layers)]


def c_array(values: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, values)) + "}"


def ring_macros(values: Mapping[str, object]) -> str:
    return "\n".join(f"#define RING_{name} {value}" for name, value in values.items())
