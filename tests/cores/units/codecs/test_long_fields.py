"""Loads and stores of residues modulo a long p, as emitted Verilog."""

import itertools

import pytest

from benches.engine_bench import FULL, SMALLEST, Program
from benches.long_residues import PLAIN, ROOT, LongLockstep, P
from kemsoc.isa.choices import Cause, Hash, Port

on_two_engines = pytest.mark.parametrize("spec", [SMALLEST, FULL], ids=["compact", "widened"])


@pytest.mark.parametrize(("width", "power"), [(3, 1), (4, 2), (13, 12), (18, 17), (20, 19)])
def test_reflected_fields_are_bit_pack_of_fips_204(width, power):
    both = LongLockstep()
    fields = [0, 1 << power, (1 << power) + 1, (1 << width) - 1]
    fields += both.random.choices(range(1 << width), k=252)
    data = sum(field << width * i for i, field in enumerate(fields)).to_bytes(32 * width, "little")
    shape = {"width": width, "reflects": 1, "power": power, "length": len(data)}
    both.load_long(d=1, port=Port.CPU, payload=data, **shape)
    assert both.model.long_register(1) == [((1 << power) - field) % P for field in fields]
    assert both.model.store_long(a=1, **shape) == data
    both.show_long(1)
    both.store_long(a=1, **shape)
    both.check(SMALLEST)


def test_signed_words_become_residues():
    both = LongLockstep()
    words = [-P, -1, 0, P - 1, *both.random.choices(range(-P, P), k=252)]
    both.fill_long(1, words)
    assert both.model.long_register(1) == [word % P for word in words]
    both.store_long(a=1, width=32, length=1024, **PLAIN)
    both.check(SMALLEST)


@on_two_engines
def test_every_width_with_too_few_and_too_many_bytes(spec):
    both = LongLockstep(runs_ahead=True)
    pick = both.random.choice
    for width, reflects in itertools.product(range(1, 33), (0, 1)):
        both.ring(n=(n := pick([8, 24, 64])), q=2)
        exact = n * width // 8
        for length in (exact, both.random.randint(1, exact), exact + both.random.randint(1, 40)):
            shape = {"width": width, "reflects": reflects, "power": pick(range(23))}
            data = both.random.randbytes(length)
            both.load_long(d=(d := pick(range(4))), port=0, length=length, payload=data, **shape)
            both.show_long(d)
            both.store_long(a=d, length=length, **shape)
    both.check(spec, stall_seed=1)


@on_two_engines
def test_a_load_from_the_hash_leaves_it_running(spec):
    both = LongLockstep()
    both.hash_init(function=Hash.SHAKE256)
    for width, length in ((18, 576), (20, 640), (20, 7), (3, 200)):
        both.load_long(d=1, width=width, reflects=1, power=17, port=Port.HASH, length=length)
        both.show_long(1)
    both.squeeze(length=9)
    both.check(spec)


def test_each_command_keeps_the_p_that_it_was_issued_under():
    both = LongLockstep(runs_ahead=True)
    for d, p in enumerate((P, 8372353, 8388481)):
        both.roots_long(root=ROOT, p=p)
        both.fill_long(d, [-1] * 256)
        assert both.model.long_register(d) == [p - 1] * 256
    for a in range(3):
        both.show_long(a)
    both.check(SMALLEST)


@pytest.mark.parametrize(
    ("n", "has_p", "cause"), [(256, False, Cause.NO_ROOTS), (100, True, Cause.BAD_OPERAND)]
)
def test_a_store_needs_a_long_p_and_whole_rows(n, has_p, cause):
    program = Program()
    program.ring(n=256, q=2)
    if has_p:
        program.roots_long(root=ROOT, p=P)
    program.ring(n=n, q=2)
    program.store_long(a=0, width=8, length=4)
    program.run(SMALLEST, expect=cause)
