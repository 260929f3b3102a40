"""Inputs that meet each rule of ML-DSA at its edge, built with dilithium-py's arithmetic."""

import functools
import hashlib
import itertools
import random
from typing import NamedTuple

from dilithium_py import ml_dsa
from dilithium_py.utilities.utils import high_bits, low_bits

N, Q = 256, 8380417
ORACLES = {f"ml-dsa-{size}": getattr(ml_dsa, f"ML_DSA_{size}") for size in (44, 65, 87)}
RHO, RND = bytes(range(32)), bytes(32)
PURE_PREFIX = b"\0\0"


def shake(data, length):
    return hashlib.shake_256(data).digest(length)


def vector(oracle, rows):
    return oracle.M.vector([oracle.R([x % Q for x in row]) for row in rows])


def rows_of(polynomials):
    each = itertools.chain(*polynomials._data)
    return [[(x + Q // 2) % Q - Q // 2 for x in polynomial.coeffs] for polynomial in each]


def packed(rows, width, offset):
    fields = (offset - x for row in rows for x in row)
    number = sum(field << width * i for i, field in enumerate(fields))
    return number.to_bytes(len(rows) * N * width // 8, "little")


def zeros(count):
    return [[0] * N for _ in range(count)]


@functools.cache
def _matrix(oracle):
    return oracle._expand_matrix_from_seed(RHO)


def _times_matrix(oracle, polynomials):
    return (_matrix(oracle) @ polynomials.to_ntt()).from_ntt()


# Signatures that break one rule.


class Signed(NamedTuple):
    """`broken` are the rules that it breaks. Its final comparison holds, unless that is one."""

    pk: bytes
    message: bytes
    signature: bytes
    broken: set[str]


def read_hint(oracle, encoded):
    """The hint that a verifier without any of the rules would read, and the rules it breaks."""
    hint, broken, index = zeros(oracle.k), set(), 0
    for row, end in zip(hint, encoded[oracle.omega :], strict=True):
        places = encoded[index:end]
        found = {
            "falling counts": end < index,
            "a count above omega": end > oracle.omega,
            "a repeated place": any(a == b for a, b in itertools.pairwise(places)),
            "falling places": any(a > b for a, b in itertools.pairwise(places)),
        }
        broken |= {rule for rule, breaks in found.items() if breaks}
        for place in places:
            row[place] = 1
        index = max(index, end)
    return hint, broken | ({"an unused byte"} if any(encoded[index : oracle.omega]) else set())


def _signed(oracle, places, counts, z_at=(0, 0), z=0, spoils=None):
    """Under a key with t1 = 0, c plays no part in w, so any z and any hint can be given a c~."""
    pk, message = RHO + bytes(320 * oracle.k), b"one rule at a time"
    response = [list(range(-N // 2, N // 2)) for _ in range(oracle.l)]
    response[z_at[0]][z_at[1]] = z
    encoded = bytes(places).ljust(oracle.omega, b"\0") + bytes(counts)
    hint, broken = read_hint(oracle, encoded)
    if abs(z) >= oracle.gamma_1 - oracle.beta:
        broken.add("the bound on z")
    w = _times_matrix(oracle, vector(oracle, response))
    w1 = vector(oracle, hint).use_hint(w, 2 * oracle.gamma_2).bit_pack_w(oracle.gamma_2)
    mu = shake(shake(pk, 64) + PURE_PREFIX + message, 64)
    c_tilde = bytearray(shake(mu + w1, oracle.c_tilde_bytes))
    if spoils is not None:
        c_tilde[spoils] ^= 0x80
        broken.add("the comparison")
    z_bytes = packed(response, oracle.gamma_1.bit_length(), oracle.gamma_1)
    return Signed(pk, message, bytes(c_tilde) + z_bytes + encoded, broken)


@functools.cache
def edge_signatures(name):
    """By description. Those that break no rule show that only the rule refuses the others."""
    oracle = ORACLES[name]
    k, omega, bound = oracle.k, oracle.omega, oracle.gamma_1 - oracle.beta
    signed = functools.partial(_signed, oracle)
    with_z = functools.partial(signed, [], [0] * k)
    return {
        "the largest z": with_z(z=bound - 1),
        "the smallest z": with_z(z=1 - bound, z_at=(-1, -1)),
        "z at its bound": with_z(z=bound),
        "z at minus its bound": with_z(z=-bound, z_at=(-1, -1)),
        "the first and last places, twice": signed([0, 255, 0, 255], [2] * (k - 1) + [4]),
        "one place in two polynomials": signed([7, 7], [1] + [2] * (k - 1)),
        "omega places": signed(range(omega), [omega] * k),
        "a repeated place": signed([7, 7], [2] * k),
        "a repeated place 0, at the end": signed([5, 0, 0], [1] * (k - 1) + [3]),
        "falling places": signed([9, 7], [2] * k),
        "the first unused byte": signed([7, 9, 1], [2] * k),
        "the last unused byte": signed([7, *[0] * (omega - 2), 1], [1] * k),
        "a count above omega": signed(range(omega), [omega] * (k - 1) + [omega + 1]),
        "falling counts": signed([7, 9], [2, 1] + [2] * (k - 2)),
        "a last count that falls": signed([0], [1] * (k - 1) + [0]),
        "the first byte of c~": signed([], [0] * k, spoils=0),
        "the last byte of c~": signed([], [0] * k, spoils=-1),
    }


# Secret keys whose first attempt ends at the edge of one test.


class Attempt(NamedTuple):
    """What an attempt computes before it uses s1, s2 or t0."""

    y: list[list[int]]
    w: list[list[int]]
    c_tilde: bytes
    c: list[int]


def attempt(oracle, sk, mu, rnd, number=0):
    y = oracle._expand_mask_vector(shake(sk[32:64] + rnd + mu, 64), number * oracle.l)
    matrix = _matrix(oracle) if sk[:32] == RHO else oracle._expand_matrix_from_seed(sk[:32])
    w = (matrix @ y.to_ntt()).from_ntt()
    w1 = w.high_bits(2 * oracle.gamma_2).bit_pack_w(oracle.gamma_2)
    c_tilde = shake(mu + w1, oracle.c_tilde_bytes)
    c = oracle.R.sample_in_ball(c_tilde, oracle.tau).coeffs
    return Attempt(rows_of(y), rows_of(w), c_tilde, list(c))


def _plus_product(rows, sign, c, factors):
    def add(row, factor):
        cycle = [*factor, *(-x for x in factor)] * 2
        starts = (2 * N - p if sign * x > 0 else N - p for p, x in enumerate(c) if x)
        rotations = [cycle[start : start + N] for start in starts] if any(factor) else []
        return list(map(sum, zip(row, *rotations, strict=True)))

    return list(itertools.starmap(add, zip(rows, factors, strict=True)))


def tested(oracle, made, s1, s2, t0):
    """By test, in the order of the firmware: the values that it bounds, and the bound."""
    step = 2 * oracle.gamma_2
    r = _plus_product(made.w, -1, made.c, s2)
    c_t0 = _plus_product(zeros(oracle.k), 1, made.c, t0)
    pairs = zip(itertools.chain(*r), itertools.chain(*c_t0), strict=True)
    hint = [e != 0 and high_bits(x + e, step, Q) != high_bits(x, step, Q) for x, e in pairs]
    return {
        "r0": ([[low_bits(x, step, Q) for x in row] for row in r], oracle.gamma_2 - oracle.beta),
        "z": (_plus_product(made.y, 1, made.c, s1), oracle.gamma_1 - oracle.beta),
        "c t0": (c_t0, oracle.gamma_2),
        "ones": ([[sum(hint)]], oracle.omega + 1),
    }


def excesses(tests):
    """By test, how far the norm is past its bound. 0 fails by equality, and -1 passes by one."""
    return {
        name: max(map(abs, itertools.chain(*rows))) - bound for name, (rows, bound) in tests.items()
    }


class Edge(NamedTuple):
    """Signing `mu` passes its first attempt, whose hash is `c_tilde`, exactly if `passes`."""

    sk: bytes
    mu: bytes
    c_tilde: bytes
    passes: bool


def secret_key(oracle, s1, s2, t0):
    """No public key fits it, which signing cannot tell."""
    short = packed(s1 + s2, (2 * oracle.eta).bit_length(), oracle.eta)
    return RHO + bytes(96) + short + packed(t0, 13, 4096)


def _factor_reaching(c, place, value):
    """A factor of least norm whose product with c has that value at that place."""
    factor, terms = [0] * N, [(p, x) for p, x in enumerate(c) if x]
    for index, (p, x) in enumerate(terms):
        factor[(place - p) % N] = (value + index) // len(terms) * (x if p <= place else -x)
    return factor


@functools.cache
def _first_attempt(oracle, number):
    mu = shake(bytes([number]), 64)
    made = attempt(oracle, RHO + bytes(32), mu, RND)
    return mu, made, tested(oracle, made, zeros(oracle.l), zeros(oracle.k), zeros(oracle.k))


def _edge(oracle, test, sign, excess):
    for number in range(256):
        mu, made, untouched = _first_attempt(oracle, number)
        if any(found >= 0 for name, found in excesses(untouched).items() if name != test):
            continue
        for key in _keys_to_try(oracle, made, test, untouched[test], sign, excess):
            found = excesses(tested(oracle, made, *key))
            if found.pop(test) == excess and max(found.values()) < 0:
                return Edge(secret_key(oracle, *key), mu, made.c_tilde, excess < 0)
    raise AssertionError(f"no key meets the edge of {test}")


def _keys_to_try(oracle, made, test, untouched, sign, excess):
    s1, s2, t0 = zeros(oracle.l), zeros(oracle.k), zeros(oracle.k)
    if test == "ones":
        # A larger t0 makes more ones, so the size of a fixed pattern homes in on their number.
        pattern = [random.Random(i).choices((-1, 1), k=N) for i in range(oracle.k)]
        size = 3000
        for _ in range(12):
            t0 = [[size * x for x in row] for row in pattern]
            yield s1, s2, t0
            miss = excesses(tested(oracle, made, s1, s2, t0))[test] - excess
            size = min(4095, size - 25 * miss)
        return
    rows, bound = untouched
    _, i, place = max((sign * x, i, j) for i, row in enumerate(rows) for j, x in enumerate(row))
    missing = sign * (bound + excess) - rows[i][place]
    if test == "c t0" or abs(missing) <= oracle.beta:
        changed = {"z": s1, "r0": s2, "c t0": t0}[test]
        changed[i] = _factor_reaching(made.c, place, -missing if test == "r0" else missing)
        yield s1, s2, t0


@functools.cache
def edge_keys(name):
    """By description. Only in ML-DSA-44 can c t0 reach its bound."""
    oracle = ORACLES[name]
    norms = ["r0", "z", *["c t0"] * (oracle.tau * 4096 >= oracle.gamma_2)]
    return {
        f"{test}, {side}, {outcome}": _edge(oracle, test, sign, excess)
        for test, sign in [*itertools.product(norms, (1, -1)), ("ones", 1)]
        for side in ["above" if sign > 0 else "below"]
        for outcome, excess in (("passing by one", -1), ("failing by equality", 0))
    }


def with_field(oracle, sk, index, value):
    """The key with another value in that field of s1 || s2."""
    width = (2 * oracle.eta).bit_length()
    shift = 8 * 128 + width * index
    number = int.from_bytes(sk, "little") & ~((1 << width) - 1 << shift) | value << shift
    return number.to_bytes(len(sk), "little")


@functools.cache
def exhausting_key():
    """An ML-DSA-44 key whose t0 makes far too many ones, so that no attempt passes.

    Its coefficients are as large as they can be, and their transform is nearly flat, which keeps
    every product with a challenge large.
    """
    oracle = ORACLES["ml-dsa-44"]
    first, second = [4095], [4095]
    while len(first) < N:  # Golay's construction
        first, second = first + second, first + [-x for x in second]
    return secret_key(oracle, zeros(4), zeros(4), [first, second] * 2)
