"""Arithmetic on coefficients and polynomials. A polynomial is a list, lowest coefficient first."""

from collections.abc import Sequence


def centre(value: int, modulus: int) -> int:
    """The residue from -modulus / 2 up to, but not including, modulus / 2."""
    return (value + modulus // 2) % modulus - modulus // 2


def signed(value: int) -> int:
    """The low 16 bits in two's complement, as a register holds them."""
    return (value + 0x8000 & 0xFFFF) - 0x8000


def unsigned(value: int) -> int:
    return value & 0xFFFF


def product(a: Sequence[int], b: Sequence[int]) -> list[int]:
    """a * b in Z[x], as len(a) + len(b) coefficients, each of which must fit 64 bits.

    This is Kronecker substitution: one product of integers, with x = 2^64.
    """

    def evaluate(polynomial: Sequence[int]) -> int:
        return sum(coefficient << 64 * i for i, coefficient in enumerate(polynomial))

    # The bias makes every digit positive, so that none borrows from the next.
    count, bias = len(a) + len(b), 1 << 63
    biases = int.from_bytes(bias.to_bytes(8) * count)
    data = (evaluate(a) * evaluate(b) + biases).to_bytes(8 * count, "little")
    return [int.from_bytes(data[8 * i : 8 * i + 8], "little") - bias for i in range(count)]


def wrapped_product(a: Sequence[int], b: Sequence[int], sign: int) -> list[int]:
    """a * b modulo x^n - sign: cyclic for a sign of 1, and negacyclic for -1."""
    n, whole = len(a), product(a, b)
    return [whole[k] + sign * whole[n + k] for k in range(n)]


def prime_product(a: Sequence[int], b: Sequence[int]) -> list[int]:
    """a * b modulo x^n - x - 1."""
    n, whole = len(a), product(a, b)
    return [whole[k] + whole[n + k] + (whole[n + k - 1] if k else 0) for k in range(n)]


def inverse(a: Sequence[int], modulus: Sequence[int], p: int) -> list[int] | None:
    """1 / a modulo a polynomial and the prime p, by Euclid's algorithm; None if there is none."""
    # Each row is a remainder r and a cofactor c, with c * a = r.
    rows = [([x % p for x in modulus], [0]), ([x % p for x in a], [1])]
    while True:
        for remainder, _ in rows:
            while remainder and not remainder[-1]:
                remainder.pop()
        rows.sort(key=lambda row: -len(row[0]))
        (long, _), (short, cofactor) = rows
        if not short:
            return None
        if len(short) == 1:
            scale = pow(short[0], -1, p)
            return [x * scale % p for x in cofactor + [0] * len(modulus)][: len(modulus) - 1]
        factor, shift = long[-1] * pow(short[-1], -1, p), len(long) - len(short)
        for target, source in zip(*rows, strict=True):
            end = shift + len(source)
            target += [0] * (end - len(target))
            pairs = zip(target[shift:end], source, strict=True)
            target[shift:end] = [(x - factor * y) % p for x, y in pairs]


def prime_inverse(a: Sequence[int], p: int) -> list[int] | None:
    """1 / a modulo p and x^n - x - 1."""
    return inverse(a, [-1, -1, *[0] * (len(a) - 2), 1], p)


def bit_reversed(index: int, size: int) -> int:
    """The index with its log2(size) bits in reverse order."""
    return int(f"{index:0{size.bit_length() - 1}b}"[::-1], 2)
