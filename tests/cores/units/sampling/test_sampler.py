"""Rejection and binomial sampling, as emitted Verilog."""

import hashlib
import itertools

import pytest

from benches.engine_bench import FULL, NTT, SMALLEST
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Hash, Port
from kemsoc.isa.model.formats import fields

# The width and the largest candidate of ML-KEM, Kyber Rounds 2 and 1, and NewHope.
CANDIDATES = [(12, 3328), (16, 63250), (16, 7680), (16, 61444)]
WHOLE = {"first_row": 0, "last_row": 31}

at_each_width = pytest.mark.parametrize(
    "spec", [SMALLEST, NTT[4], FULL], ids=["2 lanes", "4 lanes", "8 lanes"]
)


def seed(both, function=Hash.SHAKE128, data=None):
    data = data or both.random.randbytes(34)
    both.hash_init(function=function)
    both.absorb(length=len(data), payload=data)


def some_rows(both):
    rows = sorted(both.random.randrange(-(-both.model.n // 8)) for _ in range(2))
    return dict(zip(("first_row", "last_row"), rows, strict=True))


@at_each_width
def test_rejection_at_every_width_keeps_the_other_rows(spec):
    both = Lockstep()
    others = [(w, x) for w in range(1, 17) for x in (0, 1 << w - 1, both.random.getrandbits(w))]
    for width, largest in [*CANDIDATES * 5, *others, (16, 65535), (5, 999)]:
        both.ring(n=both.random.choice([8, 21, 256, spec.capacity]), q=2)
        both.fill_randomly(1)
        seed(both)
        both.sample_uniform(d=1, width=width, largest=largest, length=9999, **some_rows(both))
        both.show(1)
    both.check(spec)


@at_each_width
def test_a_matrix_entry_that_needs_a_fourth_block(spec):
    def is_unlucky(data):
        candidates = fields(hashlib.shake_128(data).digest(3 * 168), 12, 3 * 112)
        return sum(candidate < 3329 for candidate in candidates) < 256

    both = Lockstep()
    both.ring(n=256, q=2)
    seed(both, data=next(filter(is_unlucky, (i.to_bytes(34, "little") for i in itertools.count()))))
    both.sample_uniform(d=1, width=12, largest=3328, length=65535, **WHOLE)
    both.show(1)
    both.check(spec)


@at_each_width
def test_rejection_ends_with_zeros_wherever_its_bytes_run_out(spec):
    both = Lockstep()
    both.ring(n=128, q=2)
    for length in [*range(1, 20), *range(160, 260, 3)]:
        seed(both)
        both.sample_uniform(d=1, first_row=0, last_row=15, width=12, largest=3328, length=length)
        both.show(1)
    both.check(spec)


@at_each_width
def test_binomials_at_every_width_leave_the_hash_running(spec):
    both = Lockstep()
    for width, n in itertools.product(range(2, 17, 2), (8, spec.capacity)):
        both.ring(n=n, q=2)
        both.fill_randomly(1)
        seed(both, Hash.SHAKE256)
        for rows in ({"first_row": 0, "last_row": n // 8 - 1}, some_rows(both)):
            exact = width * (rows["last_row"] + 1 - rows["first_row"])
            for length in (exact, exact // 2, exact + 37):
                both.sample_binomial(d=1, width=width, length=length, **rows)
                both.show(1)
        both.squeeze(length=5)
    both.check(spec, stall_seed=1)


@at_each_width
def test_a_sampler_that_is_reading_zeros_leaves_the_next_hash_alone(spec):
    both = Lockstep()
    both.ring(n=256, q=2)
    both.fill_randomly(0)
    for last_row in range(8, 32, 4):
        both.hash_seed(function=Hash.SHAKE128, a=0, seed_length=2, number=0, number_length=0)
        both.sample_uniform(d=1, first_row=0, last_row=last_row, width=12, largest=3328, length=1)
        both.hash_seed(function=Hash.SHAKE256, a=0, seed_length=0, number=0, number_length=0)
        both.squeeze(length=400)
    both.check(spec)


@pytest.mark.parametrize(
    ("spec", "functions"),
    [
        (SMALLEST, [Hash.SHA3_512]),
        (NTT[4], [Hash.SHA3_512]),
        (FULL, [Hash.SHA512, Hash.AES256_CTR]),
    ],
    ids=["2 lanes", "4 lanes", "8 lanes"],
)
def test_sampling_starts_at_any_byte_of_any_function(spec, functions):
    both = Lockstep()
    both.ring(n=32, q=2)
    rows = {"first_row": 0, "last_row": 3}
    for function, skipped in itertools.product(functions, range(1, 10)):
        seed(both, function)
        both.squeeze(length=skipped)
        both.sample_binomial(d=1, width=6, length=24, **rows)
        both.sample_uniform(d=2, width=5, largest=20, length=27, **rows)
        both.show(1)
        both.show(2)
    both.check(spec)


@at_each_width
def test_sampling_goes_on_beside_a_load_that_takes_its_bus(spec):
    both = Lockstep()
    both.ring(n=256, q=2)
    both.fill_randomly(0)
    for number in range(12):
        d = 1 + number % 4
        both.hash_seed(function=Hash.SHAKE128, a=0, seed_length=32, number=number, number_length=2)
        if number % 2:
            both.sample_uniform(d=d, width=12, largest=3328, length=65535, **WHOLE)
        else:
            both.sample_binomial(d=d, width=4, length=128, **WHOLE)
        both.load_part(d=5, width=1, port=Port.CPU, count=256, length=32, payload=bytes(range(32)))
        both.show(5)
        both.show(d)
    both.check(spec)
