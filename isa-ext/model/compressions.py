"""The functions that hashlib hides: Keccak's permutation and SHA-2's compression.

States are bytes, as `hash_save` gives them.
"""

import struct
from functools import cache, reduce
from operator import xor

from kemsoc.isa.limits import HASH_STATE_BYTES


def _rotated_left(word: int, places: int, bits: int = 64) -> int:
    places %= bits
    return (word << places | word >> bits - places) & (1 << bits) - 1


def permuted(state: bytes) -> bytes:
    """Keccak-f[1600] of FIPS 202."""
    lanes, register = list(struct.unpack("<25Q", state)), 1
    for _ in range(24):
        columns = [reduce(xor, lanes[x::5]) for x in range(5)]
        theta = [columns[x - 1] ^ _rotated_left(columns[(x + 1) % 5], 1) for x in range(5)]
        lanes = [lane ^ theta[place % 5] for place, lane in enumerate(lanes)]
        moved, (x, y) = lanes[:], (1, 0)
        for step in range(24):
            lane, (x, y) = lanes[x + 5 * y], (y, (2 * x + 3 * y) % 5)
            moved[x + 5 * y] = _rotated_left(lane, (step + 1) * (step + 2) // 2)
        rows = [moved[5 * y : 5 * y + 5] for y in range(5)]
        lanes = [row[x] ^ ~row[(x + 1) % 5] & row[(x + 2) % 5] for row in rows for x in range(5)]
        for place in range(7):
            lanes[0] ^= (register & 1) << 2**place - 1
            register = register << 1 ^ 0x171 * (register >> 7)
    return struct.pack("<25Q", *lanes)


def absorbed(state: bytes, block: bytes) -> bytes:
    return permuted(bytes(map(xor, state, block.ljust(HASH_STATE_BYTES, b"\0"))))


@cache
def _root_fractions(degree: int, bits: int) -> list[int]:
    """The first bits after the point in the roots of the first 80 primes."""
    fractions = []
    for prime in (n for n in range(2, 410) if all(n % d for d in range(2, n))):
        root = 0
        for place in reversed(range(bits + 5)):
            root |= ((root | 1 << place) ** degree <= prime << degree * bits) << place
        fractions.append(root % (1 << bits))
    return fractions


def _chain_bytes(words: list[int], bits: int) -> bytes:
    return b"".join((word % (1 << bits)).to_bytes(bits // 8) for word in words)[::-1]


def initial_chain(bits: int) -> bytes:
    """The first chaining value: SHA-256's for words of 32 bits, and SHA-512's for words of 64."""
    return _chain_bytes(_root_fractions(2, bits)[:8], bits)


# The rounds, and the rotations of both big and both small sigmas. A small one ends with a shift.
_SHA2 = {
    32: (64, (2, 13, 22), (6, 11, 25), (7, 18, 3), (17, 19, 10)),
    64: (80, (28, 34, 39), (14, 18, 41), (1, 8, 7), (19, 61, 6)),
}


def compressed(chain: bytes, block: bytes) -> bytes:
    """The chaining value of FIPS 180-4 after one more block: 32 bytes for SHA-256, or 64."""
    bits = len(chain)  # eight words have as many bytes as one word has bits
    rounds, big0, big1, small0, small1 = _SHA2[bits]

    def sigma(word: int, places: tuple[int, ...], shifts: bool = False) -> int:
        *first, last = (_rotated_left(word, -count, bits) for count in places)
        return reduce(xor, first, word >> places[-1] if shifts else last)

    form = "Q" if bits == 64 else "I"
    before, w = struct.unpack(f">8{form}", chain[::-1]), list(struct.unpack(f">16{form}", block))
    while len(w) < rounds:
        sigmas = sigma(w[-15], small0, shifts=True) + sigma(w[-2], small1, shifts=True)
        w.append((w[-16] + w[-7] + sigmas) % (1 << bits))
    a, b, c, d, e, f, g, h = before
    for word, constant in zip(w, _root_fractions(3, bits), strict=False):
        t1 = h + sigma(e, big1) + (e & f ^ ~e & g) + constant + word
        t2 = sigma(a, big0) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = (t1 + t2) % (1 << bits), a, b, c, (d + t1) % (1 << bits), e, f, g
    after = (a, b, c, d, e, f, g, h)
    return _chain_bytes([x + y for x, y in zip(before, after, strict=True)], bits)
