"""Negacyclic and accumulating products, as emitted Verilog."""

import itertools
import random

import pytest

from benches.engine_bench import FULL_NTRU, MEDIUM, SMALLEST, WIDENED, Program, cause_of, slow
from benches.engine_lockstep import Lockstep
from kemsoc.cores.base import EngineSpec
from kemsoc.cores.units.ring.halves import halved_length
from kemsoc.isa.choices import Cause, Modulus, Unit

BARE = EngineSpec(units=frozenset({Unit.MULTIPLIER, Unit.NEGACYCLIC}))
# Around every boundary of a row, a block and the capacity.
SIZES = [*range(2, 20), 31, 32, 33, 39, 40, 41, 64, 65, 255, 256, 257, 701, 1024]
FLAGS = [{"adds": i, "negacyclic": j} for i, j in itertools.product((0, 1), repeat=2)]
SPECS = pytest.mark.parametrize(
    "spec", [SMALLEST, FULL_NTRU, *slow(WIDENED)], ids=["small", "medium", "halving"]
)


@SPECS
def test_products_match_integer_arithmetic(spec):
    both = Lockstep()
    for n in (size for size in SIZES if size <= spec.capacity):
        both.ring(n=n, q=1 << both.random.randint(1, 16))
        for register in (1, 6, 7):
            both.fill_randomly(register)
        for register in (2, 3, 4):
            both.fill_randomly(register, -1, 1)
        for flags in FLAGS:
            both.convolve(d=7, a=1, b=6, modulus=Modulus.Q, **flags)
            both.convolve(d=4, a=2, b=3, modulus=Modulus.THREE, **flags)
            both.convolve(d=6, a=1, b=1, modulus=Modulus.WORD, **flags)
            for register in (7, 4, 6):
                both.show(register)
    both.check(spec)


@SPECS
def test_x_to_the_n_is_minus_one(spec):
    program = Program()
    program.ring(n=19, q=8192)
    program.write(0, [0] * 18 + [5])
    program.write(1, [0, 3, 1] + [0] * 16)
    program.write(2, [100] * 19)
    program.convolve(d=2, a=0, b=1, adds=1, negacyclic=1)
    result = program.read(2, 19)
    program.run(spec)
    assert result() == [85, 95] + [100] * 17


@SPECS
@pytest.mark.parametrize("seed", [0, 1, *slow(2)])
def test_a_sum_sees_the_commands_before_it_and_none_of_their_settings(spec, seed):
    both = Lockstep(seed)
    for n in (5, 24, 32, 53):
        both.ring(n=n, q=2)
        for register in range(4):
            both.fill_randomly(register)
        for _ in range(150):
            d, a, b, other = both.random.sample(range(4), 4)
            if both.random.random() < 0.3:
                both.ring_prime(n=n, q=4591)
            else:
                both.ring(n=n, q=4096)
            both.convolve(d=d, a=a, b=b, modulus=Modulus.WORD, **both.random.choice(FLAGS))
            # The vector unit's writes keep those of the multiplier waiting.
            both.scale_add(d=other, a=a, factor=3, b=other, modulus=Modulus.WORD)
            match both.random.randrange(4):
                case 0:
                    both.multiply(d=a, a=d, b=b, modulus=Modulus.WORD)
                case 1:
                    both.fill_randomly(b)
            both.show(both.random.randrange(4))
    both.check(spec, stall_seed=seed)


def product_cycles(spec, n):
    """The cycles of one `multiply`, and then of a `convolve` with each of FLAGS."""
    program = Program()
    program.ring(n=n, q=8192)
    times = [program.now()]
    program.multiply(d=0, a=1, b=2)
    times.append(program.now())
    for flags in FLAGS:
        program.convolve(d=0, a=1, b=2, **flags)
        times.append(program.now())
    program.run(spec)
    return [end() - start() for start, end in itertools.pairwise(times)]


def test_accumulating_costs_a_cycle_a_row_and_the_sign_nothing():
    plain, *others = product_cycles(FULL_NTRU, 256)
    assert others == [plain + 256 // 8 * flags["adds"] for flags in FLAGS]


@pytest.mark.slow
def test_a_widened_build_halves_the_steps_of_one_length_and_accumulates_for_free():
    n = halved_length(WIDENED)
    plain, *others = product_cycles(WIDENED, n)
    assert others == [plain - n // 2 + 1] * len(FLAGS)


def test_operands_are_checked():
    program, statuses = Program(), []
    for fields in ({"a": 1}, {"b": 1}, {"a": 16}, {"modulus": Modulus.TWO}):
        program.ring(n=8, q=2048)
        program.convolve(d=1, **fields)
        statuses.append(program.wipe())
    program.ring_prime(n=8, q=4591)
    program.convolve(d=1, modulus=Modulus.Q)
    statuses.append(program.wipe())
    program.run(FULL_NTRU)
    assert {cause_of(status()) for status in statuses} == {Cause.BAD_OPERAND}


def test_the_unit_is_optional_and_needs_the_multiplier():
    program = Program()
    program.ring(n=8, q=2048)
    program.convolve(d=1)
    program.run(MEDIUM, expect=Cause.UNKNOWN_INSTRUCTION)
    with pytest.raises(ValueError, match="part of the multiplier"):
        EngineSpec(units=frozenset({Unit.NEGACYCLIC}))


def _after_a_sum(seed, cycles, wipes):
    data, program = random.Random(seed), Program()
    program.ring(n=256, q=8192)
    for register in (0, 1, 15):
        program.load_bytes(register, data.randbytes(512), 256)
    program.sync()
    program.convolve(d=15, a=0, b=1, adds=1, negacyclic=1)
    program.idle(cycles)
    if wipes:
        program.wipe()
    return program.run(BARE, inspect=True)


@pytest.mark.slow
@pytest.mark.parametrize("cycles", [8, 100, 3000])
@pytest.mark.parametrize("wipes", [True, False])
def test_the_data_shows_in_no_timing_and_in_no_state_after_a_wipe(cycles, wipes):
    first, second = (_after_a_sum(seed, cycles, wipes) for seed in (0, 1))
    assert first.cycles == second.cycles
    assert (first.state == second.state) == wipes
