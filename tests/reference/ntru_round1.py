"""Round 1 NTRU Prime and NTRU-HRSS in plain integers. Not constant-time.

`decaps` gives None for a ciphertext that is rejected.
"""

import hashlib
from collections.abc import Sequence

from reference import ntru
from reference import ntru_prime as prime
from reference.ntru_prime import Polynomial

SNTRUP, NTRULPR, HRSS = NAMES = "sntrup4591761", "ntrulpr4591761", "ntruhrss701-r1"

_S, _L = prime.PARAMETERS["sntrup761"], prime.PARAMETERS["ntrulpr761"]
_ROUNDED_BYTES = 1015
_TRITS_BYTES = 140


def coin_bytes(name: str) -> int:
    return 4 * _S.p if name == SNTRUP else 32


def encaps(name: str, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
    """(ct, ss)."""
    if name == SNTRUP:
        return encaps_with(name, pk, prime.short(_S, coins, signed=True))
    return encaps_with(name, pk, coins if name == NTRULPR else _binomial(coins))


def encaps_with(name: str, pk: bytes, secret) -> tuple[bytes, bytes]:
    """(ct, the ss that acceptance would give), from r or, for HRSS, from m."""
    if name == SNTRUP:
        z = hashlib.sha512(prime.encode_small(secret)).digest()
        h = [digit - _S.half for digit in _decode(pk, 6144, 5, 8)]
        digits = prime.rounded_digits(_S, prime.product(h, secret, _S.q))
        return z[:32] + _encode_rounded(digits), z[32:]
    if name == NTRULPR:
        first = hashlib.sha512(secret).digest()
        z = hashlib.sha512(first[32:]).digest()
        digits, top = prime.lpr_encrypt(_L, pk[:32], _decode_rounded(pk[32:]), first[:32], secret)
        return z[:32] + _encode_rounded(digits) + top, z[32:]
    z = hashlib.shake_128(_pack_trits(secret)).digest(64 + _TRITS_BYTES)
    return ntru.encaps_with("ntruhrss701", pk, _binomial(z[:32]), secret)[0] + z[64:], z[32:64]


def decaps(name: str, sk: bytes, ct: bytes) -> bytes | None:
    if name == SNTRUP:
        pk = sk[2 * _S.small_bytes :]
        secret = prime.streamlined_decrypt(_S, sk, _decode_rounded(ct[32:]))
        if prime.weight(secret) != _S.w:
            return None
    elif name == NTRULPR:
        pk = sk[_L.small_bytes :]
        secret = prime.lpr_decrypt(_L, sk, _decode_rounded(ct[32:-128]), ct[-128:])
    else:
        pk, secret = sk[2 * _TRITS_BYTES :], _hrss_message(sk, ct[:-_TRITS_BYTES])
    rebuilt, ss = encaps_with(name, pk, secret)
    return ss if rebuilt == ct else None


def _decode(data: bytes, radix: int, digits: int, size: int) -> list[int]:
    numbers = (int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size))
    return [number // radix**k % radix for number in numbers for k in range(digits)][: _S.p]


def _decode_rounded(data: bytes) -> Polynomial:
    return [3 * digit - _S.half for digit in _decode(data, 1536, 3, 4)]


def _encode_rounded(digits: Sequence[int]) -> bytes:
    groups = (digits[i : i + 3] for i in range(0, len(digits), 3))
    numbers = (sum(digit * 1536**k for k, digit in enumerate(group)) for group in groups)
    return b"".join(number.to_bytes(4, "little") for number in numbers)[:_ROUNDED_BYTES]


def _binomial(seed: bytes) -> Polynomial:
    nibbles = prime.fields(hashlib.shake_128(seed + bytes(8)).digest(350), 4)
    return prime.centred([(x & 3).bit_count() - (x >> 2).bit_count() for x in [*nibbles, 0]], 3)


def _pack_trits(a: Polynomial) -> bytes:
    return bytes(sum(a[i + k] % 3 * 3**k for k in range(5)) for i in range(0, 700, 5))


def _hrss_message(sk: bytes, packed: bytes) -> Polynomial:
    f, f_inverse = (
        prime.centred([byte // 3**k for byte in sk[i:][:_TRITS_BYTES] for k in range(5)] + [0], 3)
        for i in (0, _TRITS_BYTES)
    )
    number = int.from_bytes(packed, "little")
    c = [number >> 13 * i & 8191 for i in range(700)]
    a = prime.centred(ntru.cyclic_product([*c, -sum(c)], f), 8192)
    m = ntru.cyclic_product(a, f_inverse)
    return prime.centred([x - m[-1] for x in m], 3)
