"""The samplers modulo a long p, as emitted Verilog."""

import hashlib
import itertools

import pytest

from benches.engine_bench import FULL, SMALLEST, Program
from benches.long_residues import ROOT, LongLockstep, P
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.fitting import equipped
from kemsoc.isa.choices import Cause, Hash
from kemsoc.soc.cfu import engine_spec
from kemsoc.soc.design import design

NO_LIMIT = 65535
# The SoC has built this one already.
TWO_LANES = engine_spec(equipped(design(), SCHEMES["ml-dsa-44"]))

at_each_width = pytest.mark.parametrize(
    "spec", [SMALLEST, TWO_LANES, FULL], ids=["1 lane", "2 lanes", "4 lanes"]
)


def seed(both, function=Hash.SHAKE256, data=None):
    """Return the hash's output."""
    data = data or both.random.randbytes(34)
    both.hash_init(function=function)
    both.absorb(length=len(data), payload=data)
    return hashlib.new(function.name.lower().replace("e", "e_"), data).digest(2000)


@at_each_width
def test_uniform_residues_are_rej_ntt_poly_of_fips_204(spec):
    both, skipped = LongLockstep(), 0
    for _ in range(16):
        output = seed(both, Hash.SHAKE128)
        both.sample_long(d=1, length=NO_LIMIT)
        candidates = [int.from_bytes(output[i : i + 3], "little") % 2**23 for i in range(0, 900, 3)]
        assert both.model.long_register(1) == [each for each in candidates if each < P][:256]
        skipped += sum(each >= P for each in candidates[:256])
        both.show_long(1)
    assert skipped > 2
    both.check(spec)


@at_each_width
def test_a_candidate_of_p_is_skipped_and_one_less_is_kept(spec):
    def last_of_a_row(number):
        output = hashlib.shake_128(number.to_bytes(4, "little")).digest(24)
        return int.from_bytes(output[21:], "little") % 2**23

    both = LongLockstep()
    for below in (0, 1):
        number = next(
            each
            for each in itertools.count()
            if (last_of_a_row(each) + below) % 128 == 1 and last_of_a_row(each) > 8372224
        )
        both.roots_long(root=ROOT, p=last_of_a_row(number) + below)
        seed(both, Hash.SHAKE128, number.to_bytes(4, "little"))
        both.sample_long(d=1, length=NO_LIMIT)
        assert (last_of_a_row(number) in both.model.long_register(1)) == below
        both.show_long(1)
    both.check(spec)


@at_each_width
def test_short_numbers_at_every_eta(spec):
    both = LongLockstep()
    for eta in [*range(1, 8), 2, 4]:
        nibbles = [half for byte in seed(both) for half in (byte & 15, byte >> 4)]
        both.sample_short(d=1, eta=eta, length=NO_LIMIT)
        # CoeffFromHalfByte of FIPS 204.
        standard = {2: [2 - b % 5 for b in nibbles if b < 15], 4: [4 - b for b in nibbles if b < 9]}
        if eta in standard:
            assert both.model.long_register(1) == [each % P for each in standard[eta][:256]]
        both.show_long(1)
    both.check(spec, stall_seed=1)


@at_each_width
@pytest.mark.parametrize(("eta", "kept"), [(2, 15), (4, 9)])
def test_the_duration_shows_which_candidates_are_skipped_and_not_their_values(spec, eta, kept):
    def nibbles(number):
        output = hashlib.shake_256(number.to_bytes(2, "little")).digest(16)
        return [half for byte in output for half in (byte & 15, byte >> 4)]

    def skips(number):
        accepted = [at for at, b in enumerate(nibbles(number)) if b < kept]
        return tuple(accepted[:8])

    def run(number):
        both = LongLockstep()
        both.ring(n=8, q=2)
        both.program.sync()
        seed(both, data=number.to_bytes(2, "little"))
        both.sample_short(d=1, eta=eta, length=NO_LIMIT)
        both.show_long(1)
        both.check(spec)
        return both.program.cycles, tuple(both.model.long_register(1))

    usual = next(skips(each) for each in itertools.count() if skips(each)[-1] == 9)
    alike = itertools.islice((each for each in itertools.count() if skips(each) == usual), 4)
    cycles, values = zip(*map(run, alike), strict=True)
    assert len(set(cycles)) == 1
    assert len(set(values)) == len(values)
    slower = next(each for each in itertools.count() if skips(each)[-1] >= 12)
    assert run(slower)[0] != cycles[0]


@at_each_width
def test_balls_have_their_weight_and_leave_nothing_for_the_next(spec):
    both = LongLockstep()
    for n, nonzeros in [(256, 39), (256, 49), (256, 60), (256, 64), (256, 1), (64, 64), (72, 30)]:
        both.ring(n=n, q=2)
        seed(both)
        both.sample_ball(d=1, nonzeros=nonzeros, length=NO_LIMIT)
        ball = both.model.long_register(1)
        assert ball.count(1) + ball.count(P - 1) == nonzeros == n - ball.count(0)
        both.show_long(1)
    both.check(spec)


@at_each_width
def test_zeros_follow_wherever_the_bytes_run_out_and_the_next_hash_is_left_alone(spec):
    both = LongLockstep()
    both.ring(n=64, q=2)
    samplers = {"sample_long": {}, "sample_short": {"eta": 4}, "sample_ball": {"nonzeros": 9}}
    for length, name in itertools.product([*range(1, 15), *range(30, 215, 7)], samplers):
        seed(both)
        getattr(both, name)(d=1, length=length, **samplers[name])
        both.hash_seed(function=Hash.SHAKE256, a=0, seed_length=0, number=length, number_length=1)
        both.squeeze(length=100)
        both.show_long(1)
    both.check(spec)


@at_each_width
def test_sampling_goes_on_beside_a_load_that_takes_its_bus(spec):
    both = LongLockstep()
    both.fill_randomly(0)
    for number in range(8):
        d = 1 + number % 4
        both.hash_seed(function=Hash.SHAKE128, a=0, seed_length=32, number=number, number_length=2)
        if number % 2:
            both.sample_long(d=d, length=NO_LIMIT)
        else:
            both.sample_short(d=d, eta=2, length=NO_LIMIT)
        both.load_part(d=5, width=1, port=0, count=256, length=32, payload=bytes(range(32)))
        both.show(5)
        both.show_long(d)
    both.check(spec)


@pytest.mark.parametrize("n", [56, 264])
def test_a_ball_needs_a_ring_that_bytes_can_index(n):
    program = Program()
    program.ring(n=256, q=2)
    program.roots_long(root=ROOT, p=P)
    program.ring(n=n, q=2)
    program.hash_init(function=Hash.SHAKE256)
    program.sample_ball(d=0, nonzeros=1, length=NO_LIMIT)
    program.run(FULL, expect=Cause.BAD_OPERAND)
