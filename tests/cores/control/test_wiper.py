"""A wipe or a reset leaves nothing of the data in any flip-flop or memory."""

import random

import pytest

from benches.engine_bench import FULL, GROUPS, LOAD, MEDIUM, NTT, STORE, Program, differences
from kemsoc.isa.choices import Format, Hash, Modulus, Port, Unit


def _use_optional_units(program, data, n):
    program.ring_prime(n=n, q=4591)
    program.write(1, [data.randint(-2295, 2295) for _ in range(n)])
    program.multiply(d=2, a=1, b=0, modulus=Modulus.Q)
    program.invert(d=3, a=1, modulus=Modulus.Q)
    program.invert(d=1, a=0, modulus=Modulus.THREE)
    program.scale_high(d=0, a=2, factor=12345)
    program.radix(last_digits=5, last_bytes=8, radix=6144, last_radix=99)
    shape = {"digits": 5, "bytes": 8, "groups": n // 5, "length": n}
    program.merge(d=1, a=2, port=Port.COMPARE, **shape)
    program.send(data.randbytes(n))
    for function in (Hash.SHA512, Hash.SHA256, Hash.AES256_CTR):
        program.hash_init(function=function)
        program.merge(d=1, a=2, port=Port.HASH, **shape | {"length": 32})
        program.split(d=2, a=0, heads=1, port=Port.HASH, **shape)
    program.load_bytes(1, data.randbytes(4 * n), n, format=Format.THIRDS)


def _use_transforms(program, data):
    """Only register 0 and 1, so that the wipe must sweep deeper than the registers need."""
    program.ring(n=1024, q=2)
    program.load_bytes(0, data.randbytes(2048), 1024)
    program.hash_init(function=Hash.SHAKE128)
    program.store(**STORE | {"port": Port.HASH})
    program.sample_binomial(d=1, last_row=127, width=16, length=2048)
    # A sampler that rejects nothing takes the same time on all data.
    program.sample_uniform(d=1, first_row=5, last_row=99, width=16, largest=65535, length=9999)
    for pairs in (0, 1):
        program.roots(a=0, pairs=pairs, p=12289)
        program.check_reduced(a=0)
        program.reverse(d=1, a=0)
        program.ntt_multiply(d=0, a=0, b=1, adds=1)
        program.tally(d=1, a=0, period_bits=8, centre=6144, threshold=12289)
        program.compress(d=1, a=0, width=11)
        program.ntt_inverse(d=0, a=0, b=1, adds=1, weight=99)


def _state_after(spec, seed, ending):
    """The same commands on different data."""
    data, program = random.Random(seed), Program()
    program.ring(n=701, q=8192)
    for register in (0, 7, 15):
        program.load_bytes(register, data.randbytes(1402), 701)
    program.multiply(d=3, a=0, b=7, modulus=Modulus.Q)
    program.invert(d=4, a=15, modulus=Modulus.THREE)
    program.sort_load(width=32, port=Port.CPU, count=700, length=2800)
    program.send(data.randbytes(2800))
    program.sort(d=5, width=16)
    program.write(6, [seed])
    program.check_bound(a=6, bound=0)
    program.dot(a=3, b=5)
    number = {"number": data.getrandbits(32), "number_length": 4}
    program.hash_prefix(function=Hash.SHAKE256, a=7, seed_length=64, **number)
    program.store(a=3, format=Format.TRITS, width=8, port=Port.HASH, count=700, length=140)
    program.squeeze(length=99)
    program.receive(99)
    program.read(4, 701)
    if spec.has(Unit.RADIX):
        _use_optional_units(program, data, 67)
        _use_transforms(program, data)
        program.ring_prime(n=701, q=4591)
    ending(program, data)
    return program.run(spec, inspect=True)


def _abandon_work(program, _data):
    program.multiply(d=9, a=0, b=7, modulus=Modulus.Q)
    program.invert(d=10, a=0, modulus=Modulus.TWO)
    program.store(**STORE | {"count": 701, "length": 1402})
    program.idle(300)
    program.wipe()


def _abandon_optional_work(program, _data):
    program.sync()
    program.ring_prime(n=701, q=4591)
    program.multiply(d=9, a=0, b=7, modulus=Modulus.Q)
    program.invert(d=10, a=0, modulus=Modulus.Q)
    program.split(**GROUPS | {"d": 11, "heads": 1, "groups": 700, "length": 0})
    program.idle(4500)
    program.wipe()


def _invert_low_registers_only(program, data):
    """A wipe sweeps no further than was written, which must include the inverter's memories."""
    program.wipe()
    program.ring_prime(n=701, q=4591)
    program.write(0, [data.randint(-2295, 2295) for _ in range(701)])
    program.invert(d=0, a=0, modulus=Modulus.Q)
    program.idle(9000)
    program.wipe()


def _abandon_transforms(program, data):
    program.wipe()
    _use_transforms(program, data)
    program.sync()
    program.ntt(d=1, a=1, weight=1)
    program.hash_init(function=Hash.SHAKE128)
    program.store(**STORE | {"port": Port.HASH})
    program.reverse(d=2, a=0)
    program.sample_binomial(d=3, last_row=127, width=16, length=2048)
    program.idle(600)
    program.wipe()


def _set_roots_beyond_what_was_written(program, data):
    program.wipe()
    program.ring(n=64, q=2)
    program.load_bytes(0, data.randbytes(128), 64)
    program.ring(n=1024, q=2)
    program.roots(a=0, p=12289)
    program.sync()
    program.wipe()


def _abandon_payload(program, data):
    """Leave data in both queues of payload, and in the mover."""
    program.store(**STORE | {"count": 701, "length": 1402})
    program.to_ram(100, offset=1)
    program.receive(1302)
    program.store(**STORE | {"count": 701, "length": 1402})
    program.multiply(d=9, a=0, b=7, modulus=Modulus.Q)
    program.receive(1402)
    program.load(**LOAD | {"d": 9, "count": 701, "length": 3001})
    program.from_ram(data.randbytes(3001), offset=3)
    program.store(**STORE | {"count": 701, "length": 1402})
    program.idle(900)
    program.wipe()


def _by_a_reset(abandon):
    """The same ending with a reset in place of its last wipe."""

    def reset_in_mid_operation(program, data):
        abandon(program, data)
        program.requests.pop()
        program.reset()

    return reset_in_mid_operation


def _wipe_when_done(program, _data):
    program.sync()
    program.wipe()


_ENDINGS = (_wipe_when_done, lambda p, _: p.reset())
_OPTIONAL_ENDINGS = (
    *(_abandon_optional_work, _invert_low_registers_only),
    _set_roots_beyond_what_was_written,
    *map(_by_a_reset, (_abandon_optional_work, _abandon_transforms, _abandon_payload)),
)


@pytest.mark.parametrize(
    ("spec", "ending"),
    [(MEDIUM, end) for end in (*_ENDINGS, _abandon_work, _by_a_reset(_abandon_work))]
    + [(FULL, end) for end in (_abandon_payload, _abandon_transforms)]
    + [pytest.param(FULL, end, marks=pytest.mark.slow) for end in (*_ENDINGS, *_OPTIONAL_ENDINGS)],
)
def test_no_flip_flop_or_memory_depends_on_the_data_after_a_wipe_or_reset(spec, ending):
    first, second = (_state_after(spec, seed, ending) for seed in (0, 1))
    assert first.cycles == second.cycles
    assert [name for name in first.state if first.state[name] != second.state[name]] == []


@pytest.mark.slow
@pytest.mark.parametrize("butterflies", [2, 8])
def test_a_wipe_clears_the_transform_memories_of_every_shape(butterflies):
    first, second = Program(), Program()
    for seed, program in enumerate((first, second)):
        _abandon_transforms(program, random.Random(seed))
        program.run(NTT[butterflies], inspect=True)
    assert first.cycles == second.cycles
    assert [name for name in first.state if first.state[name] != second.state[name]] == []


@pytest.mark.parametrize("spec", [MEDIUM, pytest.param(FULL, marks=pytest.mark.slow)])
def test_without_a_wipe_the_data_shows_in_every_memory(spec):
    first, second = (_state_after(spec, seed, lambda p, _: p.sync()).state for seed in (0, 1))
    differing = differences(first, second)
    assert {"bank0", "bank3", "keys0", "v", "lane0_window"} <= differing
    assert {"fv", "gw"} <= differing or not spec.has(Unit.PRIME_INVERTER)
    assert {"roots", "scratch0", "scratch1"} <= differing or not spec.has(Unit.NTT)
