"""Transforms, and arithmetic and compression modulo p, as emitted Verilog."""

import itertools

import pytest

from benches.engine_bench import LONG_NTT, NTT, SMALLEST, Program, slow
from benches.engine_lockstep import Lockstep
from kemsoc.isa.fields import STATUS_UNREDUCED
from kemsoc.isa.limits import LARGEST_P, SMALLEST_P
from kemsoc.isa.model.ntt import root_table
from kemsoc.isa.model.polynomials import signed
from reference.ntru import cyclic_product

SPECS = pytest.mark.parametrize(
    "spec",
    [SMALLEST, NTT[4], *slow(NTT[2], NTT[8], LONG_NTT[8])],
    ids=["smallest", "4", "2", "8", "8-long"],
)
EXHAUSTED = pytest.mark.parametrize("spec", [NTT[4], *slow(LONG_NTT[8])], ids=["4", "8-long"])
# n, p, z, pairs: the three families, then the ends of the ranges of n and p.
RINGS = [
    (256, 3329, 17, 1),
    (256, 7681, 62, 0),
    (512, 12289, 10968, 0),
    (1024, 12289, 7, 0),
    (1024, 15361, pow(7, 15, 15361), 1),
    (128, 15361, pow(7, 60, 15361), 0),
    (64, 2113, pow(5, 33, 2113), 1),
    (64, 2689, pow(19, 21, 2689), 0),
]
MODULI = [3329, 7681, 12289, SMALLEST_P, LARGEST_P]


def with_modulus(both, p, n=1024):
    both.ring(n=n, q=2)
    both.fill(0, [0])
    both.roots(a=0, pairs=0, p=p)


def every_value(both, a, values):
    """Fill a with each 1,024 of the values in turn."""
    for first in range(0, len(values), 1024):
        both.fill(a, values[first : first + 1024])
        yield


@SPECS
@pytest.mark.parametrize(("n", "p", "z", "pairs"), RINGS)
def test_transforms_and_products_match_their_definitions(spec, n, p, z, pairs):
    while n > spec.capacity:
        n, z = n // 2, z * z % p
    assert pow(z, n >> pairs, p) == p - 1
    both = Lockstep()
    both.ring(n=n, q=2)
    both.set_roots(0, p, z, pairs)
    for adds, name in itertools.product((0, 1), ("ntt", "ntt_inverse")):
        both.fill_randomly(1)
        both.fill(2, both.random.choices([-32768, -1, 0, p - 1, p, 32767], k=n))
        for d, a, b in ((3, 1, 2), (2, 2, 1), (1, 3, 1))[: 3 if n < 1024 else 1]:
            weight = both.random.choice([1, LARGEST_P, both.random.randrange(p)])
            getattr(both, name)(d=d, a=a, b=b, adds=adds, weight=weight)
            both.show(d)
    for adds, lowest in itertools.product((0, 1), (0, LARGEST_P)):
        both.fill_randomly(1, lowest, 16383)
        both.fill_randomly(2, lowest, LARGEST_P)
        both.fill_randomly(3)
        for d in (3, 1, 2):
            both.ntt_multiply(d=d, a=1, b=2, adds=adds)
            both.show(d)
    both.check(spec)


@pytest.mark.parametrize(("n", "p", "z", "pairs"), RINGS)
def test_a_product_by_transforms_is_the_negacyclic_product(n, p, z, pairs):
    generator, program = Lockstep().random, Program()
    a, b = ([generator.randrange(p) for _ in range(n)] for _ in range(2))
    program.ring(n=n, q=2)
    program.write(0, root_table(z, n >> pairs, p))
    program.roots(a=0, pairs=pairs, p=p)
    for register, values in ((1, a), (2, b)):
        program.write(register, values)
        program.ntt(d=register, a=register, weight=1)
    program.ntt_multiply(d=3, a=1, b=2)
    program.ntt_inverse(d=3, a=3, weight=pow(n >> pairs, -1, p))
    product = program.read(3, n)
    program.run(NTT[4])
    whole = cyclic_product(a + [0] * n, b + [0] * n)
    assert product() == [(low - high) % p for low, high in zip(whole[:n], whole[n:], strict=True)]


@SPECS
def test_a_table_serves_every_smaller_n(spec):
    both = Lockstep()
    for pairs in (0, 1):
        both.ring(n=spec.capacity, q=2)
        both.set_roots(0, 12289, pow(7, 1024 // spec.capacity << pairs, 12289), pairs)
        for n in (64, 128, 256):
            both.ring(n=n, q=2)
            both.fill_randomly(1)
            both.ntt(d=2, a=1, b=1, adds=0, weight=1)
            both.ntt_multiply(d=1, a=2, b=2, adds=1)
            both.ntt_inverse(d=1, a=1, b=2, adds=1, weight=5)
            both.show(1)
    both.check(spec)


@EXHAUSTED
@pytest.mark.parametrize("p", MODULI)
def test_compression_of_every_value_to_every_width(spec, p):
    both = Lockstep()
    with_modulus(both, p)
    for _ in every_value(both, 1, range(1 << 14)):
        for width in range(1, 14):
            both.compress(d=2, a=1, width=width)
            both.show(2)
    for width in range(1, 14):
        for _ in every_value(both, 1, [*range(1 << width), -1, -32768, 32767]):
            both.decompress(d=1, a=1, width=width)
            both.show(1)
    both.check(spec)


@EXHAUSTED
@pytest.mark.parametrize("p", MODULI)
def test_reduction_of_every_coefficient(spec, p):
    both = Lockstep()
    with_modulus(both, p)
    for _ in every_value(both, 1, range(-32768, 32768)):
        for is_signed in (0, 1):
            both.reduce(d=2, a=1, is_signed=is_signed)
            both.show(2)
    both.check(spec)


@SPECS
def test_the_largest_totals_under_many_moduli(spec):
    both = Lockstep()
    for p in (*MODULI, 4096, *(both.random.randint(SMALLEST_P, LARGEST_P) for _ in range(20))):
        with_modulus(both, p, spec.capacity)
        both.fill_randomly(1, 15000, 16383)
        both.fill_randomly(2)
        both.combine(d=2, a=1, b=2, adds=p & 1, weight=LARGEST_P)
        both.show(2)
        both.compress(d=2, a=1, width=13)
        both.decompress(d=1, a=2, width=both.random.randint(1, 13))
        both.show(1)
    both.check(spec)


@SPECS
def test_one_unreduced_coefficient_shows_in_the_status_and_leaves_f_alone(spec):
    both, p = Lockstep(), 3329
    for place, value in zip((*range(8), 63), itertools.cycle([p, 4095, -1, 16 * p, 32767])):
        both.ring(n=64, q=2)
        both.set_roots(0, p, 17)
        for entry in (p - 1, signed(value), 0):
            both.fill(1, [entry if i == place else p - 1 for i in range(64)])
            both.check_reduced(a=1)
            both.show_status(STATUS_UNREDUCED)
        assert both.model.unreduced
        both.select(d=2, a=1, b=0)
        both.show(2)
        both.wipe()
    both.check(spec)


def test_the_wipe_that_clears_unreduced_reports_it():
    program = Program()
    program.ring(n=64, q=2)
    program.write(0, [3329])
    program.roots(a=1, p=3329)
    program.check_reduced(a=0)
    statuses = [program.sync(), program.wipe(), program.status()]
    program.run(NTT[4])
    assert [STATUS_UNREDUCED.extract(status(), 0) for status in statuses] == [1, 1, 0]


WRITERS = [
    ("ntt", {"weight": 1}),
    ("ntt", {"weight": 3}),
    ("ntt_inverse", {"weight": 5}),
    ("ntt_multiply", {}),
    ("combine", {"weight": 7}),
]
# An instruction, the field that names the register just written, and its other fields.
READERS = [
    *(
        (name, field, {"adds": 1, "weight": 9})
        for name in ("ntt_inverse", "combine")
        for field in "ab"
    ),
    ("ntt", "a", {"adds": 0, "weight": 1}),
    *(("ntt_multiply", field, {"adds": 1}) for field in "abd"),
    *(("ntt_multiply", field, {"adds": 0}) for field in "ab"),
]


@SPECS
@pytest.mark.parametrize("pairs", [0, 1])
@pytest.mark.parametrize("n", [64, 128, 256, *slow(512, 1024)])
def test_a_command_sees_all_that_the_one_just_before_it_wrote(spec, n, pairs):
    """Every result is added to one total, so that no store comes between the commands."""
    n, both = min(n, spec.capacity), Lockstep(n + pairs)
    both.ring(n=n, q=2)
    both.set_roots(0, 12289, pow(7, 1024 // n << pairs, 12289), pairs)
    for register in range(8):
        both.fill_randomly(register, 0, 12288)
    for (writer, fields), (reader, field, others) in itertools.product(WRITERS, READERS):
        written, *free = both.random.sample(range(1, 8), 4)
        registers = dict(zip("dab", free, strict=True)) | {field: written}
        getattr(both, writer)(d=written, a=0, b=free[0], **{"adds": 0} | fields)
        getattr(both, reader)(**registers, **others)
        both.combine(d=0, a=registers["d"], b=0, adds=1, weight=1)
    both.show(0)
    both.check(spec)


@SPECS
def test_each_command_of_a_stream_keeps_its_own_settings(spec):
    both = Lockstep()
    for p in (3329, LARGEST_P, SMALLEST_P):
        with_modulus(both, p, 64)
        both.fill_randomly(0)
        both.fill_randomly(1, 0, 16383)
        both.roots(a=0, pairs=0, p=p - 1 if p == LARGEST_P else p + 1)
        both.compress(d=2, a=1, width=13)
        both.reduce(d=3, a=0, is_signed=0)
        both.decompress(d=4, a=0, width=5)
        both.combine(d=5, a=1, b=0, adds=1, weight=77)
        both.compress(d=6, a=1, width=1)
        both.roots(a=0, pairs=0, p=p)
        both.reduce(d=7, a=0, is_signed=1)
        for register in range(2, 8):
            both.show(register)
    both.check(spec)


@SPECS
@pytest.mark.parametrize(("p", "z"), [(15361, pow(7, 240, 15361)), (2113, pow(5, 33, 2113))])
def test_the_largest_totals_of_products_and_inverse_transforms(spec, p, z):
    both = Lockstep()
    both.ring(n=64, q=2)
    both.set_roots(0, p, z, pairs=1)
    for _ in range(20):
        for register in (1, 2):
            both.fill_randomly(register, p - 9, p - 1)
        both.ntt_multiply(d=3, a=1, b=2, adds=0)
        # The last layer adds two coefficients near p - 1, and multiplies them by the weight.
        both.fill(2, [(p - 1) * pow(32, -1, p) % p] * 64)
        both.ntt_inverse(d=1, a=2, b=1, adds=1, weight=LARGEST_P - both.random.randrange(99))
        both.show(1)
        both.show(3)
    both.check(spec)


def cycles(spec, n, pairs, name, **fields):
    """What each further command adds to a stream of them, whose registers go through all banks."""
    program, durations = Program(), []
    program.ring(n=n, q=2)
    program.roots(a=0, pairs=pairs, p=12289)
    for count in (1, 5):
        start = program.now()
        for turn in range(count):
            getattr(program, name)(d=turn % 4, a=4, b=4 + turn % 4, **fields)
        durations.append((start, program.now()))
    program.run(spec)
    one, five = (end() - start() for start, end in durations)
    return round((five - one) / 4)


@pytest.mark.parametrize(
    ("spec", "pairs", "points"),
    [
        (SMALLEST, (528, 593, 401, 272), None),
        (NTT[4], (224, 257, 128, 64), (1280, 1409, 512, 256)),
        pytest.param(NTT[2], (448, 514, 256, 128), (2560, 2818, 1024, 512), marks=pytest.mark.slow),
        pytest.param(NTT[8], (129, 134, 65, 33), (705, 706, 257, 129), marks=pytest.mark.slow),
        pytest.param(LONG_NTT[8], (129, 134, 65, 33), (705, 706, 257, 129), marks=pytest.mark.slow),
    ],
    ids=["smallest", "4", "2", "8", "8-long"],
)
def test_durations(spec, pairs, points):
    """Of 128 pairs and of 1,024 points, for which Nguyen et al. take 4,776 cycles."""
    for n, has_pairs, expected in ((256, 1, pairs), (1024, 0, points)):
        assert expected is None or expected == (
            cycles(spec, n, has_pairs, "ntt", weight=1),
            cycles(spec, n, has_pairs, "ntt_inverse", adds=1, weight=5),
            cycles(spec, n, has_pairs, "ntt_multiply", adds=1),
            cycles(spec, n, has_pairs, "combine", adds=1, weight=5),
        )
