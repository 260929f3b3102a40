"""NTRU Prime's kernels and the schoolbook products, against Python integers."""

import random
import struct
from collections.abc import Sequence
from itertools import product

import pytest

from running.soft_library import (
    NTRU_SIZES,
    PRIME_RINGS,
    Buffer,
    Library,
    centred,
    cyclic_product,
    load,
    prime_product,
    readable_page,
)

# Every remainder of the block sizes, and both sides of each change in a product's shape.
SIZES = [*range(2, 18), *range(29, 35), 63, 64, 512, 513, 704, 705, 768, 769, 832, 833, 896, 897]
SIZES += [1023, 1024, *(n for n, _ in PRIME_RINGS)]
MODULI = [3, 5, 7, 4591, 4621, 5167, 16381, 16383]
EVERY_INT16 = [list(range(start, start + 1024)) for start in range(-32768, 32768, 1024)]


@pytest.fixture(scope="module")
def lib() -> Library:
    return load()


def within(rng: random.Random, n: int, bound: int) -> list[int]:
    return rng.choices(range(-bound, bound + 1), k=n)


def one(n: int) -> list[int]:
    return [1] + [0] * (n - 1)


def check_product(lib: Library, a: list[int], b: list[int], q: int, prefix: str = "soft") -> None:
    n = len(a)
    d, left, right = lib.output(n), lib.poly(a), lib.poly(b)
    scratch = Buffer(lib.prime_mul_scratch(n), offset=4)
    getattr(lib, f"{prefix}_prime_mul")(d, left, right, n, lib.prime(q), scratch)
    assert d.values() == prime_product(a, b, q)
    assert (left.values(), right.values()) == (a, b)


@pytest.mark.parametrize("n", SIZES)
def test_product_mod_q(lib: Library, n: int) -> None:
    rng = random.Random(n)
    for q in MODULI:
        check_product(lib, within(rng, n, 16383), within(rng, n, 3), q)
    check_product(lib, [-16383] * n, [3] * n, 16383)


# The largest modulus of the fast route for each size of leaf, and one just beyond it.
@pytest.mark.parametrize(
    ("n", "q"),
    [(704, 7999), (704, 8003), (768, 7333), (896, 6283), (1024, 5497), *PRIME_RINGS],
)
def test_products_with_the_largest_sums(lib: Library, n: int, q: int) -> None:
    """Constant operands make every term of an outer product the same, whatever its weight."""
    for x in range(-(q // 2), q // 2 + 1, 97):
        check_product(lib, [x] * n, [3] * n, q)


@pytest.mark.parametrize("prefix", ["soft", "soft_schoolbook"])
@pytest.mark.parametrize("n", SIZES)
def test_product_mod_3(lib: Library, n: int, prefix: str) -> None:
    rng = random.Random(n)
    for a, b in (within(rng, n, 1), within(rng, n, 1)), ([1] * n, [-1] * n), ([-1] * n, [-1] * n):
        d, scratch = lib.output(n), Buffer(lib.prime_mul_scratch(n), offset=4)
        getattr(lib, f"{prefix}_prime_mul3")(d, lib.poly(a), lib.poly(b), n, scratch)
        assert d.values() == prime_product(a, b, 3)


@pytest.mark.parametrize("n", [2, 3, 512, 761, 1024, *NTRU_SIZES])
def test_schoolbook(lib: Library, n: int) -> None:
    rng = random.Random(n)
    check_product(lib, within(rng, n, 16383), within(rng, n, 3), 4591, "soft_schoolbook")
    for modulus, bound in (2, 32767), (3, 1), (2048, 32767), (8192, 32767):
        a, b, d = within(rng, n, bound), within(rng, n, bound), lib.output(n)
        scratch = Buffer(lib.mul_scratch(n), offset=4)
        lib.soft_schoolbook_mul(d, lib.poly(a), lib.poly(b), n, modulus, scratch)
        assert d.values() == cyclic_product(a, b, modulus)


def invertible(a: Sequence[int], q: int) -> bool:
    """By Euclid's algorithm, on coefficients from the highest down."""
    f, g = [1] + [0] * (len(a) - 2) + [-1, -1], [x % q for x in reversed(a)]
    while any(g):
        while g[0] == 0:
            del g[0]
        while len(f) >= len(g):
            factor = f[0] * pow(g[0], -1, q)
            f[: len(g)] = [(x - factor * y) % q for x, y in zip(f, g, strict=False)]
            del f[0]
        f, g = g, f
    return len(f) == 1


def check_inverse_mod_3(lib: Library, a: list[int]) -> bool:
    n, d = len(a), lib.output(len(a))
    found = lib.soft_prime_invert3(d, lib.poly(a), n, Buffer(lib.prime_invert3_scratch(n), 4))
    assert set(d.values()) <= {-1, 0, 1}
    if found == 1:
        assert prime_product(a, d.values(), 3) == one(n)
    else:
        assert (found, invertible(a, 3)) == (0, False)
    return bool(found)


def check_inverse(lib: Library, a: list[int], q: int) -> None:
    n, d = len(a), lib.output(len(a))
    scratch = Buffer(lib.prime_invert_scratch(n), offset=4)
    lib.soft_prime_invert(d, lib.poly(a), n, lib.prime(q), scratch)
    assert d.values() == centred(d.values(), q)
    assert prime_product(a, d.values(), q) == one(n) or not invertible(a, q)


def lopsided(rng: random.Random, n: int) -> list[list[int]]:
    """Operands that drive delta far from zero, where cutting terms short would show."""
    monomials = [[int(i == k) for i in range(n)] for k in (0, 1, n // 2, n - 1)]
    low = within(rng, n // 3, 1)
    return [*monomials, low + [0] * (n - len(low)), [1] * n, [0] * n]


@pytest.mark.parametrize("n", range(2, 7))
def test_every_small_inverse(lib: Library, n: int) -> None:
    for a in product([-1, 0, 1], repeat=n):
        check_inverse_mod_3(lib, list(a))
        check_inverse(lib, list(a), 3)


@pytest.mark.parametrize("n", SIZES)
def test_inverse_mod_3(lib: Library, n: int) -> None:
    rng = random.Random(n)
    for a in within(rng, n, 1), *lopsided(rng, n):
        check_inverse_mod_3(lib, a)


def test_some_small_polynomials_of_sntrup653_are_refused(lib: Library) -> None:
    rng = random.Random(653)
    assert {check_inverse_mod_3(lib, within(rng, 653, 1)) for _ in range(200)} == {False, True}


@pytest.mark.parametrize(
    ("n", "q"), [*product([*range(2, 28), 49, 50], [5, 7, 16381]), (1024, 16381), *PRIME_RINGS]
)
def test_inverse_mod_q(lib: Library, n: int, q: int) -> None:
    rng = random.Random(n * q)
    for a in within(rng, n, q // 2), within(rng, n, 1), [-(q // 2)] * n, *lopsided(rng, n):
        check_inverse(lib, a, q)


def in_place(lib: Library, name: str, a: list[int], *arguments: Buffer | int) -> list[int]:
    d = lib.poly(a)
    getattr(lib, name)(d, d, *arguments)
    return d.values()


def test_reduction_of_every_value(lib: Library) -> None:
    for a in EVERY_INT16:
        for q in MODULI:
            assert in_place(lib, "soft_prime_reduce", a, len(a), lib.prime(q)) == centred(a, q)


@pytest.mark.parametrize("n", [*range(2, 18), 761, 1024])
def test_linear_passes(lib: Library, n: int) -> None:
    rng = random.Random(n)
    a = [rng.choice([0, 256, -32768, x]) for x in within(rng, n, 32767)]
    assert lib.soft_weight(lib.poly(a), n) == n - a.count(0)
    for k, c in (3, -2295), (-32768, 32767), (114, 0):
        assert in_place(lib, "soft_affine", a, k, c, n) == centred((k * x + c for x in a), 65536)
    for k, c in (114, 114 * 2156 + 16384), (-32768, 2**31 - 1), (32767, -(2**31)):
        expected = centred(((k * x + c) >> 15 for x in a), 65536)
        assert in_place(lib, "soft_scale_high", a, k, c, n) == expected


@pytest.mark.parametrize("n", [*range(2, 18), 512, 513, 653, 761, 857, 1024])
@pytest.mark.parametrize("offset", range(4))
def test_samplers(lib: Library, n: int, offset: int) -> None:
    rng = random.Random(4 * n + offset)
    edges = [0, 2**31 - 1, 2**31, 2**32 - 1, 2**30 // 3, 2**30 // 3 + 1, 2**31 // 3, 2**31 // 3 + 1]
    edges += [2**32 // q * q - k for q in MODULI for k in (0, 1)]
    words = [rng.choice([rng.getrandbits(32), rng.choice(edges)]) for _ in range(n)]
    data, d = Buffer(struct.pack(f"<{n}I", *words), offset), lib.output(n)

    lib.soft_sample_small(d, n, data)
    assert d.values() == [(3 * (w % 2**30) >> 30) - 1 for w in words]
    for q in MODULI:
        lib.soft_sample_uniform(d, n, data, lib.prime(q))
        assert d.values() == [w % q - q // 2 for w in words]
    for weight, signed in product([0, n // 3, n], [False, True]):
        keys = [w & ~1 if i < weight else w & ~3 | 1 for i, w in enumerate(words)]
        lib.soft_sample_short(d, n, data, weight, signed, Buffer(lib.sample_scratch(n), 4))
        assert d.values() == [k % 4 - 1 for k in sorted(centred(keys, 2**32) if signed else keys)]


def test_samplers_read_only_their_words(lib: Library) -> None:
    with readable_page() as page:
        for n in range(2, 18):
            d, data = lib.output(n), page.stop - 4 * n
            lib.soft_sample_small(d, n, data)
            lib.soft_sample_uniform(d, n, data, lib.prime(4591))
            lib.soft_sample_short(d, n, data, 1, False, Buffer(lib.sample_scratch(n), 4))
