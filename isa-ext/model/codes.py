"""The repeated Reed-Muller code and the Reed-Solomon code, by their definitions."""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from operator import xor

from kemsoc.isa.rows.binary import FIELD_POLYNOMIAL, REED_MULLER_BITS

_ORDER = 255
_POWERS = list(
    accumulate(range(_ORDER - 1), lambda x, _: x << 1 ^ FIELD_POLYNOMIAL * (x >> 7), initial=1)
)
_LOGARITHMS = {power: exponent for exponent, power in enumerate(_POWERS)}


def _reed_muller_word(byte: int, copies: int) -> int:
    bits = ((byte >> 7) + (byte & j).bit_count() & 1 for j in range(REED_MULLER_BITS))
    block = sum(bit << j for j, bit in enumerate(bits))
    return sum(block << REED_MULLER_BITS * copy for copy in range(copies))


def reed_muller_encode(data: bytes, copies: int) -> int:
    step = REED_MULLER_BITS * copies
    return sum(_reed_muller_word(byte, copies) << step * i for i, byte in enumerate(data))


def reed_muller_decode(received: int, symbols: int, copies: int) -> bytes:
    step = REED_MULLER_BITS * copies
    # `min` returns the first of equals, so this order decides the ties.
    words = {b: _reed_muller_word(b, copies) for low in range(128) for b in (low, low + 128)}

    def nearest(block: int) -> int:
        return min(words, key=lambda byte: (words[byte] ^ block).bit_count())

    return bytes(nearest((received >> step * i) % (1 << step)) for i in range(symbols))


def _times(a: int, b: int, exponent: int = 1) -> int:
    """a * b^exponent."""
    return a and b and _POWERS[(_LOGARITHMS[a] + exponent * _LOGARITHMS[b]) % _ORDER]


def _product(a: Sequence[int], b: Sequence[int]) -> list[int]:
    result = [0] * (len(a) + len(b) - 1)
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            result[i + j] ^= _times(x, y)
    return result


def _at_power(polynomial: Sequence[int], exponent: int) -> int:
    """The polynomial's value at 2^exponent."""
    return reduce(xor, (_times(c, 2, exponent * i) for i, c in enumerate(polynomial)), 0)


def reed_solomon_encode(message: bytes, errors: int) -> bytes:
    generator = reduce(_product, ([root, 1] for root in _POWERS[1 : 2 * errors + 1]))
    rest = [0] * (2 * errors) + list(message)
    for shift in reversed(range(len(message))):
        for i, term in enumerate(_product(generator, [rest[shift + 2 * errors]])):
            rest[shift + i] ^= term
    return bytes(rest[: 2 * errors]) + message


def _locator(syndromes: Sequence[int]) -> list[int]:
    """The error locator polynomial, by the Berlekamp-Massey algorithm."""
    locator, earlier, degree = [1] + [0] * len(syndromes), [1] + [0] * len(syndromes), 0
    for step in range(len(syndromes)):
        terms = map(_times, locator, reversed(syndromes[: step + 1]))
        discrepancy, earlier = reduce(xor, terms), [0, *earlier[:-1]]
        updated = [c ^ _times(e, discrepancy) for c, e in zip(locator, earlier, strict=True)]
        if discrepancy and 2 * degree <= step:
            earlier, degree = [_times(c, discrepancy, -1) for c in locator], step + 1 - degree
        locator = updated
    return locator


def reed_solomon_decode(received: bytes, errors: int) -> bytes:
    syndromes = [_at_power(received, j) for j in range(1, 2 * errors + 1)]
    locator = _locator(syndromes)
    evaluator = _product(locator, syndromes)[: 2 * errors]
    derivative = [c * (i % 2) for i, c in enumerate(locator)][1:]

    def error(place: int) -> int:
        size = _times(_at_power(evaluator, -place), _at_power(derivative, -place), -1)
        return 0 if _at_power(locator, -place) else size

    return bytes(received[place] ^ error(place) for place in range(2 * errors, len(received)))
