"""Saber by its definition, in plain integers and hashlib."""

from hashlib import sha3_256, sha3_512, shake_128

from reference.ntru import cyclic_product
from reference.ntt_schemes import fields, packed

N = 256
# l, eta, the bits of T, and h2.
PARAMETERS = {"lightsaber": (2, 5, 3, 196), "saber": (3, 4, 4, 228), "firesaber": (4, 3, 6, 252)}
NAMES = list(PARAMETERS)


def dot(left, right):
    """The sum of products, over the integers and modulo x^256 + 1."""
    wholes = [cyclic_product(a + [0] * N, b + [0] * N) for a, b in zip(left, right, strict=True)]
    return [sum(whole[k] - whole[N + k] for whole in wholes) for k in range(N)]


def _cut(values, size):
    return [values[first : first + size] for first in range(0, len(values), size)]


def _vector(data, width):
    return [fields(part, width) for part in _cut(data, 32 * width)]


def _matrix(rho, rank):
    return _cut(_vector(shake_128(rho).digest(416 * rank * rank), 13), rank)


def _secret(seed, rank, eta):
    ones = [x.bit_count() for x in fields(shake_128(seed).digest(64 * eta * rank), eta)]
    return _cut([plus - minus for plus, minus in _cut(ones, 2)], N)


def _rounded(rows, s):
    return b"".join(packed([(x + 4) % 8192 // 8 for x in dot(row, s)], 10) for row in rows)


def _hash(data):
    return sha3_256(data).digest()


def keypair(name, coins):
    rank, eta, *_ = PARAMETERS[name]
    rho, s = shake_128(coins[:32]).digest(32), _secret(coins[32:64], rank, eta)
    pk = _rounded(zip(*_matrix(rho, rank), strict=True), s) + rho
    return pk, b"".join(packed([x % 8192 for x in p], 13) for p in s) + pk + _hash(pk) + coins[64:]


def _encrypt(name, pk, pk_hash, m):
    """The ciphertext, and the key that goes with it."""
    rank, eta, t_bits, _ = PARAMETERS[name]
    key, r = _cut(sha3_512(m + pk_hash).digest(), 32)
    s = _secret(r, rank, eta)
    pairs = zip(dot(_vector(pk[:-32], 10), s), fields(m, 1), strict=True)
    c = [(x + 4 - 512 * bit) % 1024 >> 10 - t_bits for x, bit in pairs]
    return _rounded(_matrix(pk[-32:], rank), s) + packed(c, t_bits), key


def encaps(name, pk, coins):
    ct, key = _encrypt(name, pk, _hash(pk), _hash(coins))
    return ct, _hash(key + _hash(ct))


def decaps(name, sk, ct):
    rank, _, t_bits, h2 = PARAMETERS[name]
    v = dot(_vector(ct[: 320 * rank], 10), _vector(sk[: 416 * rank], 13))
    pairs = zip(v, fields(ct[320 * rank :], t_bits), strict=True)
    m = packed([(x + h2 - (c << 10 - t_bits)) % 1024 // 512 for x, c in pairs], 1)
    again, key = _encrypt(name, sk[416 * rank : -64], sk[-64:-32], m)
    return _hash((key if again == ct else sk[-32:]) + _hash(ct))


def rejection_key(sk, ct):
    return _hash(sk[-32:] + _hash(ct))
