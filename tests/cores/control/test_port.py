"""The command port's answers and refusals, as emitted Verilog."""

import random

import pytest

from benches.engine_bench import (
    FULL,
    GROUPS,
    LOAD,
    MEDIUM,
    NTT,
    SMALLEST,
    STORE,
    SVES,
    Program,
    cause_of,
)
from kemsoc.cores.control.command import instructions
from kemsoc.isa import limits, table
from kemsoc.isa.choices import Cause, Format, Hash, Modulus, Port, Property
from kemsoc.isa.fields import STATUS_CULPRIT

SPECS = pytest.mark.parametrize("spec", [MEDIUM, FULL], ids=["core", "full"])
SAMPLE = {"d": 0, "first_row": 0, "last_row": 0, "width": 4, "length": 4}


def test_identify():
    program = Program()
    answers = [program.identify(property=number) for number in (*Property, 200)]
    program.run(SVES)
    units = sum(1 << bit for bit in (8, 11, 20, 28, 29))
    assert [answer() for answer in answers] == [0x4B454D53, 3, units, 8, 8, 2048, 0, 0]


@pytest.mark.parametrize(
    ("spec", "count"), [(SMALLEST, 2), (FULL, 4), pytest.param(NTT[8], 8, marks=pytest.mark.slow)]
)
def test_identify_counts_the_butterflies(spec, count):
    program = Program()
    answer = program.identify(property=Property.BUTTERFLIES)
    program.run(spec)
    assert answer() == count


def test_instructions_are_answered_one_a_cycle():
    program = Program()
    start = program.now()
    for _ in range(100):
        program.status()
    end = program.now()
    program.run()
    assert end() - start() == 101


def ring(program):
    program.ring(n=8, q=2048)


def prime_ring(program):
    program.ring_prime(n=8, q=4591)


def open_comparison(program):
    ring(program)
    program.store(**STORE | {"port": Port.COMPARE})


def open_load(program):
    ring(program)
    program.load(**LOAD)


def open_store(program):
    ring(program)
    program.store(**STORE)


def open_all_transfers(program):
    for _ in range(limits.MOST_TRANSFERS):
        open_store(program)


def squeezing(program):
    ring(program)
    program.hash_init(function=Hash.SHAKE128)
    program.load(**LOAD | {"port": Port.HASH})


def long_ring(program):
    program.ring(n=64, q=2)


def rooted(n):
    def prepare(program):
        long_ring(program)
        program.roots(p=3329)
        program.ring(n=n, q=2)

    return prepare


def rooted_then_wiped(program):
    rooted(64)(program)
    program.wipe()
    long_ring(program)


def sampled(program):
    squeezing(program)
    program.sample_uniform(**SAMPLE)


REFUSALS = [
    (None, "put", {}, Cause.NOTHING_TO_PUT),
    (None, "get", {}, Cause.NOTHING_TO_GET),
    (open_load, "get", {}, Cause.NOTHING_TO_GET),
    (open_store, "put", {}, Cause.NOTHING_TO_PUT),
    (open_load, "sync", {}, Cause.TRANSFER_OPEN),
    (open_all_transfers, "store", STORE, Cause.TRANSFER_OPEN),
    (None, "scale", {}, Cause.NO_RING),
    (None, "ring", {"n": 1, "q": 2}, Cause.BAD_OPERAND),
    (None, "ring", {"n": 1025, "q": 2}, Cause.BAD_OPERAND),
    (None, "ring", {"n": 8, "q": 12}, Cause.BAD_OPERAND),
    (None, "ring", {"n": 8, "q": 0}, Cause.BAD_OPERAND),
    (ring, "multiply", {"d": 1, "a": 1, "b": 2}, Cause.BAD_OPERAND),
    (ring, "multiply", {"d": 2, "a": 1, "b": 2}, Cause.BAD_OPERAND),
    (ring, "scale", {"d": 16}, Cause.BAD_OPERAND),
    (ring, "scale", {"modulus": Modulus.TWO}, Cause.BAD_OPERAND),
    (ring, "pick", {"index": 8}, Cause.BAD_OPERAND),
    (ring, "load", LOAD | {"count": 9}, Cause.BAD_OPERAND),
    (ring, "load", LOAD | {"width": 0}, Cause.BAD_OPERAND),
    (ring, "load", LOAD | {"length": 0}, Cause.BAD_OPERAND),
    (ring, "store", STORE | {"format": Format.MOD3}, Cause.BAD_OPERAND),
    (None, "absorb", {"length": 1}, Cause.HASH_ORDER),
    (None, "squeeze", {"length": 1}, Cause.HASH_ORDER),
    (squeezing, "absorb", {"length": 1}, Cause.HASH_ORDER),
]


REFUSALS_WITH_CORE_UNITS = [
    (None, "ring_prime", {"n": 8, "q": 3}, Cause.UNKNOWN_INSTRUCTION),
    (ring, "split", GROUPS, Cause.UNKNOWN_INSTRUCTION),
    (ring, "constant", {}, Cause.UNKNOWN_INSTRUCTION),
    (ring, "load", LOAD | {"format": Format.THIRDS}, Cause.BAD_OPERAND),
    (ring, "store", STORE | {"format": Format.BITS_BE}, Cause.BAD_OPERAND),
    (ring, "store", STORE | {"port": Port.COMPARE}, Cause.BAD_OPERAND),
    (ring, "invert", {"modulus": Modulus.Q}, Cause.BAD_OPERAND),
    (None, "hash_init", {"function": Hash.SHA512}, Cause.BAD_OPERAND),
    (open_store, "receive", {"size": 16}, Cause.UNKNOWN_INSTRUCTION),
    (long_ring, "roots", {"p": 3329}, Cause.UNKNOWN_INSTRUCTION),
    (long_ring, "reverse", {"d": 1}, Cause.UNKNOWN_INSTRUCTION),
    (squeezing, "sample_uniform", SAMPLE, Cause.UNKNOWN_INSTRUCTION),
]
REFUSALS_WITH_ALL_UNITS = [
    (None, "ring_prime", {"n": 8, "q": 4}, Cause.BAD_OPERAND),
    (None, "ring_prime", {"n": 8, "q": 1}, Cause.BAD_OPERAND),
    (None, "ring_prime", {"n": 8, "q": 16385}, Cause.BAD_OPERAND),
    (ring, "invert", {"modulus": Modulus.Q}, Cause.BAD_OPERAND),
    (prime_ring, "invert", {"modulus": Modulus.TWO}, Cause.BAD_OPERAND),
    (prime_ring, "scale", {"modulus": Modulus.Q}, Cause.BAD_OPERAND),
    (ring, "load", LOAD | {"format": Format.BINOMIAL, "width": 5}, Cause.BAD_OPERAND),
    (ring, "load", LOAD | {"port": Port.COMPARE}, Cause.BAD_OPERAND),
    (open_comparison, "get", {}, Cause.NOTHING_TO_GET),
    (ring, "radix", {"last_digits": 1, "radix": 1, "last_radix": 2}, Cause.BAD_OPERAND),
    (ring, "split", GROUPS | {"a": 0}, Cause.BAD_OPERAND),
    (ring, "split", GROUPS | {"digits": 6}, Cause.BAD_OPERAND),
    (ring, "merge", GROUPS | {"bytes": 9}, Cause.BAD_OPERAND),
    (ring, "merge", GROUPS | {"groups": 9}, Cause.BAD_OPERAND),
    (ring, "split", GROUPS | {"port": Port.HASH}, Cause.HASH_ORDER),
    (squeezing, "merge", GROUPS | {"port": Port.HASH}, Cause.HASH_ORDER),
    (None, "roots", {"p": 3329}, Cause.NO_RING),
    (long_ring, "roots", {"p": 2048}, Cause.BAD_OPERAND),
    (long_ring, "roots", {"p": 16001}, Cause.BAD_OPERAND),
    (long_ring, "ntt", {}, Cause.NO_ROOTS),
    (rooted_then_wiped, "check_reduced", {}, Cause.NO_ROOTS),
    (rooted(32), "ntt", {}, Cause.BAD_OPERAND),
    (rooted(192), "ntt_multiply", {}, Cause.BAD_OPERAND),
    (rooted(64), "combine", {"weight": 16001}, Cause.BAD_OPERAND),
    (rooted(64), "compress", {"width": 14}, Cause.BAD_OPERAND),
    (rooted(64), "decompress", {"width": 0}, Cause.BAD_OPERAND),
    (rooted(65), "reverse", {"d": 1}, Cause.BAD_OPERAND),
    (long_ring, "reverse", {"d": 1, "a": 1}, Cause.BAD_OPERAND),
    (long_ring, "repeat", {"d": 1, "period_bits": 7}, Cause.BAD_OPERAND),
    (long_ring, "tally", {"d": 1, "period_bits": 2}, Cause.BAD_OPERAND),
    (ring, "sample_binomial", SAMPLE, Cause.HASH_ORDER),
    (sampled, "sample_uniform", SAMPLE, Cause.HASH_ORDER),
    (sampled, "squeeze", {"length": 1}, Cause.HASH_ORDER),
    (sampled, "absorb", {"length": 1}, Cause.HASH_ORDER),
    (squeezing, "sample_uniform", SAMPLE | {"first_row": 1}, Cause.BAD_OPERAND),
    (squeezing, "sample_uniform", SAMPLE | {"last_row": 1}, Cause.BAD_OPERAND),
    (squeezing, "sample_uniform", SAMPLE | {"length": 0}, Cause.BAD_OPERAND),
    (squeezing, "sample_binomial", SAMPLE | {"width": 5}, Cause.BAD_OPERAND),
]


@pytest.mark.parametrize(
    ("spec", "prepare", "name", "fields", "cause"),
    [(MEDIUM, *case) for case in REFUSALS + REFUSALS_WITH_CORE_UNITS]
    + [(FULL, *case) for case in REFUSALS + REFUSALS_WITH_ALL_UNITS],
)
def test_a_refusal_is_immediate_and_sticks_until_a_wipe(spec, prepare, name, fields, cause):
    program = Program()
    program.sync()
    if prepare:
        prepare(program)
    before = program.status()
    place = len(program.requests)
    program.raw(*table.BY_NAME[name].encode(**fields))
    program.raw(1023)
    status, wiped = program.status(), program.wipe()
    program.run(spec)
    assert cause_of(before()) == Cause.NONE
    assert program.cycles[place] == program.cycles[place - 1] + 1
    assert cause_of(status()) == cause_of(wiped()) == cause
    assert STATUS_CULPRIT.extract(status(), 0) == table.BY_NAME[name].function_id


def test_reserved_bits_are_refused():
    program, statuses = Program(), []
    function_id, rs1, rs2 = table.BY_NAME["shift"].encode(d=1, a=2)
    for bit in (*range(16, 32), *range(32, 64)):
        ring(program)
        program.raw(function_id, rs1 | (1 << bit) % (1 << 32), rs2 | (1 << bit) >> 32)
        statuses.append(program.wipe())
    program.run()
    assert {cause_of(status()) for status in statuses} == {Cause.BAD_OPERAND}


def test_a_build_refuses_the_units_that_it_lacks():
    program, statuses = Program(), []
    for name, fields in (
        ("invert", {"modulus": 1}),
        ("multiply", {"d": 1}),
        ("sort", {"width": 2}),
    ):
        ring(program)
        getattr(program, name)(**fields)
        statuses.append(program.wipe())
    program.run(SVES)
    assert {cause_of(status()) for status in statuses} == {Cause.UNKNOWN_INSTRUCTION}


@SPECS
@pytest.mark.parametrize("prepare", [None, ring, open_load, open_store])
def test_all_1024_ids_get_one_answer(spec, prepare):
    generator, program, statuses = random.Random(1), Program(), {}
    for function_id in range(1024):
        if prepare:
            prepare(program)
        program.raw(function_id, generator.getrandbits(32), generator.getrandbits(32))
        statuses[function_id] = program.status()
        # A bare wipe would be refused after an instruction of a call.
        program.raw(table.BY_NAME["wipe"].function_id ^ limits.IN_CALL)
    program.run(spec, stall_seed=3)
    unknown = {
        i for i, status in statuses.items() if cause_of(status()) == Cause.UNKNOWN_INSTRUCTION
    }
    known = {row.function_id ^ flip for row in instructions(spec) for flip in (0, limits.IN_CALL)}
    assert unknown == set(range(1024)) - known
