"""The cycles of the hashing and coding that set the pace of the lattice schemes."""

import pytest

from benches.engine_bench import FULL, NTT, SMALLEST, Program
from kemsoc.isa.choices import Format, Hash, Port

WHOLE = {"first_row": 0, "last_row": 31}
POLYNOMIAL = {"format": Format.BITS, "width": 12, "count": 256, "length": 384}
REPEATS = 16


def matrix_entry(program, number):
    program.hash_seed(function=Hash.SHAKE128, a=0, seed_length=32, number=number, number_length=2)
    program.sample_uniform(d=1, width=12, largest=3328, length=65535, **WHOLE)


def noise(program, number):
    program.hash_seed(function=Hash.SHAKE256, a=0, seed_length=32, number=number, number_length=1)
    program.sample_binomial(d=1, width=4, length=128, **WHOLE)


def digest_of_a_key(program, _number):
    program.hash_init(function=Hash.SHA3_256)
    for register in range(1, 5):
        program.store(a=register, port=Port.HASH, **POLYNOMIAL)
    program.absorb_seed(a=0, seed_length=32)
    program.load_part(d=5, width=16, port=Port.HASH, count=16, length=32)


def fields_from_the_hash(program, _number):
    program.load(d=1, port=Port.HASH, **POLYNOMIAL | {"width": 13, "length": 416})


def trits_to_the_hash(program, _number):
    program.store(a=1, port=Port.HASH, **POLYNOMIAL | {"format": Format.TRITS, "length": 52})


# The mean from one start to the next, rounded: compact, medium and widened.
CYCLES = {
    matrix_entry: (259, 166, 111),
    noise: (179, 75, 75),
    digest_of_a_key: (883, 659, 368),
    fields_from_the_hash: (196, 175, 114),
    trits_to_the_hash: (140, 98, 80),
}


@pytest.mark.parametrize("work", CYCLES, ids=lambda work: work.__name__)
def test_cycles_back_to_back(work):
    program = Program()
    program.ring(n=256, q=2)
    program.load_bytes(0, bytes(range(32)), 16)
    program.hash_init(function=Hash.SHAKE128)
    start = program.now()
    for number in range(REPEATS):
        work(program, number)
    end = program.now()

    def cycles(spec):
        program.run(spec)
        return round((end() - start()) / REPEATS)

    assert tuple(map(cycles, (SMALLEST, NTT[4], FULL))) == CYCLES[work]
