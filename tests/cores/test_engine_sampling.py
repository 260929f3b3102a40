"""The samplers and the reordering commands, as emitted Verilog."""

import hashlib
import itertools

import pytest

from engine_bench import NTT, Program
from engine_twin import Twin
from kemsoc.isa.model.formats import fields
from kemsoc.isa.table import Hash

SPEC = NTT[4]
# The width and the largest candidate of ML-KEM, Kyber Rounds 2 and 1, and NewHope.
CANDIDATES = [(12, 3328), (16, 63250), (16, 7680), (16, 61444)]
WHOLE = {"first_row": 0, "last_row": 31}


def seed(twin, function=Hash.SHAKE128, data=None):
    data = data or twin.random.randbytes(34)
    twin.hash_init(function=function)
    twin.absorb(length=len(data), payload=data)


def some_rows(twin):
    rows = sorted(twin.random.randrange(-(-twin.model.n // 8)) for _ in range(2))
    return dict(zip(("first_row", "last_row"), rows, strict=True))


@pytest.mark.parametrize("stall_seed", [0, 1])
def test_rejection_at_every_width_keeps_the_other_rows(stall_seed):
    twin = Twin(stall_seed)
    others = [(w, x) for w in range(1, 17) for x in (0, 1 << w - 1, twin.random.getrandbits(w))]
    for width, largest in [*CANDIDATES * 20, *others, (16, 65535), (5, 999)]:
        twin.ring(n=twin.random.choice([8, 21, 256, 1024]), q=2)
        twin.fill_randomly(1)
        seed(twin)
        twin.sample_uniform(d=1, width=width, largest=largest, length=9999, **some_rows(twin))
        twin.show(1)
    twin.check(SPEC, stall_seed)


def test_a_matrix_entry_that_needs_a_fourth_block():
    def is_unlucky(data):
        candidates = fields(hashlib.shake_128(data).digest(3 * 168), 12, 3 * 112)
        return sum(candidate < 3329 for candidate in candidates) < 256

    twin = Twin()
    twin.ring(n=256, q=2)
    seed(twin, data=next(filter(is_unlucky, (i.to_bytes(34, "little") for i in itertools.count()))))
    twin.sample_uniform(d=1, width=12, largest=3328, length=65535, **WHOLE)
    twin.show(1)
    twin.check(SPEC)


def test_rejection_ends_with_zeros_wherever_its_bytes_run_out():
    twin = Twin()
    twin.ring(n=128, q=2)
    for length in range(1, 300):
        seed(twin)
        twin.sample_uniform(d=1, first_row=0, last_row=15, width=12, largest=3328, length=length)
        twin.show(1)
    twin.check(SPEC)


def test_binomials_at_every_width_leave_the_hash_running():
    twin = Twin()
    for width, n in itertools.product(range(2, 17, 2), (8, 256, 1024)):
        twin.ring(n=n, q=2)
        twin.fill_randomly(1)
        seed(twin, Hash.SHAKE256)
        for rows in ({"first_row": 0, "last_row": n // 8 - 1}, some_rows(twin)):
            exact = width * (rows["last_row"] + 1 - rows["first_row"])
            for length in (exact, exact // 2, exact + 37):
                twin.sample_binomial(d=1, width=width, length=length, **rows)
                twin.show(1)
        twin.squeeze(length=5)
    twin.check(SPEC, stall_seed=1)


def test_sampling_durations():
    program = Program()
    program.ring(n=256, q=2)
    times = [program.now()]
    program.hash_init(function=Hash.SHAKE128)
    program.sample_uniform(d=1, width=12, largest=3328, length=65535, **WHOLE)
    times.append(program.now())
    program.hash_init(function=Hash.SHAKE256)
    program.sample_binomial(d=1, width=4, length=128, **WHOLE)
    times.append(program.now())
    program.run(SPEC)
    uniform, binomial = (end() - start() for start, end in itertools.pairwise(times))
    assert uniform < 260
    assert binomial < 180


@pytest.mark.parametrize("n", [64, 128, 512, 1024])
def test_reversal_and_repetition(n):
    twin = Twin()
    twin.ring(n=n, q=2)
    twin.fill_randomly(1)
    twin.reverse(d=2, a=1)
    twin.show(2)
    for period_bits in range(3, n.bit_length()):
        twin.repeat(d=2, a=1, period_bits=period_bits)
        twin.show(2)
    twin.check(SPEC)


@pytest.mark.parametrize("n", [64, 512, 1024])
def test_tallies_on_both_sides_of_the_threshold_and_beyond_16_bits(n):
    twin = Twin()
    for period_bits, (centre, lowest, highest) in itertools.product(
        range(3, n.bit_length()), [(6144, 0, 12288), (16383, -32768, 32767), (1, 0, 2), (0, -2, 0)]
    ):
        twin.ring(n=n, q=2)
        twin.fill_randomly(1, lowest, highest)
        first_sum = sum(
            abs(x % 65536 - centre) for x in twin.model.registers[1][:: 1 << period_bits]
        )
        for threshold in (min(first_sum, 65535), min(first_sum + 1, 65535)):
            twin.ring(n=n, q=2)
            twin.tally(d=2, a=1, period_bits=period_bits, centre=centre, threshold=threshold)
            twin.ring(n=1 << period_bits, q=2)
            twin.show(2)
    twin.check(SPEC)
