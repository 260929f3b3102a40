"""Round 3 NTRU (HPS and HRSS) in plain integers. Not constant-time.

A polynomial is a list of n coefficients, lowest first, and Phi is 1 + x + ... + x^(n-1).
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from reference.drbg import Drbg

Polynomial = list[int]
REJECTION_KEY_BYTES = 32


@dataclass(frozen=True)
class Parameters:
    n: int
    log_q: int
    hrss: bool = False

    @property
    def q(self) -> int:
        return 1 << self.log_q

    @property
    def weight(self) -> int:
        """The number of non-zero coefficients in HPS's g and m."""
        return self.q // 8 - 2

    @property
    def trits_bytes(self) -> int:
        return (self.n - 1 + 4) // 5

    @property
    def packed_bytes(self) -> int:
        return ((self.n - 1) * self.log_q + 7) // 8

    @property
    def sample_bytes(self) -> int:
        """The coins of an encapsulation. Key generation takes these and the rejection key."""
        return (self.n - 1) + (self.n - 1 if self.hrss else 30 * (self.n - 1) // 8)

    @property
    def sizes(self) -> dict[str, int]:
        sk = 2 * self.trits_bytes + self.packed_bytes + REJECTION_KEY_BYTES
        return {"seed": 48, "pk": self.packed_bytes, "sk": sk, "ct": self.packed_bytes, "ss": 32}


PARAMETERS = {
    "ntruhps2048509": Parameters(509, 11),
    "ntruhps2048677": Parameters(677, 11),
    "ntruhps4096821": Parameters(821, 12),
    "ntruhrss701": Parameters(701, 13, hrss=True),
}


def keypair(name: str, coins: bytes) -> tuple[bytes, bytes]:
    """(pk, sk), from both draws joined."""
    p = PARAMETERS[name]
    assert len(coins) == p.sample_bytes + REJECTION_KEY_BYTES
    f, g = _sample_pair(p, coins[: p.sample_bytes])
    if p.hrss:
        f, g = _correlate(f), _times_x_minus_1(_correlate(g))
    g = [3 * c for c in g]
    v = _invert_mod_q(cyclic_product(g, f), p.q)
    h = cyclic_product(v, cyclic_product(g, g))
    h_inverse = _mod_phi(cyclic_product(v, cyclic_product(f, f)), p.q)
    sk = _pack_trits(f) + _pack_trits(invert_mod_phi(f, 3)) + _pack(p, h_inverse)
    return _pack(p, h), sk + coins[p.sample_bytes :]


def encaps(name: str, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
    """(ct, ss)."""
    p = PARAMETERS[name]
    assert len(coins) == p.sample_bytes
    return encaps_with(name, pk, *_sample_pair(p, coins))


def encaps_with(name: str, pk: bytes, r: Polynomial, m: Polynomial) -> tuple[bytes, bytes]:
    """(ct, the ss that acceptance would give) for any r and m whose last coefficients are 0.

    A coefficient of 2 in r fails only the range check. An HPS message with one +1 and one -1 too
    few fails only the weight check; an unbalanced one also spoils the coefficient that ct omits.
    """
    p = PARAMETERS[name]
    assert len(pk) == p.packed_bytes
    masked = cyclic_product(r, _unpack_sum_zero(p, pk))
    c = [x + y for x, y in zip(masked, _lift(p, m), strict=True)]
    return _pack(p, c), _shared_secret(r, m)


def decaps(name: str, sk: bytes, ct: bytes) -> bytes:
    r, m, failed = _decrypt(PARAMETERS[name], sk, ct)
    if failed:
        return hashlib.sha3_256(sk[-REJECTION_KEY_BYTES:] + ct).digest()
    return _shared_secret(r, m)


def failed_checks(name: str, sk: bytes, ct: bytes) -> set[str]:
    """Which of the acceptance checks "padding", "range" and "weight" a ciphertext fails."""
    return _decrypt(PARAMETERS[name], sk, ct)[2]


def kat_coins(name: str, seed: bytes) -> tuple[bytes, bytes]:
    """The coins of key generation and of encapsulation in the known-answer record of `seed`."""
    drbg, length = Drbg(seed), PARAMETERS[name].sample_bytes
    return drbg.generate(length) + drbg.generate(REJECTION_KEY_BYTES), drbg.generate(length)


def cyclic_product(a: Sequence[int], b: Sequence[int]) -> Polynomial:
    """a * b in Z[x]/(x^n - 1), by one product of big integers."""
    n = len(a)
    assert len(b) == n
    bound = n * max(1, *map(abs, a)) * max(1, *map(abs, b))
    width = bound.bit_length() // 8 + 1
    # Half a digit's range is added to every digit, so that negative ones borrow nothing.
    bias = 1 << (8 * width - 1)
    biases = bias.to_bytes(width, "little") * n

    def evaluate(polynomial: Sequence[int]) -> int:
        digits = b"".join([(c + bias).to_bytes(width, "little") for c in polynomial])
        return int.from_bytes(digits, "little") - int.from_bytes(biases, "little")

    product = evaluate(a) * evaluate(b) + int.from_bytes(2 * biases, "little")
    data = product.to_bytes(2 * n * width, "little")
    full = [int.from_bytes(data[i : i + width], "little") for i in range(0, len(data), width)]
    return [low + high - 2 * bias for low, high in zip(full[:n], full[n:], strict=True)]


def invert_mod_phi(a: Sequence[int], p: int) -> Polynomial:
    """1/a modulo the prime p and Phi, by Euclid: coefficients in [0, p), the last one 0."""
    n = len(a)
    # Invariant: s * a = r and t * a = u, modulo p and x^n - 1, up to multiples of Phi.
    r, s = [1] * n, [0] * n
    u, t = _trimmed(_mod_phi(a, p)), [1] + [0] * (n - 1)
    while len(u) > 1:
        while len(r) >= len(u):
            shift, factor = len(r) - len(u), r[-1] * pow(u[-1], -1, p)
            r = _trimmed([(x - factor * y) % p for x, y in zip(r, [0] * shift + u, strict=True)])
            s = [(x - factor * y) % p for x, y in zip(s, t[-shift:] + t[:-shift], strict=True)]
        r, s, u, t = u, t, r, s
    if not u:
        raise ValueError("the polynomial has no inverse")
    return _mod_phi([c * pow(u[0], -1, p) for c in t], p)


def _decrypt(p: Parameters, sk: bytes, ct: bytes) -> tuple[Polynomial, Polynomial, set[str]]:
    assert (len(sk), len(ct)) == (p.sizes["sk"], p.sizes["ct"])
    f = _unpack_trits(p, sk[: p.trits_bytes])
    f_inverse = _unpack_trits(p, sk[p.trits_bytes : 2 * p.trits_bytes])
    h_inverse = [*_fields(sk[2 * p.trits_bytes : -REJECTION_KEY_BYTES], p.log_q, p.n - 1), 0]
    c = _unpack_sum_zero(p, ct)

    a = _centred(cyclic_product(c, f), p.q)
    m = _centred(_mod_phi(cyclic_product(a, f_inverse), 3), 3)
    masked = [x - y for x, y in zip(c, _lift(p, m), strict=True)]
    r = _centred(_mod_phi(cyclic_product(masked, h_inverse), p.q), p.q)
    passed = {
        "padding": int.from_bytes(ct, "little") >> ((p.n - 1) * p.log_q) == 0,
        "range": set(r) <= {-1, 0, 1},
        "weight": p.hrss or m.count(1) == m.count(-1) == p.weight // 2,
    }
    return r, m, {check for check, good in passed.items() if not good}


def _shared_secret(r: Polynomial, m: Polynomial) -> bytes:
    return hashlib.sha3_256(_pack_trits(r) + _pack_trits(m)).digest()


def _lift(p: Parameters, m: Polynomial) -> Polynomial:
    if not p.hrss:
        return m
    # Add the multiple of Phi that makes m vanish at 1; then x - 1 divides it, by running sums.
    k = -sum(m) * pow(p.n, -1, 3)
    quotient = [-total for total in accumulate(c + k for c in m)]
    return _times_x_minus_1(_centred(_mod_phi(quotient, 3), 3))


def _invert_mod_q(a: Polynomial, q: int) -> Polynomial:
    """Newton's iteration squares the modulus in which v is right."""
    v, modulus = invert_mod_phi(a, 2), 2
    while modulus < q:
        correction = [-c for c in cyclic_product(a, v)]
        correction[0] += 2
        v, modulus = _mod_phi(cyclic_product(v, correction), q), modulus**2
    return v


def _times_x_minus_1(a: Polynomial) -> Polynomial:
    return [a[i - 1] - a[i] for i in range(len(a))]


def _mod_phi(a: Sequence[int], modulus: int) -> Polynomial:
    return [(c - a[-1]) % modulus for c in a]


def _centred(a: Sequence[int], modulus: int) -> Polynomial:
    half = modulus // 2
    return [(c + half) % modulus - half for c in a]


def _trimmed(a: Polynomial) -> Polynomial:
    while a and a[-1] == 0:
        a.pop()
    return a


def _sample_pair(p: Parameters, coins: bytes) -> tuple[Polynomial, Polynomial]:
    first, rest = coins[: p.n - 1], coins[p.n - 1 :]
    second = rest if p.hrss else _fixed_weight_digits(p, rest)
    return _centred([*first, 0], 3), _centred([*second, 0], 3)


def _fixed_weight_digits(p: Parameters, coins: bytes) -> list[int]:
    digits = [1] * (p.weight // 2) + [2] * (p.weight // 2) + [0] * (p.n - 1 - p.weight)
    keys = [4 * v + t for v, t in zip(_fields(coins, 30, p.n - 1), digits, strict=True)]
    return [key % 4 for key in sorted(_centred(keys, 2**32))]


def _correlate(a: Polynomial) -> Polynomial:
    if sum(x * y for x, y in pairwise(a)) >= 0:
        return a
    return [c if i % 2 else -c for i, c in enumerate(a)]


def _fields(data: bytes, bits: int, count: int) -> list[int]:
    value, mask = int.from_bytes(data, "little"), (1 << bits) - 1
    return [value >> (bits * i) & mask for i in range(count)]


def _pack(p: Parameters, a: Polynomial) -> bytes:
    value = sum(c % p.q << (p.log_q * i) for i, c in enumerate(a[:-1]))
    return value.to_bytes(p.packed_bytes, "little")


def _unpack_sum_zero(p: Parameters, data: bytes) -> Polynomial:
    a = _fields(data, p.log_q, p.n - 1)
    return [*a, -sum(a) % p.q]


def _pack_trits(a: Polynomial) -> bytes:
    a = a[:-1]
    return bytes(sum(c % 3 * 3**k for k, c in enumerate(a[i : i + 5])) for i in range(0, len(a), 5))


def _unpack_trits(p: Parameters, data: bytes) -> Polynomial:
    digits = [byte // power for byte in data for power in (1, 3, 9, 27, 81)]
    return _centred([*digits[: p.n - 1], 0], 3)
