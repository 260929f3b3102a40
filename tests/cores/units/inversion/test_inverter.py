"""Inverses modulo 2 and 3, as emitted Verilog."""

import pytest

from benches.engine_bench import MEDIUM, SMALL, SMALLEST, WIDENED, slow
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Modulus

# Primes for which Phi is irreducible modulo 2 and 3.
INVERTIBLE_SIZES = [5, 19, 29, 53, 101, 197, 509, 677, 701, 821]


@pytest.mark.parametrize(
    "spec",
    [SMALLEST, MEDIUM, *slow(SMALL, WIDENED)],
    ids=["smallest", "medium", "small", "widened"],
)
def test_inverses_match_integer_arithmetic(spec):
    both = Lockstep()
    for n in (size for size in INVERTIBLE_SIZES if size <= spec.capacity):
        both.ring(n=n, q=2048)
        for modulus in (Modulus.TWO, Modulus.THREE):
            for values in ([1] + [0] * (n - 1), [0] * (n - 1) + [-1], None):
                # The first two coefficients differ modulo 6, so the operand is not zero.
                noise = [both.random.randint(-32768, 32767) for _ in range(n - 2)]
                both.fill(4, values or [6, 7, *noise])
                both.invert(d=4 + (values is None), a=4, modulus=modulus)
                both.show(4 + (values is None))
    both.check(spec)
