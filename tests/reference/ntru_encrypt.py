"""The Round 1 NTRUEncrypt KEM in plain integers. Not constant-time.

A polynomial is a list of n coefficients, lowest first.
"""

import hashlib
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

from Crypto.Cipher import Salsa20

from reference.ntru import Polynomial, cyclic_product, invert_mod_phi

Q = 2048
PADDING = 167


@dataclass(frozen=True)
class Parameters:
    identifier: int
    n: int
    d: int
    message_bytes: int
    padded_n: int

    @property
    def length_field(self) -> slice:
        return slice(self.n - PADDING - 8, self.n - PADDING)

    @property
    def trits_bytes(self) -> int:
        return (self.n + 4) // 5


PARAMETERS = {
    "ntru-kem-443": Parameters(0, 443, 115, 32, 448),
    "ntru-kem-743": Parameters(1, 743, 247, 48, 768),
}


class Generator:
    """The Salsa20 layer, which key generation hands on to encapsulation."""

    def __init__(self, key: bytes) -> None:
        self._key = key
        self._nonces = count()
        self.draws = self._draws()

    def block(self, length: int) -> bytes:
        nonce = next(self._nonces).to_bytes(8, "little")
        return Salsa20.new(self._key, nonce).encrypt(bytes(length))

    def _draws(self) -> Iterator[int]:
        while True:
            yield from struct.unpack(">511Q", self.block(8 * 511))


def keypair(name: str, generator: Generator) -> tuple[bytes, bytes]:
    p = PARAMETERS[name]
    secret = _pick(generator, p.n, p.d)
    g = _pick(generator, p.n, p.d)
    pk = _pack(p, cyclic_product(g, _invert(_expand(secret))))
    digits = [c % 3 for c in secret] + [0] * (-p.n % 5)
    packed = bytes(int("".join(map(str, digits[i : i + 5])), 3) for i in range(0, p.n, 5))
    return pk, pk[:1] + packed + pk


def encaps(name: str, pk: bytes, generator: Generator) -> tuple[bytes, bytes]:
    """(ct, ss)."""
    p = PARAMETERS[name]
    message = generator.block(p.message_bytes)
    m = _bits(message) + [0] * (p.n - PADDING - 8 * len(message))
    m[p.length_field] = _bits(bytes([len(message)]))
    return encaps_with(name, pk, m + _pick(generator, PADDING, 56))


def encaps_with(name: str, pk: bytes, m: Polynomial) -> tuple[bytes, bytes]:
    """(ct, the ss that acceptance would give) for any ternary m."""
    p = PARAMETERS[name]
    h = _unpack(p, pk)
    t = _blinded_key(p, m, h)
    masked = [_mod3(x + y) for x, y in zip(m, _mask(t), strict=True)]
    return _pack(p, [x + y for x, y in zip(t, masked, strict=True)]), _shared_secret(p, m, h)


def decaps(name: str, sk: bytes, ct: bytes) -> bytes | None:
    p = PARAMETERS[name]
    digits = [byte // power for byte in sk[1 : 1 + p.trits_bytes] for power in (81, 27, 9, 3, 1)]
    f = _expand([_mod3(digit) for digit in digits[: p.n]])
    h, c = _unpack(p, sk[1 + p.trits_bytes :]), _unpack(p, ct)
    masked = [_mod3((x + 1023) % Q - 1023) for x in cyclic_product(c, f)]
    t = [(x - y) % Q for x, y in zip(c, masked, strict=True)]
    m = [_mod3(x - y) for x, y in zip(masked, _mask(t), strict=True)]
    accepted = (
        _pack(p, c) == ct
        and _blinded_key(p, m, h) == t
        and m[p.length_field] == _bits(bytes([p.message_bytes]))
    )
    return _shared_secret(p, m, h) if accepted else None


def _expand(secret: Polynomial) -> Polynomial:
    return [3 * c + (i == 0) for i, c in enumerate(secret)]


def _invert(f: Polynomial) -> Polynomial:
    """This raises for the one f in 2^370 that key generation would draw again."""
    v = invert_mod_phi(f, 2)
    v = [c + 1 - sum(v) % 2 for c in v]
    for _ in range(4):
        v = [
            (2 * x - y) % Q for x, y in zip(v, cyclic_product(v, cyclic_product(f, v)), strict=True)
        ]
    assert [c % Q for c in cyclic_product(f, v)] == [1] + [0] * (len(f) - 1)
    return v


def _fields(number: int) -> list[int]:
    return [number >> shift & 1023 for shift in range(0, 60, 10)]


def _pick(generator: Generator, n: int, k: int) -> Polynomial:
    signs: dict[int, int] = {}
    for sign, total in ((1, k), (-1, 2 * k)):
        while len(signs) < total:
            for field in _fields(next(generator.draws)):
                if field < n and len(signs) < total:
                    signs.setdefault(field, sign)
    return [signs.get(i, 0) for i in range(n)]


def _blinded_key(p: Parameters, m: Polynomial, h: Polynomial) -> Polynomial:
    """3 r h."""
    chain = _chain(_hash(_wide(m)) + _hash(_wide(h)))
    numbers = (number for link in chain for number in struct.unpack("<8Q", link))
    signs: dict[int, int] = {}
    for sign, least in ((1, p.d + 1), (-1, p.d)):
        total = len(signs) + least
        while len(signs) < total:
            signs = {field: sign for field in _fields(next(numbers)) if field < p.n} | signs
    return [3 * c % Q for c in cyclic_product([signs.get(i, 0) for i in range(p.n)], h)]


def _mask(t: Polynomial) -> Polynomial:
    stream = (byte for link in _chain(_hash(_wide(t))) for byte in link)
    pairs = (byte >> shift & 3 for byte in stream for shift in (0, 2, 4, 6))
    return list(islice((pair - 1 for pair in pairs if pair != 3), len(t)))


def _shared_secret(p: Parameters, m: Polynomial, h: Polynomial) -> bytes:
    bits = sum((c & 1) << i for i, c in enumerate(m[: 8 * p.message_bytes]))
    key_hash = _hash(_wide(h + [0] * (p.padded_n - p.n)))
    return _hash(bits.to_bytes(p.message_bytes, "little") + key_hash)[: p.message_bytes]


def _hash(data: bytes) -> bytes:
    return hashlib.sha512(data).digest()


def _chain(link: bytes) -> Iterator[bytes]:
    while True:
        link = _hash(link)
        yield link


def _wide(a: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(a)}h", *a)


def _bits(data: bytes) -> list[int]:
    return [byte >> place & 1 for byte in data for place in range(8)]


def _mod3(value: int) -> int:
    return (value + 1) % 3 - 1


def _pack(p: Parameters, a: Polynomial) -> bytes:
    text = "".join(f"{c % Q:011b}" for c in a)
    text += "0" * (-len(text) % 8)
    return bytes([p.identifier]) + int(text, 2).to_bytes(len(text) // 8, "big")


def _unpack(p: Parameters, data: bytes) -> Polynomial:
    text = "".join(f"{byte:08b}" for byte in data[1:])
    return [int(text[11 * i : 11 * i + 11], 2) for i in range(p.n)]
