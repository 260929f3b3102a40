"""The multiplier, the inverter and the vector unit, as emitted Verilog."""

import pytest

from engine_bench import MEDIUM, SMALL, SMALLEST, WIDE, Program, slow
from engine_twin import Twin
from kemsoc.isa.table import Modulus

# Around every boundary of a row, a block and the capacity.
SIZES = [*range(2, 20), 31, 32, 33, 39, 40, 41, 63, 64, 65, 255, 257, 509, 701, 768, 769, 821, 1024]
# Primes for which Phi is irreducible modulo 2 and 3.
INVERTIBLE_SIZES = [5, 19, 29, 53, 101, 197, 509, 677, 701, 821]


@pytest.mark.parametrize(
    "spec", [SMALLEST, MEDIUM, *slow(SMALL, WIDE)], ids=["smallest", "medium", "small", "wide"]
)
def test_products_match_integer_arithmetic(spec):
    twin, last = Twin(), spec.registers - 1
    for n in (size for size in SIZES if size <= spec.capacity):
        twin.ring(n=n, q=1 << twin.random.randint(1, 16))
        twin.fill_randomly(1)
        twin.fill_randomly(last)
        twin.multiply(d=4, a=1, b=last, modulus=Modulus.Q)
        twin.fill_randomly(2, -1, 1)
        twin.fill_randomly(3, -1, 1)
        twin.multiply(d=5, a=2, b=3, modulus=Modulus.THREE)
        twin.multiply(d=1, a=2, b=2, modulus=Modulus.WORD)
        for register in (4, 5, 1):
            twin.show(register)
    twin.check(spec)


@pytest.mark.slow
@pytest.mark.parametrize("n", [8, 509, 677, 701, 761, 768])
def test_wide_multiply_phase_takes_at_most_n_plus_32_cycles(n):
    program = Program()
    program.ring(n=n, q=2048)
    start = program.now()
    program.multiply(d=0, a=1, b=2, modulus=Modulus.Q)
    end = program.now()
    program.run(WIDE)
    # All that is not a row entering or leaving counts, the command's way through the queue too.
    rows = -(-n // 8)
    assert n < end() - start() - 2 * rows <= n + 32


@pytest.mark.parametrize(
    "spec", [SMALLEST, MEDIUM, *slow(SMALL)], ids=["smallest", "medium", "small"]
)
def test_inverses_match_integer_arithmetic(spec):
    twin = Twin()
    for n in (size for size in INVERTIBLE_SIZES if size <= spec.capacity):
        twin.ring(n=n, q=2048)
        for modulus in (Modulus.TWO, Modulus.THREE):
            for values in ([1] + [0] * (n - 1), [0] * (n - 1) + [-1], None):
                # The first two coefficients differ modulo 6, so the operand is not zero.
                noise = [twin.random.randint(-32768, 32767) for _ in range(n - 2)]
                twin.fill(4, values or [6, 7, *noise])
                twin.invert(d=4 + (values is None), a=4, modulus=modulus)
                twin.show(4 + (values is None))
    twin.check(spec)


@pytest.mark.parametrize("modulus", [Modulus.Q, Modulus.THREE, Modulus.WORD])
def test_coefficient_wise_operations(modulus):
    twin = Twin(modulus)
    for n in SIZES:
        factor = twin.random.randint(-32768, 32767)
        # Rubbish beyond n must not reach any result.
        twin.ring(n=1024, q=2)
        twin.fill(1, [-1] * 1024)
        twin.scale(d=2, a=1, factor=77, modulus=Modulus.WORD)
        twin.ring(n=n, q=1 << twin.random.randint(1, 16))
        twin.fill_randomly(5)
        twin.fill_randomly(6)
        twin.multiply(d=1, a=5, b=6, modulus=Modulus.WORD)
        twin.multiply(d=2, a=5, b=5, modulus=Modulus.WORD)

        twin.scale(d=3, a=1, factor=factor, modulus=modulus)
        twin.show(3)
        twin.scale_add(d=3, a=1, factor=factor, b=2, modulus=modulus)
        twin.show(3)
        twin.prefix(d=3, a=1, factor=factor, modulus=modulus)
        twin.show(3)
        twin.sum(a=1, factor=factor)
        twin.offset(d=3, a=2, factor=-factor // 2, modulus=modulus)
        twin.show(3)
        twin.dot(a=1, b=2)
        twin.shift(d=2, a=2)
        twin.flip(d=1, a=1)
        twin.pick(a=2, index=twin.random.randrange(n), factor=factor)
        twin.place(d=1, index=twin.random.randrange(n))
        twin.show(1)
        twin.show(2)
    twin.check()


def test_every_16_bit_value_reduces_modulo_3():
    twin = Twin()
    twin.ring(n=1024, q=2)
    for first in range(-32768, 32768, 1024):
        twin.fill(0, range(first, first + 1024))
        twin.scale(d=0, a=0, factor=1, modulus=Modulus.THREE)
        twin.show(0)
    twin.check()


def test_checks_steer_the_selection():
    twin = Twin()
    cases = [
        (bound, value, place)
        for bound in (0, 1, 100, 32767)
        for value in (-32768, -bound - 1, -bound, 0, bound, min(bound + 1, 32767))
        for place in (0, 5, 12)
    ]
    for bound, value, place in cases:
        for check in ("bound", "scalar"):
            twin.wipe()
            twin.ring(n=13, q=2)
            twin.fill(0, [value * (i == place) for i in range(13)])
            twin.fill(1, [1] * 13)
            twin.fill(2, [2] * 13)
            if check == "bound":
                twin.check_bound(a=0, bound=bound)
            else:
                twin.sum(a=0, factor=1)
                twin.check_scalar(value=bound)
            twin.check_bound(a=1, bound=1)  # a later pass must not clear the flag
            twin.select(d=3, a=1, b=2)
            twin.show(3)
    twin.check()
