"""The Montgomery multiplier, as emitted Verilog."""

import json
import random
import shutil
from dataclasses import replace

import pytest

from benches.engine_bench import FULL, SMALLEST, Program, cause_of, differences, slow
from benches.engine_lockstep import Lockstep
from kemsoc.cores.base import EngineSpec
from kemsoc.cores.units.long_numbers.montgomery_multiplier import dsps_of, span_of
from kemsoc.isa.choices import Cause, Format, Modulus, Port, Unit
from kemsoc.sim.engine import library as engines
from outside import yosys

ALONE = EngineSpec(units=frozenset({Unit.MONTGOMERY}))
SIZES = range(16, 257, 16)
OTHER_LANES = slow(*(replace(ALONE, lanes=n) for n in (8, 16, 96, 768)))


def _name(spec):
    return f"{'alone' if spec.units == ALONE.units else 'shared'}-{spec.lanes}"


# ALONE is the engine that RSA is simulated on, and FULL has the same unit among all others.
SPECS = pytest.mark.parametrize("spec", [SMALLEST, ALONE, *OTHER_LANES], ids=_name)


def put(both, d, number):
    n = both.model.n
    shape = {"format": Format.BITS, "width": 16, "port": Port.CPU, "count": n, "length": 2 * n}
    both.load(d=d, payload=number.to_bytes(2 * n, "little"), **shape)


def set_modulus(both, n, m):
    both.ring(n=n, q=2)
    put(both, 0, m)
    both.montgomery_modulus(a=0)


def runs_of_ones(generator, n):
    """Limbs that make carries travel far."""
    limbs = [generator.choice([0, 0xFFFF, 0xFFFF, 1, 0xFFFE]) for _ in range(n)]
    return sum(limb << 16 * place for place, limb in enumerate(limbs))


@SPECS
def test_products_of_every_size(spec):
    both = Lockstep(1)
    for n in (*reversed(SIZES), 48):
        m = both.random.getrandbits(16 * n) | 1 | 1 << (16 * n - 1)
        set_modulus(both, n, m)
        put(both, 1, both.random.getrandbits(16 * n))
        put(both, 2, both.random.randrange(m))
        for d, a, b in ((3, 1, 2), (1, 2, 1), (2, 2, 2)):
            both.montgomery_multiply(d=d, a=a, b=b)
            both.show(d)
    both.check(spec)


@SPECS
@pytest.mark.parametrize("n", [16, 32, 80])
def test_edge_operands(spec, n):
    both, top = Lockstep(n), 1 << 16 * n
    for m in (1, 3, top - 1, top // 2 + 1, top // 2 - 1, runs_of_ones(both.random, n) | 1):
        set_modulus(both, n, m)
        # With 3 * (m / 3), t ends as exactly m.
        small = {0, 1, m - 1, m // 3, top % m, runs_of_ones(both.random, n)}
        for a in sorted({value % m for value in small}):
            put(both, 1, a)
            for b in (0, 3, m - 1, m, top - 1):
                put(both, 2, b)
                for first, second in ((1, 2), (2, 1)):
                    both.montgomery_multiply(d=3, a=first, b=second)
                    both.show(3)
    both.check(spec)


@pytest.mark.parametrize("spec", [SMALLEST, FULL, *slow(ALONE), *OTHER_LANES], ids=_name)
@pytest.mark.parametrize("seed", range(1, 3))
def test_overlapped_commands_give_the_results_of_running_them_in_order(spec, seed):
    """Other units take the register file's ports away, at every point of a product."""
    both, parts = Lockstep(seed), min(spec.capacity // 256, 4)
    pick = both.random.randrange
    for n in (16, 32, 64):
        set_modulus(both, n, m := both.random.getrandbits(16 * n) | 1)
        for register in range(8):
            put(both, register, pick(m))
        for register in range(1, 3):
            for part in range(parts):
                both.montgomery_multiply(d=register, a=0, b=register, d_part=part)
        for _ in range(200):
            d, b = pick(1, 3), pick(1, 3)
            both.montgomery_multiply(d=d, a=pick(8), b=b, d_part=pick(parts), b_part=pick(parts))
            for _ in range(pick(12)):
                choice = pick(8)
                if choice == 0:
                    both.show(pick(8))
                elif choice == 1:
                    both.fill_randomly(pick(3, 8))
                elif choice == 2 and n == 16 and spec.has(Unit.MULTIPLIER):
                    both.multiply(d=7, a=5, b=6, modulus=Modulus.WORD)
                else:
                    a, b = pick(3, 8), pick(3, 8)
                    both.scale_add(d=pick(3, 8), a=a, factor=pick(99), b=b, modulus=Modulus.WORD)
        for part in range(parts):
            both.montgomery_multiply(d=0, a=1, b=2, b_part=part)
            both.show(0)
    both.check(spec, stall_seed=seed - 1)


@SPECS
@pytest.mark.parametrize("n", [32, 64, 96, 128, 256])
def test_a_product_takes_the_documented_time_whatever_the_numbers(spec, n):
    generator, program, spans = random.Random(n), Program(), []
    program.ring(n=n, q=2)
    for data in (bytes(2 * n), b"\xff" * 2 * n, generator.randbytes(2 * n)):
        program.load_bytes(0, b"\x01" + generator.randbytes(2 * n - 1), n)
        program.load_bytes(1, data, n)
        program.montgomery_modulus(a=0)
        for count in (1, 2):
            start = program.now()
            for _ in range(count):
                program.montgomery_multiply(d=2, a=1, b=1)
            spans.append((start, program.now()))
    program.run(spec)
    times = [end() - start() for start, end in spans]
    assert times == times[:2] * 3
    span = span_of(spec.lanes)
    padding = -n % span // 8
    expected = n * max(3, -(-n // span)) + 3 * n // 8 + 14 + padding + (span < 8)
    assert times[1] - times[0] == expected


@pytest.mark.parametrize(
    ("spec", "n", "fields"),
    [
        *((FULL, n, {}) for n in (8, 24, 255, 272, 1024)),
        (SMALLEST, 16, {"d_part": 1}),
        (SMALLEST, 16, {"b_part": 2}),
    ],
)
def test_sizes_and_parts_that_do_not_exist_are_refused(spec, n, fields):
    program = Program()
    program.ring(n=n, q=2)
    program.montgomery_multiply(**fields)
    product = program.wipe()
    program.ring(n=n, q=2)
    program.montgomery_modulus()
    modulus = program.wipe()
    program.run(spec)
    assert cause_of(product()) == Cause.BAD_OPERAND
    assert cause_of(modulus()) == (Cause.NONE if fields else Cause.BAD_OPERAND)


@SPECS
def test_the_unit_recovers_from_misuse_and_from_wipes_in_mid_product(spec):
    both = Lockstep(5)
    for delay in range(0, 140, 3):
        both.program.ring(n=32, q=2)
        both.program.load_bytes(1, both.random.randbytes(64), 32)
        both.program.montgomery_multiply(d=1, a=1, b=1)  # with another n's modulus, or none
        both.program.idle(delay)
        if delay % 2:
            both.program.wipe()
        set_modulus(both, 16, m := both.random.getrandbits(256) | 1)
        put(both, 1, both.random.randrange(m))
        both.montgomery_multiply(d=1, a=1, b=1)
        both.show(1)
    both.check(spec)


def _state_after(spec, seed, n, part, ending):
    data, program = random.Random(seed), Program()
    program.wipe()
    program.ring(n=n, q=2)
    for register in (0, 1):
        program.load_bytes(register, b"\x01" + data.randbytes(2 * n - 1), n)
    program.montgomery_modulus(a=0)
    program.montgomery_multiply(d=5, a=1, b=1, d_part=part)
    program.sync()
    program.montgomery_multiply(d=2, a=1, b=5, b_part=part)
    program.idle(100)
    getattr(program, ending)()
    return program.run(spec, inspect=True)


@pytest.mark.slow
@pytest.mark.parametrize("lanes", [8, 32, 768])
@pytest.mark.parametrize(("n", "part"), [(32, 3), (256, 0)])
def test_a_wipe_leaves_nothing_of_the_numbers(lanes, n, part):
    def differing(ending):
        spec = replace(ALONE, lanes=lanes)
        first, second = (_state_after(spec, seed, n, part, ending) for seed in (0, 1))
        assert first.cycles == second.cycles
        return differences(first.state, second.state)

    assert differing("wipe") == set()
    assert differing("sync") >= {"factor_limbs0", "modulus_limbs7", "total_limbs3", "bank1"}


def test_the_unit_takes_34_dsps_at_medium(tmp_path):
    """By Yosys's mapping to the ECP5's 18 x 18 multipliers."""
    shutil.copy(engines.sources(ALONE) / "Cfu.v", tmp_path)
    synthesis = "synth_ecp5 -top Cfu_montgomery_multiplier -run :map_ram"
    yosys.run(f"read_verilog -defer Cfu.v; {synthesis}; tee -q -o cells.json stat -json", tmp_path)
    cells = json.loads((tmp_path / "cells.json").read_text())["design"]["num_cells_by_type"]
    assert cells["MULT18X18D"] == dsps_of(32) == 34
