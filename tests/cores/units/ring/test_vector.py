"""Coefficient-wise operations, sums and checks, as emitted Verilog."""

import pytest

from benches.engine_bench import FULL_NTRU, MEDIUM, SMALLEST, slow
from benches.engine_lockstep import Lockstep
from kemsoc.cores.base import EngineSpec
from kemsoc.isa.choices import Modulus, Unit

# Around every boundary of a row, a block and the capacity.
SIZES = [*range(2, 20), 31, 32, 33, 39, 40, 41, 63, 64, 65, 255, 257, 509, 701, 768, 769, 821, 1024]
ONE_LANE = EngineSpec(units=frozenset({Unit.ROUNDING}), compact=True)
SPECS = pytest.mark.parametrize(
    "spec",
    [*slow(ONE_LANE), SMALLEST, MEDIUM, FULL_NTRU],
    ids=["1 lane", "2 lanes", "4 lanes", "8 lanes"],
)


@SPECS
@pytest.mark.parametrize("modulus", [Modulus.Q, Modulus.THREE, Modulus.WORD])
def test_coefficient_wise_operations(spec, modulus):
    both = Lockstep(modulus)
    for n in (size for size in SIZES if size <= spec.capacity):
        factor = both.random.randint(-32768, 32767)
        # Rubbish beyond n must not reach any result.
        both.ring(n=spec.capacity, q=2)
        both.fill(1, [-1] * spec.capacity)
        both.scale(d=2, a=1, factor=77, modulus=Modulus.WORD)
        both.ring(n=n, q=1 << both.random.randint(1, 16))
        both.fill_randomly(5)
        both.fill_randomly(6)
        if spec.has(Unit.MULTIPLIER):
            both.multiply(d=1, a=5, b=6, modulus=Modulus.WORD)
            both.multiply(d=2, a=5, b=5, modulus=Modulus.WORD)
        else:
            both.constant(value=-77)
            both.offset(d=1, a=5, factor=1, modulus=Modulus.WORD)
            both.offset(d=2, a=6, factor=1, modulus=Modulus.WORD)

        both.scale(d=3, a=1, factor=factor, modulus=modulus)
        both.show(3)
        both.scale_add(d=3, a=1, factor=factor, b=2, modulus=modulus)
        both.show(3)
        # These operands start in one bank, so their reads collide.
        both.scale_add(d=3, a=1, factor=factor, b=5, modulus=modulus)
        both.show(3)
        both.prefix(d=3, a=1, factor=factor, modulus=modulus)
        both.show(3)
        both.sum(a=1, factor=factor)
        both.offset(d=3, a=2, factor=-factor // 2, modulus=modulus)
        both.show(3)
        both.dot(a=1, b=2)
        both.shift(d=2, a=2)
        both.flip(d=1, a=1)
        both.pick(a=2, index=both.random.randrange(n), factor=factor)
        both.place(d=1, index=both.random.randrange(n))
        both.show(1)
        both.show(2)
    both.check(spec)


@SPECS
def test_every_16_bit_value_reduces_modulo_3(spec):
    both = Lockstep()
    both.ring(n=spec.capacity, q=2)
    for first in range(-32768, 32768, spec.capacity):
        both.fill(0, range(first, first + spec.capacity))
        both.scale(d=0, a=0, factor=1, modulus=Modulus.THREE)
        both.show(0)
    both.check(spec)


@SPECS
def test_checks_steer_the_selection(spec):
    both = Lockstep()
    cases = [
        (bound, value, place)
        for bound in (0, 1, 100, 32767)
        for value in (-32768, -bound - 1, -bound, 0, bound, min(bound + 1, 32767))
        for place in (0, 5, 12)
    ]
    for bound, value, place in cases:
        for check in ("bound", "scalar"):
            both.wipe()
            both.ring(n=13, q=2)
            both.fill(0, [value * (i == place) for i in range(13)])
            both.fill(1, [1] * 13)
            both.fill(2, [2] * 13)
            if check == "bound":
                both.check_bound(a=0, bound=bound)
            else:
                both.sum(a=0, factor=1)
                both.check_scalar(value=bound)
            both.check_bound(a=1, bound=1)  # a later pass must not clear the flag
            both.select(d=3, a=1, b=2)
            both.show(3)
    both.check(spec)
