"""Transforms and arithmetic modulo a long p, as emitted Verilog."""

import itertools
import random

import pytest

from benches.engine_bench import (
    FULL,
    LONG_NTT,
    NTT,
    SMALLEST,
    Program,
    cause_of,
    differences,
    engine_of,
    slow,
)
from benches.engine_lockstep import Lockstep
from kemsoc.isa import limits
from kemsoc.isa.choices import Cause, Property
from kemsoc.isa.model.engine import EngineModel
from kemsoc.isa.model.polynomials import bit_reversed, signed

SPECS = pytest.mark.parametrize(
    "spec",
    [SMALLEST, engine_of("ml-dsa-44"), *slow(*LONG_NTT.values())],
    ids=["smallest", "4", "2", "8"],
)
Q, Z = 8380417, 1753
MODULI = range(limits.SMALLEST_LONG_P, 1 << limits.LONG_P_BITS, limits.LONG_P_STEP)
HEAVIEST = (1 << limits.LONG_P_BITS) - 1
SPARE = 7
WEIGHED = ("ntt_long", "ntt_inverse_long", "combine_long")


def root(n, p):
    """An element of order 2n."""
    candidates = (pow(base, (p - 1) // (2 * n), p) for base in range(2, 99))
    return next(z for z in candidates if pow(z, n, p) == p - 1)


def begin(both, n, p):
    both.ring(n=n, q=2)
    both.roots_long(root=root(n, p), p=p)


def fill(both, d, values):
    """Two loads of 16 bits, which write zeros above those, are joined by the unit under test."""
    both.fill(d, [signed(value) for value in values])
    both.fill(SPARE, [value >> 16 for value in values])
    both.combine_long(d=d, a=SPARE, b=d, adds=1, weight=1 << 16)
    assert both.model.long_register(d) == values


def fill_randomly(both, d):
    """Half of the residues lie at an edge."""
    p, generator = both.model.long_p, both.random
    edges = (0, 1, p - 1, p - 2, p // 2)
    picks = ((generator.choice(edges), generator.randrange(p)) for _ in range(both.model.n))
    fill(both, d, [generator.choice(pair) for pair in picks])


def show(both, a):
    """A store sees the low 16 bits. Those of a multiple depend on all the others."""
    both.show(a)
    both.combine_long(d=SPARE, a=a, b=a, adds=0, weight=1 << 10)
    both.show(SPARE)


def test_the_model_evaluates_and_multiplies_as_fips_204_defines():
    generator, model = random.Random(0), EngineModel()
    a, b = (
        [generator.choice([0, 1, Q - 1, generator.randrange(Q)]) for _ in range(256)] for _ in "ab"
    )
    model.ring(n=256, q=2)
    model.roots_long(root=Z, p=Q)
    for register, values in ((1, a), (2, b)):
        model._set_long(register, values)
        model.ntt_long(d=register, a=register, b=0, adds=0, weight=1)
    points = [pow(Z, 2 * bit_reversed(i, 256) + 1, Q) for i in range(0, 256, 17)]
    values = [sum(x * pow(point, j, Q) for j, x in enumerate(a)) % Q for point in points]
    assert model.long_register(1)[::17] == values

    model.ntt_multiply_long(d=3, a=1, b=2, adds=0)
    model.ntt_inverse_long(d=3, a=3, b=0, adds=0, weight=8347681)
    product = [
        sum(x * b[k - i] * (1 if i <= k else -1) for i, x in enumerate(a)) % Q for k in range(256)
    ]
    assert model.long_register(3) == product


@SPECS
@pytest.mark.parametrize(
    ("n", "p"),
    [(256, Q), (64, 8373377), (128, 8386817), pytest.param(1024, Q, marks=pytest.mark.slow)],
)
def test_transforms_and_products_match_their_definitions(spec, n, p):
    both = Lockstep(n)
    begin(both, min(n, spec.capacity), p)
    for adds, name in itertools.product((0, 1), WEIGHED):
        fill_randomly(both, 1)
        fill_randomly(both, 2)
        weights = both.random.sample([1, HEAVIEST, both.random.randrange(p)], 3)
        for (d, a, b), weight in zip(((3, 1, 2), (2, 2, 1), (1, 3, 1)), weights, strict=True):
            getattr(both, name)(d=d, a=a, b=b, adds=adds, weight=weight)
            show(both, d)
    for adds in (0, 1):
        for register in (1, 2, 3):
            fill_randomly(both, register)
        for d in (3, 1, 2):
            both.ntt_multiply_long(d=d, a=1, b=2, adds=adds)
            show(both, d)
    both.check(spec)


@pytest.mark.parametrize("spec", [SMALLEST, *slow(LONG_NTT[8])], ids=["smallest", "8"])
def test_the_largest_products_under_every_modulus(spec):
    both = Lockstep()
    both.ring(n=64, q=2)
    for p in MODULI:
        both.roots_long(root=1, p=p)
        fill(both, 1, [p - 1 - both.random.getrandbits(bits // 4) for bits in range(64)])
        both.combine_long(d=2, a=1, b=1, adds=1, weight=HEAVIEST)
        both.ntt_multiply_long(d=2, a=1, b=1, adds=1)
        show(both, 2)
    both.check(spec)


@SPECS
def test_a_table_serves_every_smaller_n_and_long_and_short_roots_alternate(spec):
    both = Lockstep()
    for n in (64, 128):
        begin(both, spec.capacity, Q)
        both.ring(n=n, q=2)
        fill_randomly(both, 1)
        both.ntt_long(d=2, a=1, b=1, adds=0, weight=1)
        both.ntt_inverse_long(d=1, a=1, b=2, adds=1, weight=5)
        show(both, 1)
        # These read the low 16 bits of long coefficients, and must leave zeros above them.
        both.set_roots(0, 3329, pow(17, 256 // n, 3329), pairs=1)
        both.ntt(d=3, a=1, b=2, adds=1, weight=7)
        both.decompress(d=2, a=2, width=10)
        both.ntt_multiply(d=1, a=3, b=2, adds=1)
        both.ntt_inverse(d=1, a=1, b=2, adds=1, weight=9)
        begin(both, n, Q)
        show(both, 1)
    both.check(spec)


@SPECS
@pytest.mark.parametrize("n", [64, *slow(128, 256)])
def test_a_command_sees_all_that_the_one_just_before_it_wrote(spec, n):
    """Every result is added to one total, so that no store comes between the commands."""
    both = Lockstep(n)
    begin(both, n, Q)
    for register in range(SPARE):
        fill_randomly(both, register)
    commands = [(name, {"weight": 1}) for name in WEIGHED] + [("ntt_multiply_long", {})]
    for writer, reader, field, adds in itertools.product(commands, commands, "abd", (0, 1)):
        written, *free = both.random.sample(range(1, SPARE), 4)
        registers = dict(zip("dab", free, strict=True)) | {field: written}
        getattr(both, writer[0])(d=written, a=0, b=free[0], adds=0, **writer[1])
        getattr(both, reader[0])(**registers, adds=adds, **reader[1])
        both.combine_long(d=0, a=registers["d"], b=0, adds=1, weight=3)
    show(both, 0)
    both.check(spec)


LONG_ROOTS, SHORT_ROOTS = ("roots_long", {"p": Q}), ("roots", {"p": 3329})


@pytest.mark.parametrize(
    ("spec", "n", "steps", "cause"),
    [
        (NTT[4], 64, [LONG_ROOTS], Cause.UNKNOWN_INSTRUCTION),
        (SMALLEST, 64, [("ntt_long", {})], Cause.NO_ROOTS),
        (SMALLEST, 64, [LONG_ROOTS, ("ntt", {})], Cause.NO_ROOTS),
        (SMALLEST, 64, [SHORT_ROOTS, LONG_ROOTS, ("compress", {"width": 1})], Cause.NO_ROOTS),
        (SMALLEST, 64, [LONG_ROOTS, SHORT_ROOTS, ("combine_long", {})], Cause.NO_ROOTS),
        (SMALLEST, 96, [LONG_ROOTS], Cause.BAD_OPERAND),
        (SMALLEST, 32, [LONG_ROOTS], Cause.BAD_OPERAND),
        *(
            (SMALLEST, 64, [("roots_long", {"p": p})], Cause.BAD_OPERAND)
            for p in (3329, MODULI.start - MODULI.step, Q - 1, Q + 64)
        ),
    ],
)
def test_refusals(spec, n, steps, cause):
    program, statuses = Program(), []
    program.ring(n=n, q=2)
    for name, fields in steps:
        getattr(program, name)(**fields)
        statuses.append(program.status())
    program.run(spec, expect=cause)
    assert all(cause_of(status()) == Cause.NONE for status in statuses[:-1])


def state_after(spec, seed, wipes):
    both = Lockstep(seed)
    begin(both, 256, Q)
    fill_randomly(both, 1)
    for d in range(spec.registers - 4, spec.registers):
        both.combine_long(d=d, a=1, b=1, adds=1, weight=d)
    both.program.sync()
    both.program.ntt_inverse_long(d=2, a=1, b=1, adds=1, weight=5)
    both.program.idle(100)
    if wipes:
        both.program.wipe()
    return both.program.run(spec, inspect=True)


@pytest.mark.parametrize("spec", [FULL, *slow(LONG_NTT[8])], ids=["full", "8"])
@pytest.mark.parametrize("wipes", [True, False])
def test_a_wipe_erases_the_high_bits_and_the_high_registers(spec, wipes):
    first, second = (state_after(spec, seed, wipes) for seed in (0, 1))
    assert first.cycles == second.cycles
    differing = differences(first.state, second.state)
    held = {"bank0", "bank3", "scratch0"}
    assert differing == set() if wipes else differing >= held


@pytest.mark.slow
def test_a_wipe_sweeps_only_the_groups_of_32_registers_that_were_reached():
    program, spans = Program(), []
    registers = program.identify(property=Property.REGISTERS)
    for d in (0, 15, 16, 31):
        begin(program, 256, Q)
        program.combine_long(d=d)
        start = program.now()
        program.wipe()
        spans.append((start, program.now()))
    program.run(LONG_NTT[8])
    cycles = [end() - start() for start, end in spans]
    assert registers() == 32
    assert [each - cycles[0] for each in cycles] == [0, 0, 32, 128]


def cycles(spec, name, **fields):
    """What each further command adds to a stream of them, whose registers go through all banks."""
    program, durations = Program(), []
    begin(program, 256, Q)
    for count in (1, 5):
        start = program.now()
        for turn in range(count):
            registers = {} if "p" in fields else {"d": turn % 4, "a": 4, "b": 4 + turn % 4}
            getattr(program, name)(**registers, **fields)
        durations.append((start, program.now()))
    program.run(spec)
    one, five = (end() - start() for start, end in durations)
    return round((five - one) / 4)


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (SMALLEST, (675, 592, 657, 272, 401)),
        (FULL, (355, 256, 289, 64, 128)),
        pytest.param(LONG_NTT[2], (675, 512, 578, 128, 256), marks=pytest.mark.slow),
        pytest.param(LONG_NTT[8], (195, 145, 150, 33, 65), marks=pytest.mark.slow),
    ],
    ids=["smallest", "full", "2", "8"],
)
def test_durations(spec, expected):
    assert expected == (
        cycles(spec, "roots_long", root=Z, p=Q),
        cycles(spec, "ntt_long", weight=1),
        cycles(spec, "ntt_inverse_long", adds=1, weight=5),
        cycles(spec, "ntt_multiply_long", adds=0),
        cycles(spec, "ntt_multiply_long", adds=1),
    )
