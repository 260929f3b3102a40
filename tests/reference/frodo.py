"""FrodoKEM-SHAKE from its definition, on lists of integers."""

import hashlib
import operator
import struct
from typing import NamedTuple


class Parameters(NamedTuple):
    n: int
    d: int
    b: int
    table: tuple[int, ...]


# fmt: off
_TABLE_640 = (4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689, 32745, 32762, 32766,
              32767)
_TABLE_976 = (5638, 15915, 23689, 28571, 31116, 32217, 32613, 32731, 32760, 32766, 32767)
_TABLE_1344 = (9142, 23462, 30338, 32361, 32725, 32765, 32767)
# fmt: on
PARAMETERS = {
    "frodokem640shake": Parameters(640, 15, 2, _TABLE_640),
    "frodokem976shake": Parameters(976, 16, 3, _TABLE_976),
    "frodokem1344shake": Parameters(1344, 16, 4, _TABLE_1344),
}
# For tests alone. The first fills no register, and the rows of its ciphertext are not aligned.
TINY = {
    "frodokem72shake": Parameters(72, 15, 2, _TABLE_640),
    "frodokem64shake": Parameters(64, 16, 3, _TABLE_976),
}


def _hash(p, data, length):
    return (hashlib.shake_128 if p.b == 2 else hashlib.shake_256)(data).digest(length)


def _words(data):
    return struct.unpack(f"<{len(data) // 2}H", data)


def _rows(entries, width):
    return [entries[i : i + width] for i in range(0, len(entries), width)]


def _a(p, rho):
    seeds = (i.to_bytes(2, "little") + rho for i in range(p.n))
    return [_words(hashlib.shake_128(seed).digest(2 * p.n)) for seed in seeds]


def _noise(p, seed, count):
    words = _words(_hash(p, seed, 2 * count))
    return [(-1) ** w * sum(entry < w // 2 for entry in p.table) for w in words]


def _product(left_rows, right_columns, addend):
    dots = (sum(map(operator.mul, row, column)) for row in left_rows for column in right_columns)
    return [dot + extra for dot, extra in zip(dots, addend, strict=True)]


def _columns(rows):
    return list(zip(*rows, strict=True))


def _pack(p, entries):
    bits = "".join(f"{entry % 2**p.d:0{p.d}b}" for entry in entries)
    return int(bits, 2).to_bytes(len(bits) // 8, "big")


def _unpack(p, data):
    return [int(field, 2) for field in _rows("".join(f"{byte:08b}" for byte in data), p.d)]


def keypair(p, coins):
    key = 8 * p.b
    z, sigma, rho = coins[:key], coins[key : 2 * key], _hash(p, coins[2 * key :], 16)
    s, e = _rows(_noise(p, b"\x5f" + sigma, 16 * p.n), 8 * p.n)
    pk = rho + _pack(p, _product(_a(p, rho), _rows(s, p.n), e))
    return pk, z + pk + struct.pack(f"<{len(s)}h", *s) + _hash(p, pk, key)


def _encrypt(p, pk, pk_hash, m):
    r, key = _rows(_hash(p, pk_hash + m, 2 * len(m)), len(m))
    s, e1, e2 = _rows(_noise(p, b"\x96" + r, 16 * p.n + 64), 8 * p.n)
    fields = (int.from_bytes(m, "little") >> (p.b * i) & (2**p.b - 1) for i in range(64))
    addend = [e + field * 2 ** (p.d - p.b) for e, field in zip(e2, fields, strict=True)]
    u = _product(_rows(s, p.n), _columns(_a(p, pk[:16])), e1)
    c = _product(_rows(s, p.n), _columns(_rows(_unpack(p, pk[16:]), 8)), addend)
    return _pack(p, u + c), key


def encaps(p, pk, m):
    ct, key = _encrypt(p, pk, _hash(p, pk, len(m)), m)
    return ct, _hash(p, ct + key, len(m))


def rejection_key(p, sk, ct):
    return _hash(p, ct + sk[: 8 * p.b], 8 * p.b)


def decaps(p, sk, ct):
    size = 8 * p.b
    pk, s = sk[size : -size - 16 * p.n], _words(sk[-size - 16 * p.n : -size])
    entries, step = _unpack(p, ct), 2 ** (p.d - p.b)
    minus_u = _rows([-entry for entry in entries[:-64]], p.n)
    noisy = _product(minus_u, _rows(s, p.n), entries[-64:])
    m = sum((x % 2**p.d + step // 2) // step % 2**p.b << (p.b * i) for i, x in enumerate(noisy))
    again, key = _encrypt(p, pk, sk[-size:], m.to_bytes(size, "little"))
    return _hash(p, ct + key, size) if again == ct else rejection_key(p, sk, ct)
