"""Whether the parts of an expanded ML-DSA key belong together.

Signing cannot tell: with a damaged key, it makes signatures that do not verify. So this computes
the public key again, as key generation does.
"""

import hashlib
import itertools

from kemsoc.firmware.kinds.signature import fips204
from kemsoc.firmware.kinds.signature.fips204 import N
from kemsoc.firmware.scheme import Scheme
from kemsoc.host.formats.pem import EncodingError

_Q, _ROOT = 8380417, 1753
_T0_BITS, _T1_BITS = 13, 10
# In the order in which the transform uses them, from index 1.
_ZETAS = [pow(_ROOT, int(f"{i:08b}"[::-1], 2), _Q) for i in range(N)]

_Polynomial = list[int]


def checked_public_half(scheme: Scheme, sk: bytes) -> bytes:
    p = fips204.PARAMETERS[scheme.name]
    rho, rest = sk[:32], sk[fips204.TR_IN_SK.stop :]
    width, count = (2 * p.eta).bit_length(), p.columns + p.rows
    small = _polynomials(rest, width, count)
    if max(map(max, small)) > 2 * p.eta:
        raise EncodingError("is damaged: a coefficient of s1 or s2 is out of range")
    small = [[p.eta - field for field in fields] for fields in small]
    s1, s2 = [_transformed(s) for s in small[: p.columns]], small[p.columns :]
    stored_t0 = _polynomials(rest[count * width * N // 8 :], _T0_BITS, p.rows)

    pk, half = rho, 1 << _T0_BITS - 1
    for row in range(p.rows):
        total = [0] * N
        for column, s in enumerate(s1):
            entry = _matrix_entry(rho, row, column)
            total = [t + a * b for t, a, b in zip(total, entry, s, strict=True)]
        t = [(a + b) % _Q for a, b in zip(_untransformed(total), s2[row], strict=True)]
        t1 = [value + half - 1 >> _T0_BITS for value in t]
        t0 = [half - value + (high << _T0_BITS) for value, high in zip(t, t1, strict=True)]
        if t0 != stored_t0[row]:
            raise EncodingError("is damaged: its t0 does not follow from its rho, s1 and s2")
        packed = sum(high << _T1_BITS * place for place, high in enumerate(t1))
        pk += packed.to_bytes(_T1_BITS * N // 8, "little")
    if fips204.tr_of(pk) != sk[fips204.TR_IN_SK]:
        raise EncodingError("is damaged: its stored hash is not that of its public key")
    return pk


def _polynomials(packed: bytes, width: int, count: int) -> list[_Polynomial]:
    return [fips204.fields(packed[place * width * N // 8 :], width) for place in range(count)]


def _matrix_entry(rho: bytes, row: int, column: int) -> _Polynomial:
    """Algorithm 30 of FIPS 204. A candidate fails once in 1,000, so twice as many are plenty."""
    stream = hashlib.shake_128(rho + bytes([column, row])).digest(2 * 3 * N)
    triples = zip(stream[::3], stream[1::3], stream[2::3], strict=True)
    candidates = (low | middle << 8 | (high & 0x7F) << 16 for low, middle, high in triples)
    return list(itertools.islice((value for value in candidates if value < _Q), N))


def _transformed(w: _Polynomial) -> _Polynomial:
    """The NTT: Algorithm 41 of FIPS 204."""
    w, zetas = list(w), iter(_ZETAS[1:])
    for length in (128, 64, 32, 16, 8, 4, 2, 1):
        for start in range(0, N, 2 * length):
            zeta = next(zetas)
            for j in range(start, start + length):
                product = zeta * w[j + length]
                w[j], w[j + length] = (w[j] + product) % _Q, (w[j] - product) % _Q
    return w


def _untransformed(w: _Polynomial) -> _Polynomial:
    """The inverse NTT: Algorithm 42 of FIPS 204."""
    w, zetas = list(w), reversed(_ZETAS)
    for length in (1, 2, 4, 8, 16, 32, 64, 128):
        for start in range(0, N, 2 * length):
            zeta = next(zetas)
            for j in range(start, start + length):
                w[j], w[j + length] = w[j] + w[j + length], zeta * (w[j + length] - w[j]) % _Q
    scale = pow(N, -1, _Q)
    return [value * scale % _Q for value in w]
