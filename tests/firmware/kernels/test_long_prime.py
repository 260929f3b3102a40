"""The kernels of ops/long_prime/, against integer arithmetic and at the limits of their ranges."""

import random
import re
import struct

import pytest
from dilithium_py.utilities.utils import decompose, use_hint

from kemsoc.firmware.rings.long_ring import ROOT, N, Q, ring_header
from running import soft_library
from running.soft_library import Buffer

GAMMAS = [(Q - 1) // 88, (Q - 1) // 32]
POINTS = [pow(ROOT, 2 * int(f"{i:08b}"[::-1], 2) + 1, Q) for i in range(N)]


@pytest.fixture(scope="module")
def soft():
    return soft_library.load()


def words(values=(0,) * N):
    return Buffer(struct.pack(f"<{len(values)}I", *(x % 2**32 for x in values)))


def values_of(buffer):
    return [x for (x,) in struct.iter_unpack("<i", buffer.read())]


def tables():
    lines = (line for line in ring_header().splitlines() if "{" in line)
    return words([int(text, 0) for line in lines for text in re.findall(r"-?\d\w*", line)])


def transformed(a):
    def value_at(point):
        value = 0
        for x in reversed(a):
            value = (value * point + x) % Q
        return value

    return list(map(value_at, POINTS))


def extremes(most):
    generator = random.Random(most)
    yield from ([most] * N, [-most] * N, generator.choices((most, -most), k=N))
    yield from ([most if i >> bit & 1 else -most for i in range(N)] for bit in (0, 3, 4, 7))
    yield [generator.randint(-most, most) for _ in range(N)]


def test_the_transform_evaluates_at_the_roots_and_keeps_its_bound(soft):
    for a in extremes(Q - 1):
        soft.soft_long_forward(d := words(), words(a), tables())
        assert [x % Q for x in values_of(d)] == transformed(a)
        assert max(map(abs, values_of(d))) < 10 * Q


def test_the_inverse_is_exact_and_reduced_for_the_largest_sums(soft):
    for a in (*extremes(15 * Q - 1), [0] * N, [Q] * N):
        soft.soft_long_inverse(d := words(), words(a), tables())
        assert transformed(values_of(d)) == [x * 2**32 % Q for x in a]
        assert min(values_of(d)) >= 0 and max(values_of(d)) < Q


def test_a_product_keeps_its_bound(soft):
    for a, b in zip(extremes(10 * Q - 1), extremes(10 * Q - 2), strict=True):
        soft.soft_long_product(d := words([5] * N), words(a), words(b), True)
        for x, y, total in zip(a, b, values_of(d), strict=True):
            assert (total - 5) * 2**32 % Q == x * y % Q and abs(total - 5) < 0.7 * Q


@pytest.mark.parametrize(("eta", "weight"), [(2, 39), (4, 49), (2, 60)])
@pytest.mark.parametrize("sign", [1, -1])
def test_sums_of_rotations_do_not_overflow_their_bytes(soft, eta, weight, sign):
    generator = random.Random(weight)
    scattered = dict(
        zip([0, *generator.sample(range(1, N), weight - 1)], [1, -1] * 30, strict=False)
    )
    for terms in (dict.fromkeys(range(weight), 1), scattered):
        challenge = words([terms.get(p, 0) for p in range(N)] + [0] * 36)
        soft.soft_challenge_list(challenge)
        for s in extremes(eta):
            d, room = words(range(N)), Buffer(9 * N)
            soft.soft_challenge_add(d, challenge, weight, words(s), 127 // eta, sign < 0, room)
            assert values_of(d) == [
                i + sign * sum(c * (s[i - p] if p <= i else -s[i - p]) for p, c in terms.items())
                for i in range(N)
            ]


def near(centres, lowest=0, end=Q):
    """Whole polynomials of the values around these."""
    values = [x for centre in centres for x in range(centre - 2, centre + 3) if lowest <= x < end]
    return [(values[at : at + N] * N)[:N] for at in range(0, len(values), N)]


def rounding(gamma):
    return words([gamma, 2**47 // gamma + 1, Q // 2 // gamma])


def test_splitting_at_every_step_and_around_q(soft):
    for t in near([*range(0, Q + 1, 4096), Q + 1], -2, Q + 4):
        soft.soft_split(high := words(), low := words(t), 13)
        for x, minus_t1, t0 in zip(t, values_of(high), values_of(low), strict=True):
            assert -4096 < t0 <= 4096 and t0 - 8192 * minus_t1 == x % Q


@pytest.mark.parametrize("gamma", GAMMAS)
@pytest.mark.parametrize("bit", [0, 1])
def test_high_parts_at_every_step(soft, gamma, bit):
    for r in near(range(0, Q, gamma)):
        soft.soft_use_hint(d := words(), words(r), words([-bit] * 8), rounding(gamma))
        assert values_of(d) == [-use_hint(bit, x, 2 * gamma, Q) for x in r]


@pytest.mark.parametrize("gamma", GAMMAS)
def test_the_bound_on_low_parts_at_every_step(soft, gamma):
    bound = gamma - 78
    centres = [step + off for step in range(0, Q, 2 * gamma) for off in (-bound, 0, bound, gamma)]
    for x in {x for r in near(centres, 1 - gamma, Q + gamma) for x in r}:
        r = [0] * N
        r[x % N] = x
        expected = abs(decompose(x, 2 * gamma, Q)[1]) >= bound
        assert soft.soft_low_reaches(words(r), bound, rounding(gamma)) == expected, x


@pytest.mark.parametrize("gamma", GAMMAS)
@pytest.mark.parametrize("e", [1000, -1000])
def test_hints_at_every_step(soft, gamma, e):
    for r in near([odd - e for odd in range(gamma, Q, 2 * gamma)] + [0, Q, -e, Q - e], -9, Q + 9):
        soft.soft_make_hint(hint := words(r), words([e] * N), rounding(gamma))
        differs = [decompose(x + e, 2 * gamma, Q)[0] != decompose(x, 2 * gamma, Q)[0] for x in r]
        assert int.from_bytes(hint.read()[:32], "little") == sum(
            bit << i for i, bit in enumerate(differs)
        )
        assert soft.soft_count_ones(hint) == sum(differs)
    assert soft.soft_count_ones(words([-1] * 8)) == N


def test_the_uniform_sampler_skips_q_and_ignores_the_top_bit(soft):
    fields = [Q - 1, Q, 2**23 - 1, 2**23, 2**23 + Q - 1, 2**23 + Q, 7, 2**24 - 1]
    stream = Buffer(b"".join(field.to_bytes(3, "little") for field in fields))
    assert soft.soft_long_uniform(d := words(), 1, stream, 6) == 5
    assert values_of(d)[:5] == [0, Q - 1, 0, Q - 1, 7]
