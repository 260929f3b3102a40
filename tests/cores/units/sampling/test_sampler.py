"""Rejection and binomial sampling, as emitted Verilog."""

import hashlib
import itertools

import pytest

from engine_bench import NTT, Program
from engine_lockstep import Lockstep
from kemsoc.isa.model.formats import fields
from kemsoc.isa.table import Hash

# The width and the largest candidate of ML-KEM, Kyber Rounds 2 and 1, and NewHope.
CANDIDATES = [(12, 3328), (16, 63250), (16, 7680), (16, 61444)]
WHOLE = {"first_row": 0, "last_row": 31}


def seed(both, function=Hash.SHAKE128, data=None):
    data = data or both.random.randbytes(34)
    both.hash_init(function=function)
    both.absorb(length=len(data), payload=data)


def some_rows(both):
    rows = sorted(both.random.randrange(-(-both.model.n // 8)) for _ in range(2))
    return dict(zip(("first_row", "last_row"), rows, strict=True))


@pytest.mark.parametrize("stall_seed", [0, 1])
def test_rejection_at_every_width_keeps_the_other_rows(stall_seed):
    both = Lockstep(stall_seed)
    others = [(w, x) for w in range(1, 17) for x in (0, 1 << w - 1, both.random.getrandbits(w))]
    for width, largest in [*CANDIDATES * 20, *others, (16, 65535), (5, 999)]:
        both.ring(n=both.random.choice([8, 21, 256, 1024]), q=2)
        both.fill_randomly(1)
        seed(both)
        both.sample_uniform(d=1, width=width, largest=largest, length=9999, **some_rows(both))
        both.show(1)
    both.check(NTT[4], stall_seed)


def test_a_matrix_entry_that_needs_a_fourth_block():
    def is_unlucky(data):
        candidates = fields(hashlib.shake_128(data).digest(3 * 168), 12, 3 * 112)
        return sum(candidate < 3329 for candidate in candidates) < 256

    both = Lockstep()
    both.ring(n=256, q=2)
    seed(both, data=next(filter(is_unlucky, (i.to_bytes(34, "little") for i in itertools.count()))))
    both.sample_uniform(d=1, width=12, largest=3328, length=65535, **WHOLE)
    both.show(1)
    both.check(NTT[4])


def test_rejection_ends_with_zeros_wherever_its_bytes_run_out():
    both = Lockstep()
    both.ring(n=128, q=2)
    for length in range(1, 300):
        seed(both)
        both.sample_uniform(d=1, first_row=0, last_row=15, width=12, largest=3328, length=length)
        both.show(1)
    both.check(NTT[4])


def test_binomials_at_every_width_leave_the_hash_running():
    both = Lockstep()
    for width, n in itertools.product(range(2, 17, 2), (8, 256, 1024)):
        both.ring(n=n, q=2)
        both.fill_randomly(1)
        seed(both, Hash.SHAKE256)
        for rows in ({"first_row": 0, "last_row": n // 8 - 1}, some_rows(both)):
            exact = width * (rows["last_row"] + 1 - rows["first_row"])
            for length in (exact, exact // 2, exact + 37):
                both.sample_binomial(d=1, width=width, length=length, **rows)
                both.show(1)
        both.squeeze(length=5)
    both.check(NTT[4], stall_seed=1)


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
    program.run(NTT[4])
    uniform, binomial = (end() - start() for start, end in itertools.pairwise(times))
    assert uniform < 260
    assert binomial < 180
