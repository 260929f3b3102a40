"""NTRUEncrypt SVES in plain integers and hashlib, with true rejection sampling."""

import hashlib
import itertools
from typing import NamedTuple

from reference.drbg import Drbg
from reference.ntru import cyclic_product

Q = 2048


class Set(NamedTuple):
    n: int
    d: int
    d_g: int
    s: int
    longest: int
    c: int
    hash: str
    oid: bytes


SETS = {
    "ees401ep1": Set(401, 113, 133, 14, 60, 11, "sha1", b"\0\2\4"),
    "ees1087ep1": Set(1087, 63, 362, 24, 178, 13, "sha256", b"\0\5\5"),
    "ees1499ep1": Set(1499, 79, 499, 32, 247, 13, "sha256", b"\0\6\5"),
}


def centred(values, modulus):
    return [(value + modulus // 2) % modulus - modulus // 2 for value in values]


def added(a, b, factor=1):
    return [x + factor * y for x, y in zip(a, b, strict=True)]


def product(a, b):
    return centred(cyclic_product(centred(a, Q), centred(b, Q)), Q)


def pack(values, width):
    bits = "".join(f"{value % 2**width:0{width}b}" for value in values)
    return bytes(int(bits[i : i + 8].ljust(8, "0"), 2) for i in range(0, len(bits), 8))


def fields(data, width):
    """Zero bits follow the data without end."""
    bits = (bit for byte in itertools.chain(data, itertools.repeat(0)) for bit in f"{byte:08b}")
    while True:
        yield int("".join(itertools.islice(bits, width)), 2)


def unpack(data, width, count):
    bits = "".join(f"{byte:08b}" for byte in data).ljust(width * count, "0")
    return [int(bits[i : i + width], 2) for i in range(0, width * count, width)]


def stream(p, seed):
    z = hashlib.new(p.hash, seed).digest()
    for counter in itertools.count():
        yield from hashlib.new(p.hash, z + counter.to_bytes(4, "big")).digest()


def indices(p, seed, count):
    """And the number of candidates that it took to find them."""
    found = {}
    for used, value in enumerate(fields(stream(p, seed), p.c), start=1):
        if value < 2**p.c // p.n * p.n:
            found[value % p.n] = None
        if len(found) == count:
            return list(found), used


def placed(p, positions, plus):
    signs = {position: 1 if k < plus else -1 for k, position in enumerate(positions)}
    return [signs.get(i, 0) for i in range(p.n)]


def ternary(p, seed, plus, minus):
    return placed(p, indices(p, seed, plus + minus)[0], plus)


def digits_of(data):
    return (byte // 3**k % 3 for byte in data for k in range(5))


def mask(p, t):
    kept = (byte for byte in stream(p, pack(t, 2)) if byte < 243)
    return list(itertools.islice(digits_of(kept), p.n))


def embed(p, data):
    return [digit for value in unpack(data, 3, p.n // 2) for digit in divmod(value, 3)] + [0]


def is_balanced(p, masked):
    return all(masked.count(value) >= p.d for value in (-1, 0, 1))


def public_polynomial(p, key):
    return unpack(key[5:], 11, p.n)


def secret_polynomial(p, sk):
    stored = sk[5 + -(-p.n * 11 // 8) :]
    if p.n == 401:
        return centred(digits_of(stored), 3)[: p.n]
    return placed(p, unpack(stored, 11, 2 * p.d), p.d)


def is_key_pair(p, pk, sk, f_seed, g_seed):
    """h = 3g/f is the only h with hf = 3g, so no inversion is needed."""
    big_f, g = ternary(p, f_seed, p.d, p.d), ternary(p, g_seed, p.d_g + 1, p.d_g)
    h = public_polynomial(p, pk)
    return (
        pk == b"\1\3" + p.oid + pack(h, 11)
        and sk.startswith(b"\2" + pk[1:])
        and secret_polynomial(p, sk) == big_f
        and centred(added(h, product(h, big_f), 3), Q) == [3 * value for value in g]
    )


def blinding(p, key, message, salt):
    r = ternary(p, p.oid + message + salt + key[5 : 5 + p.s], p.d, p.d)
    return product(public_polynomial(p, key), r)


def sealed(p, t, embedded):
    """The ciphertext of any embedded digits under any t, and whether it passes the weight test."""
    masked = centred(added(embedded, mask(p, t)), 3)
    return pack(added(t, masked), 11), is_balanced(p, masked)


def attempt(p, pk, message, salt):
    embedded = embed(p, salt + bytes([len(message)]) + message)
    return sealed(p, blinding(p, pk, message, salt), embedded)


def encrypt(p, pk, message, draw):
    """The ciphertext and the accepted salt."""
    while True:
        salt = draw(p.s)
        ct, is_accepted = attempt(p, pk, message, salt)
        if is_accepted:
            return ct, salt


def decrypt(p, sk, ct):
    """The message, and the names of the checks that fail."""
    c = unpack(ct, 11, p.n)
    masked = centred(centred(added(c, product(c, secret_polynomial(p, sk)), 3), Q), 3)
    t = centred(added(c, masked, -1), Q)
    digits = [value % 3 for value in added(masked, mask(p, t), -1)]
    pairs = [3 * high + low for high, low in zip(digits[::2], digits[1::2], strict=False)]
    data = pack(pairs, 3)
    salt, length, rest = data[: p.s], data[p.s], data[p.s + 1 :]
    message = rest[: min(length, p.longest)]
    failed = {
        "weight": not is_balanced(p, masked),
        "pair": 8 in pairs,
        "length": length > p.longest,
        "padding": any(rest[len(message) :]),
        "last": digits[-1] != 0,
        "blinding": blinding(p, sk, message, salt) != t,
    }
    return message, {name for name, has_failed in failed.items() if has_failed}


def is_record(p, seed, record):
    """Whether these are the known answers of a seed."""
    draw = Drbg(seed).generate
    return (
        is_key_pair(p, record["pk"], record["sk"], draw(2 * p.s), draw(2 * p.s))
        and record["msg"] == draw(len(record["msg"]))
        and (record["ct"], record["b"]) == encrypt(p, record["pk"], record["msg"], draw)
    )
