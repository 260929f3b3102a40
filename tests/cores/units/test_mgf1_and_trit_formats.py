"""SHA-1, MGF1 and the formats of TRIT_FORMATS, as emitted Verilog, against hashlib and integers."""

import hashlib
import random
from dataclasses import replace

import pytest

from benches.engine_bench import SVES, Program, cause_of
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Cause, Format, Hash, Port, Unit
from kemsoc.isa.limits import MOST_SIFTED
from kemsoc.isa.model.hashes import in_blocks

STREAMS = (Hash.SHA1_MGF1, Hash.SHA256_MGF1)
IN_BLOCKS = (Hash.SHA1_MGF1_BLOCKS, Hash.SHA256_MGF1_BLOCKS)
BOTH_PACES = pytest.mark.parametrize("stall_seed", [0, 1])


def hash_(both, function, pieces, lengths):
    both.hash_init(function=function)
    for piece in pieces:
        both.absorb(length=len(piece), payload=piece)
    for length in lengths:
        both.squeeze(length=length)


def load(both, format, data, count):
    shape = {"width": 8, "count": count, "length": len(data)}
    both.load(d=1, format=format, port=Port.CPU, payload=data, **shape)
    both.show(1)


@pytest.mark.parametrize("function", [Hash.SHA1, Hash.SHA256, *STREAMS], ids=str)
def test_all_lengths_to_two_blocks_and_one(function):
    both = Lockstep()
    message = both.random.randbytes(129)
    for length in range(len(message) + 1):
        for cut in range(length + 1) if function is Hash.SHA1 else [length // 3]:
            hash_(both, function, [message[:cut], message[cut:length]], [36])
    both.check(SVES)


@BOTH_PACES
@pytest.mark.parametrize("function", STREAMS, ids=str)
def test_output_split_everywhere_and_past_256_digests(function, stall_seed):
    both = Lockstep()
    for cut in range(70):
        hash_(both, function, [both.random.randbytes(20)], [cut, 69 - cut])
    hash_(both, function, [b""], [8300])
    both.check(SVES, stall_seed)


@BOTH_PACES
def test_a_function_may_be_abandoned_for_another_at_any_point(stall_seed):
    both = Lockstep()
    rng = both.random
    for _ in range(400):
        function = rng.choice([Hash.SHA1, Hash.SHA256, *STREAMS, *IN_BLOCKS])
        data = rng.randbytes(rng.randrange(200))
        if function in IN_BLOCKS:
            data = in_blocks(data, spare=rng.randbytes(rng.randrange(200)))
        cut = rng.randrange(len(data) + 1)
        if rng.randrange(3):
            hash_(both, function, [data[:cut], data[cut:]], [rng.randrange(50) for _ in range(3)])
        else:
            hash_(both, function, [data[:cut]], [])
    both.check(SVES, stall_seed)


@pytest.mark.parametrize("function", IN_BLOCKS, ids=str)
def test_no_cycle_depends_on_how_many_blocks_count(function):
    times = set()
    for length in (0, 55, 56, 119, 120, 247):
        both = Lockstep(length)
        data = in_blocks(both.random.randbytes(length), spare=both.random.randbytes(256))
        hash_(both, function, [data[: 4 + 256]], [50])
        both.check(SVES)
        times.add(both.program.cycles)
    assert len(times) == 1


@pytest.mark.parametrize("data", [b"", b"\0", bytes(4 + 64)], ids=len)
def test_no_block_leaves_a_seed_of_zeros(data):
    program = Program()
    for message in (in_blocks(b"an earlier secret"), data):
        program.hash_init(function=Hash.SHA1_MGF1_BLOCKS)
        program.absorb(length=len(message))
        program.send(message)
        program.squeeze(length=20)
        output = program.receive(20)
    program.run(SVES)
    assert output() == hashlib.sha1(bytes(24)).digest()


@pytest.mark.parametrize(
    ("function", "digest", "cycles"),
    [(Hash.SHA1_MGF1, 20, 91), (Hash.SHA256_MGF1, 32, 81)],
    ids=str,
)
def test_cycles_a_digest(function, digest, cycles):
    program, times = Program(), []
    program.ring(n=8, q=2048)
    for digests in (10, 10, 30):
        program.hash_init(function=function)
        program.load(d=1, width=16, port=Port.HASH, count=8, length=digests * digest)
        times.append(program.now())
    program.run(SVES)
    first, second, third = (time() for time in times)
    assert (third - second) - (second - first) == 20 * cycles


@BOTH_PACES
def test_octal_pairs_both_ways(stall_seed):
    both = Lockstep()
    for n in (2, 3, 8, 9, 17, 401, 1499, 2048):
        both.ring(n=n, q=2048)
        for count in {1, n - 1, n}:
            for length in {1, (3 * count + 15) // 16, n}:
                load(both, Format.OCTAL_PAIRS, both.random.randbytes(length), count)
                both.fill_randomly(2, -1, 1)
                shape = {"width": both.random.randint(1, 16), "count": count, "length": length}
                both.store(a=2, format=Format.OCTAL_PAIRS, port=Port.CPU, **shape)
        for format in (Format.BITS, Format.TRITS, Format.BITS_BE):
            load(both, format, both.random.randbytes(n), n)
            both.store(a=2, format=format, port=Port.CPU, **shape)
    both.check(SVES, stall_seed)


def with_drops(rng, length, drops):
    data = [rng.randrange(243) for _ in range(length)]
    for place in drops:
        data[place] = rng.randrange(243, 256)
    return bytes(data)


@BOTH_PACES
def test_the_sieve_closes_every_number_of_gaps(stall_seed):
    both = Lockstep()
    rng = both.random
    both.ring(n=1499, q=2048)
    for drops in range(MOST_SIFTED + 4):
        length = rng.randrange(drops + 1, 450)
        first = rng.randrange(length - drops + 1)
        places = rng.choice([rng.sample(range(length), drops), range(first, first + drops)])
        load(both, Format.SIFTED_TRITS, with_drops(rng, length, places), rng.choice([1499, 401]))
    for data in (b"\xf2", b"\xf3", b"\xf3\xf2\xff\x01\x02", bytes(range(256)), b"\xff" * 400):
        load(both, Format.SIFTED_TRITS, data, 1499)
    hash_(both, Hash.SHA256_MGF1, [b"seed"], [])
    both.load(d=0, format=Format.SIFTED_TRITS, width=8, port=Port.HASH, count=1499, length=401)
    both.show(0)
    both.check(SVES, stall_seed)


def test_no_cycle_depends_on_which_bytes_are_dropped():
    times = set()
    for places in ([], range(100), range(30, 130), range(0, 130, 2), range(130)):
        both = Lockstep()
        both.ring(n=401, q=2048)
        load(both, Format.SIFTED_TRITS, with_drops(both.random, 130, places), 401)
        both.check(SVES)
        times.add(both.program.cycles)
    assert len(times) == 1


def test_a_build_without_the_units_refuses_their_choices():
    program, statuses = Program(), []
    for function in (Hash.SHA1, *STREAMS, *IN_BLOCKS):
        program.hash_init(function=function)
        statuses.append(program.wipe())
    for format in (Format.OCTAL_PAIRS, Format.SIFTED_TRITS):
        program.ring(n=8, q=2048)
        program.load(format=format, width=8, count=8, length=8)
        statuses.append(program.wipe())
    program.run()
    assert {cause_of(status()) for status in statuses} == {Cause.BAD_OPERAND}


def test_mgf1_with_sha256_needs_sha256():
    with pytest.raises(ValueError, match="needs the unit SHA256"):
        replace(SVES, units=frozenset({Unit.MGF1_SHA256}))


@pytest.mark.slow
@pytest.mark.parametrize("wipes", [True, False])
def test_a_wipe_in_mid_operation_leaves_nothing_of_the_data(wipes):
    states = []
    for seed in (0, 1):
        program, rng = Program(), random.Random(seed)
        program.ring(n=401, q=2048)
        for function in IN_BLOCKS:
            program.hash_init(function=function)
            program.absorb(length=132)
            program.send(in_blocks(rng.randbytes(40 + 40 * seed), spare=bytes(64))[:132])
            shape = {"width": 8, "port": Port.HASH, "count": 401, "length": 200}
            program.load(d=1, format=Format.SIFTED_TRITS, **shape)
            program.idle(600)
        program.wipe() if wipes else program.status()
        states.append(program.run(SVES, inspect=True).state)
    differing = " ".join(name for name in states[0] if states[0][name] != states[1][name])
    assert not differing if wipes else "line" in differing and "seed" in differing
