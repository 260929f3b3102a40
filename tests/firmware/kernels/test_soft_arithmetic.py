"""Products, inverses and linear passes of the software back end, against Python integers."""

import random
from itertools import pairwise, product

import pytest

from running.soft_library import NTRU_SIZES, Buffer, Library, centred, cyclic_product, load, mod_phi

# Every remainder of the block size, and both sides of each change in the product's shape.
SIZES = [*range(2, 18), 31, 32, 33, 512, 513, 704, 705, 832, 833, 1023, 1024, *NTRU_SIZES]
MODULI = [2, 3, 4, 2048, 4096, 8192, 65536]
LOWEST, HIGHEST = -32768, 32767


@pytest.fixture(scope="module")
def lib() -> Library:
    return load()


def wide(rng: random.Random, n: int) -> list[int]:
    return [rng.choice([LOWEST, HIGHEST, *rng.sample(range(LOWEST, HIGHEST), 2)]) for _ in range(n)]


def ternary(rng: random.Random, n: int) -> list[int]:
    return rng.choices([-1, 0, 1], k=n)


def check_product(lib: Library, a: list[int], b: list[int], modulus: int) -> None:
    n = len(a)
    d, left, right = lib.output(n), lib.poly(a), lib.poly(b)
    lib.soft_mul(d, left, right, n, modulus, Buffer(lib.mul_scratch(n), offset=4))
    assert d.values() == cyclic_product(a, b, modulus)
    assert (left.values(), right.values()) == (a, b)


@pytest.mark.parametrize("n", SIZES)
def test_product_mod_a_power_of_two(lib: Library, n: int) -> None:
    rng = random.Random(n)
    for modulus in (2, 2048, 4096, 8192):
        check_product(lib, wide(rng, n), wide(rng, n), modulus)
    check_product(lib, [-1] * n, [HIGHEST] * n, 8192)


@pytest.mark.parametrize("n", SIZES)
def test_product_mod_3(lib: Library, n: int) -> None:
    rng = random.Random(n)
    check_product(lib, ternary(rng, n), ternary(rng, n), 3)
    # The digit 2 everywhere fills the byte lanes most.
    for x in (-1, 1):
        check_product(lib, [x] * n, [-1] * n, 3)


def test_products_of_every_seventh_size(lib: Library) -> None:
    rng = random.Random(0)
    for n in range(2, 1025, 7):
        a, b = ternary(rng, n), ternary(rng, n)
        check_product(lib, a, b, 3)
        check_product(lib, a, [rng.randrange(8192) for _ in a], 8192)


def invert(lib: Library, a: list[int], modulus: int) -> list[int]:
    n = len(a)
    d = lib.output(n)
    lib.soft_invert(d, lib.poly(a), n, modulus, Buffer(lib.invert_scratch(n), offset=4))
    return d.values()


def check_inverse(lib: Library, a: list[int], modulus: int) -> None:
    d = invert(lib, a, modulus)
    if not any(mod_phi(a, modulus)):
        assert not any(d)
        return
    assert d[-1] == 0
    assert set(d) <= ({0, 1} if modulus == 2 else {-1, 0, 1})
    one = centred([1] + [0] * (len(a) - 1), modulus)
    assert mod_phi(cyclic_product(a, d, modulus), modulus) == one


# Phi is irreducible mod 2 and mod 3 for all of these.
@pytest.mark.parametrize("n", [2, 5, 19, 29, 53, 101, *NTRU_SIZES])
@pytest.mark.parametrize("modulus", [2, 3])
def test_inverse(lib: Library, n: int, modulus: int) -> None:
    rng = random.Random(n)
    for _ in range(8):
        check_inverse(lib, wide(rng, n), modulus)
    check_inverse(lib, [7] * n, modulus)
    # Single terms drive delta to its extremes.
    for power in (0, 1, n // 2, n - 2, n - 1):
        check_inverse(lib, [-(i == power) for i in range(n)], modulus)


@pytest.mark.parametrize("n", [30, 31, 32, 33, 62, 64, 65, 1023, 1024])
@pytest.mark.parametrize("modulus", [2, 3])
def test_inverse_at_word_boundaries(lib: Library, n: int, modulus: int) -> None:
    """(x^k - 1) / (x - 1) is a unit mod any Phi when k is prime to n."""
    rng = random.Random(n)
    a = [1] + [0] * (n - 1)
    for k in (7, 17, 19, 23, 29):
        stride = rng.choice([7, 17, 19])
        terms = {stride * i % n for i in range(k)}
        a = cyclic_product(a, [int(i in terms) for i in range(n)], modulus)
        check_inverse(lib, a, modulus)


def test_every_inverse_for_n_5(lib: Library) -> None:
    for a in product([-1, 0, 1], repeat=5):
        check_inverse(lib, list(a), 2)
        check_inverse(lib, list(a), 3)


@pytest.mark.parametrize("n", SIZES)
def test_linear_passes(lib: Library, n: int) -> None:
    rng = random.Random(n)
    a, b = wide(rng, n), wide(rng, n)
    for modulus in MODULI:
        k = wide(rng, 1)[0]
        passes: dict[str, tuple[list[int | Buffer], list[int]]] = {
            "soft_scale": ([k], [k * x for x in a]),
            "soft_scale_add": ([k, lib.poly(b)], [k * x + y for x, y in zip(a, b, strict=True)]),
            "soft_mod_phi": ([], [x - a[-1] for x in a]),
            "soft_mul_x_minus_1": ([], [a[i - 1] - a[i] for i in range(n)]),
        }
        for name, (extra, expected) in passes.items():
            source = lib.poly(a)
            for d in (lib.output(n), source):
                getattr(lib, name)(d, source, *extra, n, modulus)
                assert d.values() == centred(expected, modulus), (name, modulus)

        d = lib.poly(b)
        lib.soft_scale_add(d, lib.poly(a), k, d, n, modulus)
        assert d.values() == centred(passes["soft_scale_add"][1], modulus)


def test_every_int16_reduces_mod_3(lib: Library) -> None:
    for start in range(LOWEST, HIGHEST, 1024):
        d = lib.poly(range(start, start + 1024))
        lib.soft_scale(d, d, 1, 1024, 3)
        assert d.values() == centred(range(start, start + 1024), 3)


@pytest.mark.parametrize("n", SIZES)
def test_balance(lib: Library, n: int) -> None:
    for a in (wide(random.Random(n), n), [LOWEST] * n, [HIGHEST] * n):
        for modulus in MODULI:
            d = lib.poly(a)
            lib.soft_balance(d, n, modulus)
            assert d.values() == a[:-1] + centred([-sum(a[:-1])], modulus)


@pytest.mark.parametrize("n", [n for n in SIZES if n % 3])
def test_division_by_x_minus_1(lib: Library, n: int) -> None:
    rng = random.Random(n)
    for a in (ternary(rng, n), ternary(rng, n), [1] * n, [-1] * (n - 1) + [0]):
        source = lib.poly(a)
        for d in (lib.output(n), source):
            lib.soft_div_x_minus_1(d, source, n)
            q = d.values()
            assert q[-1] == 0
            assert q == centred(q, 3)
            assert mod_phi([q[i - 1] - q[i] for i in range(n)], 3) == mod_phi(a, 3)


@pytest.mark.parametrize("n", SIZES)
def test_cancelling_x_minus_1_undoes_a_product_with_it(lib: Library, n: int) -> None:
    quotient = [*wide(random.Random(n), n - 1), 0]
    for modulus in (2, 8192, 65536):
        source = lib.poly(centred([quotient[i - 1] - quotient[i] for i in range(n)], modulus))
        for d in (lib.output(n), source):
            lib.soft_cancel_x_minus_1(d, source, n, modulus)
            assert d.values() == centred(quotient, modulus)


@pytest.mark.parametrize("n", SIZES)
def test_correlate_plus(lib: Library, n: int) -> None:
    rng = random.Random(n)
    for _ in range(12):
        a = [*ternary(rng, n - 1), 0]
        sign = -1 if sum(x * y for x, y in pairwise(a)) < 0 else 1
        d = lib.poly(a)
        lib.soft_correlate_plus(d, n)
        assert d.values() == [x if i % 2 else sign * x for i, x in enumerate(a)]


@pytest.mark.parametrize("n", [2, 7, 8, 9, 29])
@pytest.mark.parametrize("bound", [0, 1, 300, 32766, 32767, 32768, 65535])
def test_exceeds_sees_every_position(lib: Library, n: int, bound: int) -> None:
    probes = [LOWEST, -bound - 1, -bound, 0, bound, bound + 1, HIGHEST]
    for position in range(n):
        for x in (x for x in probes if LOWEST <= x <= HIGHEST):
            a = [x if i == position else 0 for i in range(n)]
            assert lib.soft_exceeds(lib.poly(a), n, bound) == (abs(x) > bound)


@pytest.mark.parametrize("n", SIZES)
def test_weights(lib: Library, n: int) -> None:
    for a in (ternary(random.Random(n), n), [1] * n, [-1] * n, [0] * n):
        plus, minus = a.count(1), a.count(-1)
        for p in range(max(plus - 1, 0), plus + 2):
            for m in range(max(minus - 1, 0), minus + 2):
                assert lib.soft_weights_differ(lib.poly(a), n, p, m) == ((p, m) != (plus, minus))


@pytest.mark.parametrize("length", [0, 1, 7, 32])
@pytest.mark.parametrize("flag", [0, 1])
def test_select(lib: Library, length: int, flag: int) -> None:
    rng = random.Random(length)
    choices = rng.randbytes(length), rng.randbytes(length)
    for target in range(3):
        buffers = Buffer(length, 1), Buffer(choices[0], 2), Buffer(choices[1], 3)
        lib.soft_select(buffers[target], buffers[1], buffers[2], flag, length)
        assert buffers[target].read() == choices[flag]


def test_scratch_sizes_are_aligned_and_never_fall(lib: Library) -> None:
    for size in (lib.mul_scratch, lib.invert_scratch, lib.sample_scratch):
        sizes = [size(n) for n in range(2, 1025)]
        assert sizes == sorted(sizes)
        assert all(s % 4 == 0 for s in sizes)
