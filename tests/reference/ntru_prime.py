"""Round 3 NTRU Prime in plain integers: encapsulation and decapsulation. Not constant-time.

A polynomial is a list of p centred coefficients, lowest first, modulo x^p - x - 1.
"""

import hashlib
import struct
from collections.abc import Sequence
from dataclasses import dataclass

from Crypto.Cipher import AES

from reference.ntru import cyclic_product

Polynomial = list[int]


@dataclass(frozen=True)
class Parameters:
    """Only NTRU LPRime has `taus`."""

    p: int
    q: int
    w: int
    taus: tuple[int, ...] = ()

    @property
    def half(self) -> int:
        return self.q // 2

    @property
    def small_bytes(self) -> int:
        return (self.p + 3) // 4


PARAMETERS = {
    "sntrup653": Parameters(653, 4621, 288),
    "sntrup761": Parameters(761, 4591, 286),
    "sntrup857": Parameters(857, 5167, 322),
    "ntrulpr653": Parameters(653, 4621, 252, (2175, 113, 2031, 290)),
    "ntrulpr761": Parameters(761, 4591, 250, (2156, 114, 2007, 287)),
    "ntrulpr857": Parameters(857, 5167, 281, (2433, 101, 2265, 324)),
}


def coin_bytes(name: str) -> int:
    return 32 if PARAMETERS[name].taus else 4 * PARAMETERS[name].p


def encaps(name: str, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
    """(ct, ss)."""
    s = PARAMETERS[name]
    return encaps_with(name, pk, coins if s.taus else short(s, coins))


def encaps_with(name: str, pk: bytes, r: bytes | Polynomial) -> tuple[bytes, bytes]:
    """(ct, the ss that acceptance would give). For sntrup, r may have any weight."""
    ct, hashed = _hide(PARAMETERS[name], pk, _hash(4, pk), r)
    return ct, _hash(1, hashed + ct)


def decaps(name: str, sk: bytes, ct: bytes) -> bytes:
    s = PARAMETERS[name]
    body, key_hash = sk[:-32], sk[-32:]
    if s.taus:
        pk, rho = body[s.small_bytes : -32], body[-32:]
        r = lpr_decrypt(s, sk, _decode_rounded(s, ct[:-160]), ct[-160:-32])
    else:
        pk, rho = body[2 * s.small_bytes : -s.small_bytes], _hash(3, body[-s.small_bytes :])
        r = streamlined_decrypt(s, sk, _decode_rounded(s, ct[:-32]))
        if weight(r) != s.w:
            r = [1] * s.w + [0] * (s.p - s.w)
    rebuilt, hashed = _hide(s, pk, key_hash, r)
    return _hash(1, hashed + ct) if rebuilt == ct else _hash(0, rho + ct)


def streamlined_decrypt(s: Parameters, sk: bytes, c: Polynomial) -> Polynomial:
    f, g_inverse = decode_small(s, sk), decode_small(s, sk[s.small_bytes :])
    e = centred([3 * x for x in product(c, f, s.q)], s.q)
    return product(e, g_inverse, 3)


def lpr_encrypt(
    s: Parameters, seed: bytes, a: Polynomial, b_seed: bytes, r: bytes
) -> tuple[list[int], bytes]:
    """The digits of B, and the packed T."""
    b = short(s, expand(s, b_seed))
    generator = [word % s.q - s.half for word in struct.unpack(f"<{s.p}I", expand(s, seed))]
    c = centred(
        [x + bit * s.half for x, bit in zip(product(a, b, s.q), fields(r, 1), strict=False)], s.q
    )
    top = [(s.taus[1] * (x + s.taus[0]) + 2**14) >> 15 for x in c]
    return rounded_digits(s, product(generator, b, s.q)), pack(top, 4)


def lpr_decrypt(s: Parameters, sk: bytes, b: Polynomial, top: bytes) -> bytes:
    pairs = zip(fields(top, 4), product(b, decode_small(s, sk), s.q), strict=False)
    noisy = centred([s.taus[3] * t - s.taus[2] - x + 4 * s.w + 1 for t, x in pairs], s.q)
    return pack([int(x < 0) for x in noisy], 1)


def product(a: Sequence[int], b: Sequence[int], modulus: int) -> Polynomial:
    p = len(a)
    full = cyclic_product([*a] + [0] * p, [*b] + [0] * p)
    low, high = full[:p], full[p:]
    return centred([x + y + z for x, y, z in zip(low, high, [0, *high], strict=False)], modulus)


def centred(a: Sequence[int], modulus: int) -> Polynomial:
    return [(x + modulus // 2) % modulus - modulus // 2 for x in a]


def weight(a: Polynomial) -> int:
    return len(a) - a.count(0)


def short(s: Parameters, coins: bytes, signed: bool = False) -> Polynomial:
    words = struct.unpack(f"<{s.p}{'i' if signed else 'I'}", coins)
    keys = [word & ~1 if i < s.w else word & ~3 | 1 for i, word in enumerate(words)]
    return [key % 4 - 1 for key in sorted(keys)]


def expand(s: Parameters, key: bytes) -> bytes:
    return AES.new(key, AES.MODE_CTR, nonce=b"").encrypt(bytes(4 * s.p))


def rounded_digits(s: Parameters, a: Polynomial) -> list[int]:
    return [(x + 1 + s.half) // 3 for x in a]


def fields(data: bytes, bits: int) -> list[int]:
    return [byte >> shift & (1 << bits) - 1 for byte in data for shift in range(0, 8, bits)]


def pack(values: Sequence[int], bits: int) -> bytes:
    number = sum(value << bits * i for i, value in enumerate(values))
    return number.to_bytes((bits * len(values) + 7) // 8, "little")


def encode_small(a: Polynomial) -> bytes:
    return pack([x + 1 for x in a], 2)


def decode_small(s: Parameters, data: bytes) -> Polynomial:
    """The digit 3, which no key has, is taken modulo 3."""
    return centred([digit - 1 for digit in fields(data[: s.small_bytes], 2)[: s.p]], 3)


def tree_encode(digits: Sequence[int], radices: Sequence[int]) -> bytes:
    if len(digits) == 1:
        return digits[0].to_bytes(_shed(radices[0], 2)[0], "little")
    out, heads, head_radices = b"", [], []
    for i in range(0, len(digits) - 1, 2):
        size, radix = _shed(radices[i] * radices[i + 1], 2**14)
        head, low = divmod(digits[i] + radices[i] * digits[i + 1], 256**size)
        out += low.to_bytes(size, "little")
        heads.append(head)
        head_radices.append(radix)
    paired = 2 * len(heads)
    return out + tree_encode([*heads, *digits[paired:]], [*head_radices, *radices[paired:]])


def tree_decode(data: bytes, radices: Sequence[int]) -> list[int]:
    if len(radices) == 1:
        return [int.from_bytes(data, "little") % radices[0]]
    pairs = list(zip(radices[::2], radices[1::2], strict=False))
    sizes, head_radices = zip(*(_shed(low * high, 2**14) for low, high in pairs), strict=True)
    heads = tree_decode(data[sum(sizes) :], [*head_radices, *radices[2 * len(pairs) :]])
    digits = []
    for (low, high), size, head in zip(pairs, sizes, heads, strict=False):
        number, data = int.from_bytes(data[:size], "little") + head * 256**size, data[size:]
        digits += [number % low, number // low % high]
    return digits + heads[len(pairs) :]


def _shed(radix: int, limit: int) -> tuple[int, int]:
    size = 0
    while radix >= limit:
        size, radix = size + 1, (radix + 255) // 256
    return size, radix


def _hash(prefix: int, data: bytes) -> bytes:
    return hashlib.sha512(bytes([prefix]) + data).digest()[:32]


def _decode_rounded(s: Parameters, data: bytes) -> Polynomial:
    return [3 * digit - s.half for digit in tree_decode(data, [(s.q + 2) // 3] * s.p)]


def _hide(s: Parameters, pk: bytes, key_hash: bytes, r) -> tuple[bytes, bytes]:
    """(ct, the form in which r enters the hashes)."""
    if s.taus:
        hashed = r
        digits, top = lpr_encrypt(s, pk[:32], _decode_rounded(s, pk[32:]), _hash(5, r), r)
    else:
        hashed, top = _hash(3, encode_small(r)), b""
        h = [digit - s.half for digit in tree_decode(pk, [s.q] * s.p)]
        digits = rounded_digits(s, product(h, r, s.q))
    rounded = tree_encode(digits, [(s.q + 2) // 3] * s.p)
    return rounded + top + _hash(2, hashed + key_hash), hashed
