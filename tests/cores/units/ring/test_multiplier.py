"""Products modulo x^n - 1, as emitted Verilog."""

import pytest

from benches.engine_bench import MEDIUM, SMALL, SMALLEST, WIDE, WIDENED, Program, slow
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Modulus

# Around every boundary of a row, a block and the capacity.
SIZES = [*range(2, 20), 31, 32, 33, 39, 40, 41, 63, 64, 65, 255, 257, 509, 701, 768, 769, 821, 1024]


@pytest.mark.parametrize(
    "spec",
    [SMALLEST, MEDIUM, *slow(SMALL, WIDE, WIDENED)],
    ids=["smallest", "medium", "small", "wide", "widened"],
)
def test_products_match_integer_arithmetic(spec):
    both, last = Lockstep(), spec.registers - 1
    for n in (size for size in SIZES if size <= spec.capacity):
        both.ring(n=n, q=1 << both.random.randint(1, 16))
        both.fill_randomly(1)
        both.fill_randomly(last)
        both.multiply(d=4, a=1, b=last, modulus=Modulus.Q)
        both.fill_randomly(2, -1, 1)
        both.fill_randomly(3, -1, 1)
        both.multiply(d=5, a=2, b=3, modulus=Modulus.THREE)
        both.multiply(d=1, a=2, b=2, modulus=Modulus.WORD)
        for register in (4, 5, 1):
            both.show(register)
    both.check(spec)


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
