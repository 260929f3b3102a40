"""The multiplier modulo 2^256 - c, as emitted Verilog."""

import itertools
import random

import pytest

from benches.engine_bench import FULL, SMALLEST, Program
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Format, Modulus, Port
from kemsoc.isa.rows.mersenne import LIMBS, NUMBERS

SPECS = pytest.mark.parametrize("spec", [SMALLEST, FULL], ids=["smallest", "full"])
SQUARE_OF_0 = {"w": 0, "x": 0, "y": 0, "z": 0, "taken": 0b0101, "subtracts": 0}


def started(seed, c):
    both = Lockstep(seed)
    both.ring(n=LIMBS, q=2)
    both.mersenne_modulus(c=c)
    return both


def put(both, result, number):
    shape = {"format": Format.BITS, "width": 16, "port": Port.CPU, "count": LIMBS, "length": 32}
    both.load(d=0, payload=number.to_bytes(32, "little"), **shape)
    both.mersenne_load(result=result, a=0)


def show(both, y):
    both.mersenne_store(d=1, y=y)
    both.show(1)


def in_every_limb(limb):
    return sum(limb << 16 * place for place in range(LIMBS))


@pytest.mark.parametrize("c", [0, 1, 38, 255])
def test_edge_operands(c):
    """A number's limbs are centred, so 0x7FFF and 0x8000 make the largest sums."""
    both, m = started(0, c), 2**256 - c
    edges = [0, 1, m - 1, m % 2**256, 2**256 - 1, 2**255, 2**255 - 1]
    edges += [in_every_limb(0x7FFF), m - in_every_limb(0x8000), in_every_limb(0x8000)]
    for place, number in enumerate(edges):
        put(both, place, number)
        show(both, place)
    for first, second in itertools.product(range(len(edges)), repeat=2):
        for x, subtracts in ((first, 0), (second, 3)):
            terms = {"w": first, "x": x, "y": second, "z": first + second - x}
            both.mersenne_multiply(result=15, **terms, taken=15, subtracts=subtracts)
            show(both, 15)
        both.mersenne_combine(result=14, scalar=2**17 - 1, w=first, x=second, taken=3, subtracts=0)
        show(both, 14)
    both.check(SMALLEST)


@SPECS
@pytest.mark.parametrize("seed", [1, 2])
def test_overlapped_commands_give_the_results_of_running_them_in_order(spec, seed):
    """Few numbers make many hazards, and other units take the register file's ports away."""
    both = started(seed, 0)
    pick = both.random.randrange
    both.fill_randomly(2)
    for numbers in (2, 4, NUMBERS):
        both.mersenne_modulus(c=pick(256))
        for number in range(numbers):
            put(both, number, both.random.getrandbits(256))
        for _ in range(300):
            result, w, x, y, z = (pick(numbers) for _ in range(5))
            match pick(8):
                case 0:
                    put(both, result, both.random.getrandbits(256))
                case 1:
                    show(both, y)
                case 2:
                    choices = {"scalar": pick(2**17), "taken": pick(4), "subtracts": pick(2)}
                    both.mersenne_combine(result=result, w=w, x=x, **choices)
                case 3:
                    both.scale_add(d=2, a=2, factor=pick(99), b=0, modulus=Modulus.WORD)
                case _:
                    choices = {"taken": both.random.choice([15, pick(16)]), "subtracts": pick(4)}
                    both.mersenne_multiply(result=result, w=w, x=x, y=y, z=z, **choices)
        for number in range(numbers):
            show(both, number)
    both.check(spec, stall_seed=seed - 1)


def test_a_store_keeps_the_rest_of_its_register():
    both = started(3, 38)
    both.ring(n=64, q=2)
    both.fill_randomly(1)
    put(both, 5, 2**256 - 1)
    show(both, 5)
    both.check(SMALLEST)


@SPECS
@pytest.mark.parametrize(("results", "period"), [((1, 2), 18), ((0, 0), 25)])
def test_a_product_takes_the_documented_time_whatever_its_terms(spec, results, period):
    generator, program, spans = random.Random(0), Program(), []
    program.ring(n=LIMBS, q=2)
    program.mersenne_modulus(c=38)
    for data, taken in ((bytes(32), 0), (b"\xff" * 32, 15), (generator.randbytes(32), 6)):
        for pairs in (2, 3):
            program.load_bytes(0, data, LIMBS)
            program.mersenne_load(result=0, a=0)
            start = program.now()
            for result in results * pairs:
                program.mersenne_multiply(result=result, taken=taken, subtracts=taken & 3)
            program.mersenne_store(d=1, y=result)
            spans.append((start, program.now()))
    program.run(spec)
    times = [end() - start() for start, end in spans]
    assert times == [times[0], times[0] + 2 * period] * 3


def test_a_wipe_at_any_moment_zeroes_the_numbers_and_c():
    both = Lockstep(4)
    for delay in range(0, 100, 3):
        both.program.ring(n=LIMBS, q=2)
        both.program.mersenne_modulus(c=38)
        both.program.load_bytes(0, both.random.randbytes(32), LIMBS)
        both.program.mersenne_load(result=0, a=0)
        both.program.mersenne_multiply(result=15, **SQUARE_OF_0)
        both.program.mersenne_store(d=1, y=15)
        both.program.idle(delay)
        both.wipe()
        both.ring(n=LIMBS, q=2)
        show(both, 0)
        show(both, 15)
        put(both, 0, both.random.getrandbits(256))
        both.mersenne_multiply(result=0, **SQUARE_OF_0)
        show(both, 0)
    both.check(SMALLEST)
