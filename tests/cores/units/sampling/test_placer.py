"""The placer, and registers of 2,048 coefficients, as emitted Verilog."""

import random
from dataclasses import replace

import pytest

from benches.engine_bench import Program, cause_of, differences
from benches.engine_lockstep import Lockstep
from kemsoc.cores.base import EngineSpec
from kemsoc.cores.units.sampling.placer import sweep_width
from kemsoc.isa.choices import Cause, Format, Modulus, Port, Unit

_UNITS = {Unit.MULTIPLIER, Unit.INVERTER, Unit.SORTER, Unit.EXTRA_FORMATS, Unit.PLACER}
LONG = EngineSpec(capacity=2048, units=frozenset(_UNITS))
_ALONE = replace(LONG, units=frozenset({Unit.PLACER}))
WIDE = replace(_ALONE, lanes=768)
SMALL = replace(_ALONE, lanes=8, capacity=1024)
SPECS = pytest.mark.parametrize(
    "spec",
    [LONG, *(pytest.param(spec, marks=pytest.mark.slow) for spec in (SMALL, WIDE))],
    ids=["medium", "small", "wide"],
)
# n, the candidates' width, their number, plus, minus, modulo: of Round5 and of SVES.
SCHEMES = [
    *((508, 16, 269, 68, 68, 0), (946, 16, 856, 194, 194, 0), (1170, 16, 418, 111, 111, 0)),
    *((401, 11, 590, 113, 113, 1), (1087, 13, 280, 63, 63, 1), (1499, 13, 2048, 500, 499, 1)),
]


def fill_candidates(both, a, numbers, n):
    both.ring(n=max(2, len(numbers)), q=2)
    both.fill(a, [(w ^ 0x8000) - 0x8000 for w in numbers])
    both.ring(n=n, q=2)


def place_both_ways(both, numbers, n, share, modulo, **signs):
    fill_candidates(both, 3, numbers, n)
    shape = {"a": 3, "share": share, "modulo": modulo, "candidates": len(numbers)}
    both.distinct(d=9, **shape)
    both.scatter(d=3, **shape, **signs)
    both.show(9)
    both.show(3)


@SPECS
def test_the_shapes_of_the_schemes(spec):
    both = Lockstep()
    for n, width, count, plus, minus, modulo in SCHEMES:
        if max(n, count) <= spec.capacity:
            numbers = [both.random.getrandbits(width) for _ in range(count)]
            signs = {"plus": plus, "minus": minus, "alternates": 1 - modulo}
            place_both_ways(both, numbers, n, (1 << width) // n, modulo, **signs)
    both.check(spec)


@SPECS
def test_edges_of_the_bound_of_the_words_and_of_the_weight(spec):
    both, width = Lockstep(1), sweep_width(spec)
    pick, between = both.random.choice, both.random.randint
    sizes = [2, 3, 8, 9, 17, width - 1, width, width + 1, 2 * width, 2 * width + 1, spec.capacity]
    for n in [n for n in sizes if n <= spec.capacity] * 8:
        share = pick([1, 2, 4095, between(1, 4095), min(4095, (1 << 16) // n)])
        bound = min(share * n, 0xFFFF)
        edges = [0, share - 1, share, n - 1, n, bound - 1, bound, 0xFFFF]
        pool = [*edges, *(between(0, bound) for _ in range(between(0, 40)))]
        numbers = [pick(pool) for _ in range(pick([1, 2, 9, between(1, 80)]))]
        signs = {name: pick([0, 1, between(0, 9), 1023]) for name in ("plus", "minus")}
        place_both_ways(both, numbers, n, share, between(0, 1), alternates=between(0, 1), **signs)
    everywhere = both.random.sample(range(spec.capacity), spec.capacity)
    place_both_ways(both, everywhere, spec.capacity, 1, 0, alternates=0, plus=1023, minus=1023)
    both.check(spec, stall_seed=1)


def test_a_scatter_zeroes_the_rest_of_its_last_row():
    program = Program()
    program.ring(n=16, q=2)
    program.write(0, list(range(15, -1, -1)))
    program.ring(n=11, q=2)
    program.scatter(d=0, a=0, share=1, candidates=16, plus=16)
    program.ring(n=16, q=2)
    result = program.read(0, 16)
    program.run(LONG)
    assert result() == [1] * 11 + [0] * 5


def test_it_shares_the_register_ports_with_other_units():
    both = Lockstep(2)
    both.ring(n=101, q=2048)
    for register in range(5):
        both.fill_randomly(register)
    for _ in range(60):
        d, a, b = both.random.sample(range(5), 3)
        shape = {"share": 600, "modulo": d & 1, "candidates": both.random.randint(1, 101)}
        both.multiply(d=d, a=a, b=b, modulus=Modulus.WORD)
        both.scatter(d=5, a=a, alternates=a & 1, plus=20, minus=9, **shape)
        both.scale_add(d=7, a=a, factor=3, b=b, modulus=Modulus.WORD)
        both.distinct(d=6, a=b, **shape)
        both.scale_add(d=7, a=a, factor=5, b=7, modulus=Modulus.WORD)
        both.scale_add(d=a, a=5, factor=77, b=7, modulus=Modulus.WORD)
        both.show(5)
        both.show(6)
    both.check(LONG)


@SPECS
def test_the_time_is_a_sweep_for_each_candidate_whatever_it_is(spec):
    n, count, program, spans = 756, 499, Program(), []
    for numbers in ([0] * count, [-1] * count, range(0, 64 * count, 64)):
        program.ring(n=n, q=2)
        program.write(1, list(numbers))
        start = program.now()
        program.scatter(d=0, a=1, share=86, candidates=count, plus=121, minus=121)
        spans.append((start, program.now()))
    program.run(spec)
    (cycles,) = {end() - start() for start, end in spans}
    sweeps = (count + 1) * max(2, -(-n // sweep_width(spec)))
    assert sweeps < cycles <= sweeps + 3 * n // 8 + 45


@pytest.mark.parametrize("fields", [{"share": 0}, {"candidates": 0}, {"candidates": 2049}])
@pytest.mark.parametrize("name", ["scatter", "distinct"])
def test_bad_operands_are_refused(name, fields):
    program = Program()
    program.ring(n=8, q=2)
    getattr(program, name)(**{"share": 1, "candidates": 2048} | fields)
    status = program.wipe()
    program.run(LONG)
    assert cause_of(status()) == Cause.BAD_OPERAND


def test_a_build_with_no_hash_function_does_not_know_hash_init():
    program = Program()
    program.hash_init()
    program.run(LONG, expect=Cause.UNKNOWN_INSTRUCTION)


@pytest.mark.parametrize("n", [1025, 1087, 1171, 1499, 2048])
def test_long_registers_in_products_sums_codecs_and_sorting(n):
    both = Lockstep(n)
    both.ring(n=n, q=8192)
    both.fill_randomly(1)
    both.fill_randomly(15)
    both.multiply(d=2, a=1, b=15, modulus=Modulus.Q)
    both.pick(a=2, index=n - 1, factor=-1)
    both.offset(d=3, a=2, factor=1, modulus=Modulus.THREE)
    both.dot(a=2, b=3)
    both.place(d=2, index=n - 1)
    for format in (Format.BITS, Format.TRITS, Format.BITS_BE):
        shape = {"format": format, "width": 11, "port": Port.CPU, "count": n, "length": 2 * n}
        both.store(a=3, **shape)
        both.load(d=4, payload=both.random.randbytes(2 * n), **shape)
        both.show(4)
    keys = both.random.randbytes(4 * n)
    both.sort_load(width=32, is_signed=1, port=Port.CPU, count=n, length=4 * n, payload=keys)
    both.sort(d=5, width=16)
    both.show(2)
    both.show(5)
    both.check(LONG)


def test_long_registers_in_inversions():
    both = Lockstep()
    both.ring(n=1229, q=2048)  # Phi is irreducible modulo 2 and 3
    for modulus in (Modulus.TWO, Modulus.THREE):
        both.fill_randomly(1)
        both.invert(d=2, a=1, modulus=modulus)
        both.show(2)
    both.check(LONG)


def _state_after(seed, ending):
    data, program = random.Random(seed), Program()
    program.ring(n=2048, q=2)
    program.load_bytes(0, data.randbytes(4096), 2048)
    program.ring(n=1499, q=2048)
    program.multiply(d=1, a=0, b=0, modulus=Modulus.Q)
    program.invert(d=15, a=0, modulus=Modulus.THREE)
    program.distinct(d=2, a=0, share=43, modulo=1, candidates=100)
    program.scatter(d=3, a=0, share=43, candidates=2048, plus=500, minus=499)
    ending(program)
    return program.run(LONG, inspect=True)


def _abandon(program):
    program.idle(30000)
    program.wipe()


@pytest.mark.slow
def test_a_wipe_leaves_nothing_of_the_positions():
    def differing(ending):
        first, second = (_state_after(seed, ending) for seed in (0, 1))
        assert first.cycles == second.cycles
        return differences(first.state, second.state)

    assert {"marks", "signs", "found", "bank3"} <= differing(lambda p: p.sync())
    assert differing(lambda p: (p.sync(), p.wipe())) == set()
    assert differing(_abandon) == set()
