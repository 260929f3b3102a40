"""Matrix products and sampling by a table, as emitted Verilog."""

import random

import pytest

from benches.engine_bench import FULL, SMALLEST, Program, cause_of, differences, slow
from benches.engine_lockstep import Lockstep
from kemsoc.cores.base import EngineSpec
from kemsoc.isa import table
from kemsoc.isa.choices import Cause, Format, Hash, Modulus, Port, Unit
from kemsoc.isa.fields import STATUS_CULPRIT

_UNITS = frozenset({Unit.MATRIX, Unit.TABLE_SAMPLER, Unit.KECCAK})
# Every width of the panel: with lanes of its own, and on the multiplier's two kinds.
INSPECTABLE = [
    EngineSpec(lanes=8, capacity=256, units=_UNITS),
    EngineSpec(lanes=24, capacity=256, units=_UNITS | {Unit.MULTIPLIER}),
    EngineSpec(lanes=64, capacity=2048, units=_UNITS | {Unit.MULTIPLIER, Unit.PRIME_RING}),
]


def _name(spec):
    return f"{'few' if spec in INSPECTABLE else 'many'}-{spec.lanes}"


SPECS = pytest.mark.parametrize(
    "spec",
    [SMALLEST, FULL, *slow(*INSPECTABLE)],
    ids=_name,
)


def run(program, spec, **options):
    return program.run(spec, inspect=spec in INSPECTABLE, **options)


def check(both, spec, stall_seed=0):
    both.check(spec, stall_seed, inspect=spec in INSPECTABLE)


def seed_hash(both, function=Hash.SHAKE128, length=18):
    both.hash_init(function=function)
    if length:
        both.absorb(length=length, payload=both.random.randbytes(length))


def show_panel(both, d=0):
    for line in range(8):
        both.panel_row(d=d, line=line)
        both.show(d)


@SPECS
def test_products_match_their_definitions(spec):
    both = Lockstep()
    for n in (8, 80, 88, 168, spec.capacity):
        both.ring(n=spec.capacity, q=2)
        both.fill_randomly(2)
        both.fill_randomly(3)
        both.ring(n=n, q=2)
        for squeezes, adds in ((0, 0), (1, 1), (0, 1), (1, 0), (0, 1)):
            row = both.random.choice([0, spec.rows - 1, both.random.randrange(spec.rows)])
            both.fill_randomly(1)
            seed_hash(both)
            both.panel_outer(a=1, b=2, adds=adds, squeezes=squeezes, row=row)
            seed_hash(both)
            both.panel_dot(d=3, a=1, squeezes=squeezes, row=row)
        both.ring(n=spec.capacity, q=2)
        both.show(3)
        show_panel(both)
    check(both, spec)


@SPECS
def test_the_vector_is_the_output_of_any_sponge_after_any_message(spec):
    both = Lockstep()
    both.ring(n=256, q=2)
    both.fill_randomly(1)
    for function in (Hash.SHAKE128, Hash.SHAKE256):
        for length in (0, 1, 4, 135, 136, 167, 168, 169):
            seed_hash(both, function, length)
            both.panel_outer(a=0, b=1, adds=1, squeezes=1, row=length % 32)
            seed_hash(both, function, length)
            both.squeeze(length=9)
    show_panel(both)
    check(both, spec, stall_seed=1)


@SPECS
def test_columns_enter_and_leave_by_tiles(spec):
    both = Lockstep()
    for n, tile in ((64, 0), (256, 1), (64, spec.rows - 1), (spec.capacity, 3), (192, 2)):
        both.ring(n=n, q=2)
        both.fill_randomly(1)
        both.panel_load(a=1, tile=tile)
        both.panel_store(d=2, tile=tile // 2)
        both.show(2)
    both.ring(n=spec.capacity, q=2)
    show_panel(both)
    check(both, spec)


@SPECS
@pytest.mark.parametrize("entries", [1, 2, 8, 13, 255])
def test_a_sample_counts_the_entries_below_its_word(spec, entries):
    both = Lockstep(entries)
    both.ring(n=256, q=2)
    bounds = [0, 32767, -1, *(both.random.randrange(32768) for _ in range(253))]
    near = [2 * bound + step for bound in bounds[:30] for step in range(-1, 5)]
    for table_ in (bounds, bounds[3:], [0] * 256):
        for n in (256, 3, 9):
            both.ring(n=256, q=2)
            both.fill(1, table_)
            both.fill(2, [(word + 32768) % 65536 - 32768 for word in near] + bounds[:76])
            both.ring(n=n, q=2)
            both.sample_table(d=2 + n % 2, a=2, b=1, entries=entries)
            both.show(2 + n % 2)
    check(both, spec)


def random_command(both, spec):
    pick, n = both.random.choice, both.model.n
    d, a, b = (pick(range(4)) for _ in range(3))
    squeezes, row = pick([0, 1]), both.random.randrange(n // 8)
    shape = {"format": Format.BITS, "width": 16, "port": Port.HASH, "count": n, "length": 2 * n}
    match pick(["dot", "outer", "load", "store", "row", "sample", "multiply", "add", "hash"]):
        case "dot":
            seed_hash(both)
            both.panel_dot(d=d, a=a, squeezes=squeezes, row=row)
        case "outer":
            both.hash_init(function=Hash.SHAKE256)
            both.store(a=d, **shape)
            both.panel_outer(a=a, b=b, adds=pick([0, 1, 1]), squeezes=squeezes, row=row)
        case "load":
            both.panel_load(a=a, tile=row // 2)
        case "store":
            both.panel_store(d=d, tile=row // 2)
        case "row":
            both.panel_row(d=d, line=row % 8)
        case "sample" if d != b:
            both.sample_table(d=d, a=a, b=b, entries=1 + row)
        case "multiply" if d not in (a, b) and spec.has(Unit.MULTIPLIER):
            both.multiply(d=d, a=a, b=b, modulus=Modulus.Q)
        case "add":
            both.scale_add(d=d, a=a, factor=3, b=b, modulus=Modulus.WORD)
        case "hash":
            seed_hash(both)
            both.load(d=d, **shape)
    if pick(range(4)) == 0:
        both.show(d)


@SPECS
@pytest.mark.parametrize("seed", [0, 1, *slow(2)])
def test_overlapped_commands_give_the_results_of_running_them_in_order(spec, seed):
    both = Lockstep(seed)
    for n in (64, 128):
        both.ring(n=n, q=65536)
        for register in range(4):
            both.fill_randomly(register)
        for _ in range(400):
            random_command(both, spec)
        show_panel(both)
        both.wipe()
    check(both, spec, stall_seed=seed)


def fresh_hash(program):
    program.hash_init(function=Hash.SHAKE128)


def squeezed_hash(program):
    fresh_hash(program)
    program.squeeze(length=1)
    program.get()


def ended_hash(program):
    fresh_hash(program)
    program.panel_dot(squeezes=1)


@SPECS
def test_refusals(spec):
    cases = [
        (64, None, "panel_dot", {"row": spec.rows}, Cause.BAD_OPERAND),
        (64, None, "panel_load", {"tile": spec.rows}, Cause.BAD_OPERAND),
        (12, None, "panel_outer", {}, Cause.BAD_OPERAND),
        (12, None, "panel_row", {}, Cause.BAD_OPERAND),
        (72, None, "panel_store", {}, Cause.BAD_OPERAND),
        (8, None, "sample_table", {"d": 1, "b": 1, "entries": 1}, Cause.BAD_OPERAND),
        (8, None, "sample_table", {"d": 1, "entries": 0}, Cause.BAD_OPERAND),
        (8, None, "panel_dot", {"squeezes": 1}, Cause.HASH_ORDER),
        (8, squeezed_hash, "panel_outer", {"squeezes": 1}, Cause.HASH_ORDER),
        (8, ended_hash, "panel_dot", {"squeezes": 1}, Cause.HASH_ORDER),
        (8, ended_hash, "squeeze", {"length": 1}, Cause.HASH_ORDER),
        (8, ended_hash, "absorb", {"length": 1}, Cause.HASH_ORDER),
        (8, squeezed_hash, "panel_dot", {}, Cause.NONE),
    ]
    if spec.has(Unit.SHA512):
        other_hash = lambda program: program.hash_init(function=Hash.SHA512)  # noqa: E731
        cases.append((8, other_hash, "panel_dot", {"squeezes": 1}, Cause.HASH_ORDER))
    program, statuses = Program(), []
    for n, prepare, name, fields, _ in cases:
        program.ring(n=n, q=2)
        if prepare:
            prepare(program)
        getattr(program, name)(**fields)
        statuses.append(program.wipe())
    run(program, spec)
    assert [cause_of(status()) for status in statuses] == [case[-1] for case in cases]
    for status, case in zip(statuses, cases, strict=True):
        culprit = table.BY_NAME[case[2]].function_id if case[-1] else 0
        assert STATUS_CULPRIT.extract(status(), 0) == culprit


@SPECS
def test_a_streamed_row_takes_its_permutations_and_a_cycle_for_each_beat(spec):
    program, rows, n = Program(), 20, 256
    program.ring(n=n, q=2)
    start = program.now()
    for row in range(rows):
        fresh_hash(program)
        program.absorb(length=18)
        program.send(bytes(18))
        (program.panel_dot if row % 2 else program.panel_outer)(squeezes=1)
    end = program.now()
    run(program, spec)
    assert (end() - start()) / rows <= 24 * -(-2 * n // 168) + n // spec.matrix_width + 24


def _state_after(spec, seed, ending):
    """A short ring and low registers, so that a wipe must sweep further than they suggest."""
    data, program = random.Random(seed), Program()
    program.sync()
    program.ring(n=64, q=2)
    program.load_bytes(0, data.randbytes(128), 64)
    for tile in range(spec.rows):
        program.panel_load(a=0, tile=tile)
    program.panel_dot(d=1, a=0, row=spec.rows - 1)
    program.sample_table(d=2, a=0, b=0, entries=60)
    fresh_hash(program)
    program.absorb(length=18)
    program.send(data.randbytes(18))
    program.panel_outer(b=0, adds=1, squeezes=1)
    ending(program)
    return run(program, spec)


@pytest.mark.slow
@pytest.mark.parametrize("spec", INSPECTABLE, ids=_name)
@pytest.mark.parametrize("pause", [0, 130, 175, 2000])
def test_neither_time_nor_what_a_wipe_leaves_depends_on_the_data(spec, pause):
    first, second = (
        _state_after(spec, seed, lambda p: (p.idle(pause), p.wipe())) for seed in (0, 1)
    )
    assert first.cycles == second.cycles
    assert [name for name in first.state if first.state[name] != second.state[name]] == []
    first, second = (_state_after(spec, seed, lambda p: p.sync()).state for seed in (0, 1))
    differing = differences(first, second)
    assert {"panel0", "panel1"} <= differing
