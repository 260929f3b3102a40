"""Roundings, hints and norms modulo a long p, as emitted Verilog."""

import copy

import pytest

from benches.engine_bench import FULL, SMALLEST
from benches.long_residues import LongLockstep, P

# Decompose of FIPS 204 at both values of gamma2, and its Power2Round.
DECOMPOSE = [{"step": (P - 1) // levels, "levels": levels} for levels in (16, 44)]
POWER2ROUND = {"step": 1 << 13, "levels": 1024}

on_two_engines = pytest.mark.parametrize("spec", [SMALLEST, FULL], ids=["compact", "widened"])
at_each_gamma = pytest.mark.parametrize("shape", DECOMPOSE, ids=["16 levels", "44 levels"])


def decompose(r, step):
    """Algorithm 36 of FIPS 204."""
    low = (r + step // 2 - 1) % step - (step // 2 - 1)
    return (0, low - 1) if r - low == P - 1 else ((r - low) // step, low)


def edges(step):
    """Whole polynomials of the residues around every multiple of half a step."""
    near = [(middle + off) % P for middle in range(0, P, step // 2) for off in (-1, 0, 1, 2)]
    near += [P - 1] * (-len(near) % 256)
    return [near[first : first + 256] for first in range(0, len(near), 256)]


def passes(both, most_hints=0):
    """Report the checks, and return the model's answer, which the engine must give too."""
    answer = copy.copy(both.model).report_checks(most_hints, 1)
    both.report_checks(most_hints=most_hints, length=both.random.randint(1, 4))
    return bool(answer[0])


@on_two_engines
@at_each_gamma
def test_parts_and_hinted_parts_at_every_edge(spec, shape):
    both = LongLockstep()
    step, levels = shape["step"], shape["levels"]
    both.fill(3, [1] * 256)
    for values in (*edges(step), both.random_residues()):
        both.fill_long(0, values)
        both.round_high(d=1, a=0, **shape)
        both.round_low(d=2, a=0, **shape)
        both.use_hint(d=0, a=0, b=3, **shape)
        parts = [decompose(value, step) for value in values]
        hinted = [(high + 1 if low > 0 else high - 1) % levels for high, low in parts]
        assert both.model.long_register(1) == [high for high, _ in parts]
        assert both.model.long_register(2) == [low % P for _, low in parts]
        assert both.model.long_register(0) == hinted
        for a in range(3):
            both.show_long(a)
    both.check(spec)


@on_two_engines
@at_each_gamma
def test_hints_mark_every_way_across_an_edge(spec, shape):
    both = LongLockstep()
    step, pick = shape["step"], both.random.choice
    for values in (*edges(step), both.random_residues()):
        small = [pick([-1, 1]) * (pick([0, step // 2, step]) + pick(range(-2, 3))) for _ in values]
        for changes in (small, both.random_residues()):
            both.fill_long(0, values)
            both.fill_long(1, changes)
            both.make_hint(d=(d := pick(range(3))), a=0, b=1, **shape)
            assert both.model.long_register(d) == [
                decompose(value, step)[0] != decompose((value + change) % P, step)[0]
                for value, change in zip(values, changes, strict=True)
            ]
            both.show_long(d)
    both.check(spec)


def test_power2round_does_not_wrap_its_highest_part():
    both = LongLockstep()
    polynomials = edges(1 << 13)
    for values in (polynomials[0], polynomials[-1], both.random_residues()):
        both.fill_long(0, values)
        both.round_high(d=1, a=0, **POWER2ROUND)
        both.round_low(d=0, a=0, **POWER2ROUND)
        assert both.model.long_register(1) == [value + 4095 >> 13 for value in values]
        both.show_long(0)
        both.show(1)
    both.check(SMALLEST)


@on_two_engines
def test_any_step_with_any_registers(spec):
    both = LongLockstep(runs_ahead=True)
    pick = both.random.choice
    for step in (2, 3, 5, 8193, (1 << 20) - 1, *both.random.sample(range(2, 1 << 20), 10)):
        both.ring(n=(n := pick([8, 40, 256])), q=2)
        levels = min(1023, (P + step // 2) // step)
        both.fill_long(0, both.random.choices(range(min(P, step * levels)), k=n))
        both.fill_randomly(1)
        both.round_low(d=2, a=0, step=step, levels=levels)
        both.use_hint(d=(d := pick([0, 1, 3])), a=0, b=1, step=step, levels=levels)
        both.show_long(d)
        both.show_long(2)
    both.check(spec, stall_seed=1)


@on_two_engines
def test_one_coefficient_anywhere_decides_a_norm(spec):
    both = LongLockstep()
    both.ring(n=16, q=2)
    norm = (1 << 19) - 197
    for place in (0, 7, 8, 15):
        for value in (norm, norm + 1, -norm, -norm - 1, P // 2):
            both.fill_long(0, [value * (i == place) for i in range(16)])
            both.check_norm(a=0, norm=norm)
            assert passes(both) == (abs(value) <= norm)
    both.check(spec)


@at_each_gamma
def test_one_coefficient_anywhere_decides_the_low_parts(shape):
    both = LongLockstep()
    both.ring(n=16, q=2)
    step, margin = shape["step"], 79
    limit = step // 2 - margin
    for place, middle in ((0, 0), (8, 3 * step), (15, P)):
        for low in (limit, limit + 1, -limit, -limit - 1):
            both.fill_long(0, [(middle + low) % P * (i == place) for i in range(16)])
            both.check_low(a=0, margin=margin, **shape)
            assert passes(both) == (abs(low) <= limit)
    both.check(SMALLEST)


def test_checks_ignore_what_lies_beyond_n_and_add_up_until_reported():
    both = LongLockstep()
    both.fill_long(0, [0] * 8 + [P // 2] * 248)
    both.fill_long(1, [0] * 256)
    both.check_norm(a=0, norm=5)
    both.check_norm(a=1, norm=5)
    assert not passes(both)
    assert passes(both)
    both.ring(n=8, q=2)
    both.model.registers[0] = both.model.registers[0][:8]
    both.check_norm(a=0, norm=5)
    assert passes(both)
    both.check(SMALLEST)


@pytest.mark.parametrize(
    ("polynomials", "ones", "most", "is_enough"),
    [(2, 40, 80, True), (3, 27, 80, False), (16, 256, 4095, False), (33, 256, 4095, False)],
)
def test_hints_are_counted_across_commands_without_overflow(polynomials, ones, most, is_enough):
    both = LongLockstep()
    both.fill_long(0, [0] * 256)
    both.fill_long(1, [0] * (256 - ones) + [P // 2] * ones)
    for _ in range(polynomials):
        both.make_hint(d=2, a=0, b=1, **DECOMPOSE[0])
    assert passes(both, most) == is_enough
    assert passes(both, 0)
    both.check(SMALLEST)


def test_no_duration_depends_on_a_coefficient():
    def cycles(values):
        both = LongLockstep()
        both.fill_long(0, values)
        both.round_high(d=1, a=0, **DECOMPOSE[1])
        both.round_low(d=2, a=0, **DECOMPOSE[1])
        both.make_hint(d=3, a=2, b=1, **DECOMPOSE[1])
        both.check_low(a=0, margin=79, **DECOMPOSE[1])
        both.check_norm(a=0, norm=9)
        both.report_checks(most_hints=80, length=1)
        both.store_long(a=2, width=18, reflects=1, power=17, length=576)
        both.check(SMALLEST)
        return both.program.cycles

    assert cycles([0] * 256) == cycles([P - 1] * 256) == cycles(LongLockstep().random_residues())
