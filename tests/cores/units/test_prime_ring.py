"""Products, inverses and rounding under ring_prime, as emitted Verilog."""

import itertools

import pytest

from benches.engine_bench import FULL_NTRU, SMALLEST, WIDENED, Program, slow
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Modulus
from kemsoc.isa.fields import STATUS_SINGULAR
from kemsoc.isa.model.polynomials import centre, prime_inverse, prime_product

# Around every boundary of a row, a block, an inverter's word and the capacity.
SIZES = [*range(2, 20), 31, 32, 33, 47, 48, 49, 63, 64, 65, 191, 192, 193, 255, 256, 653, 761, 1024]
PRIMES = [3, 5, 257, 4591, 4621, 5167, 16381]
IDS = ["small", "widened", "more lanes"]
SPECS = pytest.mark.parametrize("spec", [SMALLEST, FULL_NTRU, *slow(WIDENED)], ids=IDS)


def sizes(spec):
    return [n for n in SIZES if n <= spec.capacity]


def cycles(n, name, spec=FULL_NTRU, **fields):
    program = Program()
    program.ring_prime(n=n, q=4591)
    start = program.now()
    getattr(program, name)(**fields)
    end = program.now()
    program.run(spec)
    return end() - start()


@SPECS
def test_products_match_integer_arithmetic(spec):
    both = Lockstep()
    for n in sizes(spec):
        both.ring_prime(
            n=n, q=both.random.choice([3, 4591, 16383, both.random.randrange(3, 999, 2)])
        )
        both.fill_randomly(1, -16383, 16383)
        both.fill_randomly(2, -63, 63)
        both.fill_randomly(3, -1, 1)
        both.multiply(d=4, a=1, b=2, modulus=Modulus.Q)
        both.multiply(d=5, a=3, b=1, modulus=Modulus.Q)
        # These compete with the products for the write port.
        for _ in range(8):
            both.scale(d=0, a=1, factor=3, modulus=Modulus.WORD)
        both.multiply(d=6, a=3, b=3, modulus=Modulus.THREE)
        both.multiply(d=7, a=1, b=1, modulus=Modulus.WORD)
        both.ring(n=n, q=2048)
        both.multiply(d=0, a=7, b=4, modulus=Modulus.Q)
        for register in (0, 4, 5, 6, 7):
            both.show(register)
    both.check(spec)


@pytest.mark.parametrize("q", [3, 4591, 16383])
def test_sums_at_the_ends_of_32_bits(q):
    both = Lockstep()
    both.ring_prime(n=3, q=q)
    cases = itertools.product(itertools.product([-16383, 16383], repeat=3), repeat=2)
    for a, signs in cases:
        b = [32767 if sign > 0 else -32768 for sign in signs[:2]] + [0]
        assert all(abs(total) < 1 << 31 for total in prime_product(a, b))
        both.fill(0, a)
        both.fill(1, b)
        both.multiply(d=2, a=0, b=1, modulus=Modulus.Q)
        both.show(2)
    both.check(FULL_NTRU)


def invert_modulo_3(both, values):
    both.fill(4, values)
    both.invert(d=4, a=4, modulus=Modulus.THREE)
    both.show_singular()
    if not both.model.singular:
        both.show(4)
    return both.model.singular


@SPECS
def test_inverses_modulo_3_and_their_absence(spec):
    both, outcomes = Lockstep(), set()
    for n in sizes(spec):
        both.ring_prime(n=n, q=4591)
        noise = [[both.random.randint(-32768, 32767) for _ in range(n)] for _ in range(3)]
        for values in ([0] * n, [1] + [0] * (n - 1), [0] * (n - 1) + [-1], *noise):
            outcomes.add((any(values), invert_modulo_3(both, values)))
    assert outcomes == {(False, True), (True, False), (True, True)}
    both.check(spec)


def test_multiples_of_the_cubic_factor_at_653_are_singular():
    both = Lockstep()
    both.ring_prime(n=653, q=4621)
    cubics = ([*low, 1] + [0] * 649 for low in itertools.product([-1, 0, 1], repeat=3))
    (factor,) = (cubic for cubic in cubics if prime_inverse(cubic, 3) is None)
    for _ in range(3):
        other = [both.random.randint(-1, 1) for _ in range(653)]
        assert invert_modulo_3(both, prime_product(factor, other))
        invert_modulo_3(both, other)
    both.check(FULL_NTRU)


def test_singular_outlasts_other_inversions_and_is_reported_by_the_wipe_that_clears_it():
    program = Program()
    program.ring_prime(n=5, q=7)
    program.invert(d=0, a=1, modulus=Modulus.THREE)
    program.write(1, [1])
    program.invert(d=0, a=1, modulus=Modulus.Q)
    program.ring(n=5, q=8)
    program.invert(d=0, a=1, modulus=Modulus.THREE)
    statuses = [program.sync(), program.wipe(), program.status()]
    program.run(FULL_NTRU)
    assert [STATUS_SINGULAR.extract(status(), 0) for status in statuses] == [1, 1, 0]


@pytest.mark.parametrize("spec", [SMALLEST, *slow(FULL_NTRU, WIDENED)], ids=IDS)
def test_inverses_modulo_q(spec):
    both = Lockstep()
    for n, q in zip(sizes(spec), itertools.cycle(PRIMES)):
        both.ring_prime(n=n, q=q)
        dense = [centre(both.random.randrange(q), q) for _ in range(n)]
        extreme = [both.random.choice([-1, 1]) * (q // 2) for _ in range(n)]
        sparse = [[1] + [0] * (n - 1), [0] * (n - 1) + [-1], [0, 1] + [0] * (n - 2)]
        for values in [dense, extreme, *sparse] if n < 1000 else [dense]:
            both.fill(4, values)
            both.invert(d=4, a=4, modulus=Modulus.Q)
            if any(both.model.registers[4]):
                both.show(4)
    both.check(spec)


def test_durations_of_a_widened_build():
    assert cycles(761, "multiply", d=0, a=1, b=2, modulus=Modulus.Q) < 19_500
    assert cycles(761, "invert", d=0, a=1, modulus=Modulus.THREE) < 21_000
    assert cycles(761, "invert", d=0, a=1, modulus=Modulus.Q) < 75_000


@pytest.mark.slow
def test_an_inverter_of_128_digits_takes_6_cycles_a_step():
    assert cycles(761, "invert", WIDENED, d=0, a=1, modulus=Modulus.THREE) < 11_500


def test_four_lanes_skip_the_positions_that_no_longer_matter():
    n = SMALLEST.capacity
    assert cycles(n, "invert", SMALLEST, d=0, a=1, modulus=Modulus.Q) < 3 * n * n // 4 + 26 * n


@SPECS
def test_the_high_half_of_a_product(spec):
    both = Lockstep()
    ends = [-32768, -1, 0, 1, 32767]
    both.ring_prime(n=101, q=4591)
    for factor, value in [*itertools.product(ends, ends), (10923, 16384), (114, -777)]:
        both.fill(0, ends + [both.random.randint(-32768, 32767) for _ in range(96)])
        both.constant(value=value)
        both.scale_high(d=1, a=0, factor=factor)
        both.offset(d=0, a=0, factor=factor, modulus=Modulus.WORD)
        both.show(0)
        both.show(1)
    both.check(spec)
