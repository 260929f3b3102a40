"""Long binary polynomials, their samplers and their codes: the Verilog against the model.

The model's results are in turn compared with those of tests/reference/hqc.py.
"""

import hashlib
import io
import random

import pytest

from benches.engine_bench import FULL, SMALLEST, Program, slow
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Cause, Format, Hash, Port
from kemsoc.isa.model.polynomials import signed, unsigned
from reference import hqc

# Their words have 128 and 32 bits. The SoC's tests have the 64 of `medium`.
SPECS = pytest.mark.parametrize("spec", [FULL, *slow(SMALLEST)], ids=["wide", "small"])
N = 256


def on_ring(seed=0, **options):
    both = Lockstep(seed, **options)
    both.ring(n=N, q=2)
    return both


def put_bytes(both, d, data):
    shape = {"count": -(-len(data) // 2), "length": len(data)}
    both.load(d=d, format=Format.BITS, width=16, port=Port.CPU, payload=data, **shape)


def show_bytes(both, a, length):
    """Also return what the model has there."""
    shape = {"a": a, "format": Format.BITS, "width": 16, "port": Port.CPU}
    shape |= {"count": -(-length // 2), "length": length}
    both.store(**shape)
    return both.model.store(**shape)


def put_bits(both, value, bits, to_sum=0):
    data = value.to_bytes(-(-bits // 8), "little")
    both.binary_load(to_sum=to_sum, port=Port.CPU, length=len(data), payload=data)


def show_sum(both, bits):
    shape = {"port": Port.CPU, "spare_bits": -bits % 8, "length": -(-bits // 8)}
    both.binary_store(**shape)
    return int.from_bytes(both.model.binary_store(**shape), "little")


def begin_stream(both, number):
    """Return the bytes that the hash will give."""
    both.hash_init(function=Hash.SHAKE256)
    both.absorb_number(number=number, number_length=4)
    return io.BytesIO(hashlib.shake_256(number.to_bytes(4, "little")).digest(4096))


def show_positions(both, d, count):
    both.show(d)
    return [unsigned(entry) for entry in both.model.registers[d][:count]]


@SPECS
def test_loads_and_stores_of_every_shape(spec):
    both = on_ring(runs_ahead=True, has_mover=True)
    for bits in (*range(1, 140, 3), 17669, 65536):
        put_bits(both, value := both.random.getrandbits(-(-bits // 8) * 8), bits, to_sum=1)
        assert show_sum(both, bits) == value % 2**bits
    expected = begin_stream(both, 0).read(301)
    both.binary_load(to_sum=1, port=Port.HASH, length=301)
    assert show_sum(both, 8 * 301).to_bytes(301, "little") == expected
    both.check(spec, stall_seed=1)


@pytest.mark.parametrize("flipped", [None, 0, 1100, 1103])
def test_a_comparison_sets_the_flag_for_any_bit_even_a_spare_one(flipped):
    both = on_ring()
    put_bits(both, value := both.random.getrandbits(1104), 1104, to_sum=1)
    given = value % 2**1101 ^ (0 if flipped is None else 1 << flipped)
    both.binary_store(
        port=Port.COMPARE, spare_bits=3, length=138, payload=given.to_bytes(138, "little")
    )
    both.fill(0, [0] * N)
    both.fill(1, [1] * N)
    both.select(d=2, a=0, b=1)
    assert show_positions(both, 2, 1) == [flipped is not None]
    both.check(FULL)


@SPECS
def test_products_at_the_edges_of_words_and_of_the_ring(spec):
    both = on_ring()
    for case, degree in enumerate((65535, 1024, 1025, 1151, 1152, 2047, 17669, 32769, 57637)):
        edges = (0, 1, 31, 32, 127, 128, 512, 1023, degree // 2, degree - 128, degree - 1)
        a, b = ([*edges, *both.random.sample(range(degree), 3)] for _ in range(2))
        both.random.shuffle(b)
        both.fill(0, list(map(signed, a)))
        both.fill(1, list(map(signed, [0] * case + b)))
        # The factor's spare bits are set too, and must be ignored.
        factor, old = both.random.getrandbits(-(-degree // 8) * 8), both.random.getrandbits(degree)
        put_bits(both, factor, degree)
        put_bits(both, old, degree, to_sum=1)
        adds, with_b = case % 2, case // 2 % 2
        both.binary_multiply(
            a=0, b=1, adds=adds, with_b=with_b, degree=degree, positions=len(a), b_first=case
        )
        product = hqc.multiply(factor % 2**degree, a, degree)
        assert show_sum(both, degree) == product ^ old * adds ^ hqc.sparse(b) * with_b
    # The factor outlasts a product.
    both.binary_multiply(a=0, b=0, adds=0, with_b=0, degree=57637, positions=1, b_first=0)
    assert show_sum(both, 57637) == factor % 2**57637
    both.check(spec, stall_seed=1)


@SPECS
def test_rejection_skips_repeats_and_large_numbers_and_goes_on_with_the_second_list(spec):
    """Under the first degree many positions repeat, and under the last 1 in 257 is too large."""
    both, skipped = on_ring(), set()
    for number, (degree, weight) in enumerate([(1024, 99), (17669, 66), (1031, 1), (65281, 128)]):
        both.fill(3, [-1] * N)
        stream = begin_stream(both, number)
        length = 3 * (2 * weight + 40) + number % 3
        both.positions_by_rejection(
            d=3, positions=weight, two_lists=1, degree=degree, length=length
        )
        lists = [hqc.reject(stream, degree, weight) for _ in range(2)]
        assert show_positions(both, 3, 2 * weight) == lists[0] + lists[1]
        if stream.tell() > 6 * weight:
            skipped.add(degree)
        both.squeeze(length=5)
    assert skipped >= {1024, 65281}
    # One list, with too many numbers and with too few.
    for length in (300, 1, 62):
        begin_stream(both, length)
        both.positions_by_rejection(d=3, positions=21, two_lists=0, degree=1024, length=length)
        both.show(3)
    both.check(spec, stall_seed=1)


@SPECS
def test_the_shuffle_replaces_repeats_even_those_that_a_replacement_makes(spec):
    both, chained = on_ring(), 0
    for number, (degree, weight) in enumerate([(1024, 255), (1024, 1), (57637, 149), (1500, 8)]):
        both.fill(2, [-1] * N)
        stream = begin_stream(both, number)
        numbers = memoryview(stream.getvalue()).cast("I")[:weight]
        drawn = [i + (t * (degree - i) >> 32) for i, t in enumerate(numbers)]
        both.positions_by_shuffle(d=2, degree=degree, length=4 * weight)
        positions = show_positions(both, 2, weight)
        assert positions == hqc.fixed(stream, degree, weight)
        chained += sum(p != positions[i] and p not in drawn[i + 1 :] for i, p in enumerate(drawn))
    assert chained
    both.check(spec, stall_seed=1)


@SPECS
def test_reed_muller_with_noise_and_with_ties(spec):
    both = on_ring()
    for symbols, copies in ((46, 3), (17, 5), (1, 1), (16, 2), (3, 7)):
        word, step = both.random.randbytes(symbols), 128 * copies
        put_bytes(both, 0, word)
        both.reed_muller_encode(a=0, symbols=symbols, copies=copies)
        assert show_sum(both, step * symbols) == hqc.reed_muller_encode(word, copies)
        both.fill(1, [-1] * N)
        both.reed_muller_decode(d=1, symbols=symbols, copies=copies)
        assert show_bytes(both, 1, 2 * N)[:symbols] == word

        ties = sum(hqc.tied_block(both.random, copies) << step * i for i in range(symbols))
        put_bits(both, ties, step * symbols, to_sum=1)
        both.reed_muller_decode(d=1, symbols=symbols, copies=copies)
        assert show_bytes(both, 1, symbols) == hqc.reed_muller_decode(ties, symbols, copies)
    both.check(spec, stall_seed=1)


def test_reed_muller_waits_for_a_unit_that_keeps_the_write_port():
    both = Lockstep()
    both.ring(n=1024, q=2)
    put_bits(both, both.random.getrandbits(128 * 40), 128 * 40, to_sum=1)
    both.fill(1, [0] * 1024)
    both.reed_muller_decode(d=1, symbols=40, copies=1)
    for number in range(6):
        begin_stream(both, number)
        both.sample_binomial(d=2, first_row=0, last_row=127, width=2, length=256)
    show_bytes(both, 1, 40)
    both.check(FULL)


@pytest.mark.parametrize("code", [(46, 15), (3, 1), *slow((56, 16), (90, 29), (255, 42))], ids=str)
def test_reed_solomon_corrects_every_number_of_errors_up_to_its_limit(code):
    both, (symbols, errors) = on_ring(), code
    message = both.random.randbytes(symbols - 2 * errors)
    put_bytes(both, 0, message)
    both.reed_solomon_encode(d=1, a=0, symbols=symbols, errors=errors)
    codeword = show_bytes(both, 1, symbols)
    assert codeword == hqc.reed_solomon_encode(message, errors)
    # Random places, and then as many errors as may be at either end.
    damages = [both.random.sample(range(symbols), count) for count in range(errors + 1)]
    for places in (*damages, range(errors), range(symbols - errors, symbols)):
        word = bytearray(codeword)
        for place in places:
            word[place] ^= both.random.randrange(1, 256)
        put_bytes(both, 2, bytes(word))
        both.reed_solomon_decode(d=2, a=2, symbols=symbols, errors=errors)
        assert show_bytes(both, 2, len(message)) == message
    both.check(FULL, stall_seed=1)


def use_every_command(seed):
    """The same commands on different data, the last of which are still running."""
    data, program = random.Random(seed), Program()
    program.ring(n=N, q=2)
    program.hash_init(function=Hash.SHAKE256)
    program.absorb_number(number=seed, number_length=1)
    program.positions_by_rejection(d=0, positions=40, two_lists=1, degree=1024, length=300)
    program.positions_by_shuffle(d=1, degree=65535, length=400)
    program.binary_load(port=Port.HASH, length=8192)
    program.binary_multiply(a=1, b=0, with_b=1, degree=65535, positions=3)
    program.reed_muller_decode(d=2, symbols=20, copies=3)
    program.reed_solomon_decode(d=3, a=2, symbols=20, errors=4)
    program.reed_solomon_encode(d=2, a=3, symbols=20, errors=4)
    program.reed_muller_encode(a=2, symbols=20, copies=3)
    program.binary_store(port=Port.COMPARE, length=99)
    program.send(data.randbytes(99))
    program.sync()
    program.binary_multiply(a=1, b=0, degree=65535, positions=3)
    program.positions_by_shuffle(d=4, degree=2000, length=1000)
    program.reed_solomon_decode(d=3, a=2, symbols=99, errors=42)
    program.idle(1200)
    return program


@SPECS
@pytest.mark.parametrize("ending", ["wipe", "reset", "sync"])
def test_data_shows_in_no_duration_and_only_until_a_wipe_or_reset(spec, ending):
    first, second = programs = [use_every_command(seed) for seed in (0, 1)]
    for program in programs:
        getattr(program, ending)()
        program.run(spec, inspect=True)
    assert first.cycles == second.cycles
    differing = {name for name in first.state if first.state[name] != second.state[name]}
    if ending == "sync":
        for memory in ("binary_factor", "binary_aligned", "binary_sum", "line_of_32768"):
            assert any(memory in name for name in differing), memory
    else:
        assert differing == set()


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("binary_load", {"length": 8193}),
        ("binary_store", {"length": 1, "port": Port.HASH}),
        ("binary_multiply", {"degree": 1023, "positions": 1}),
        ("binary_multiply", {"degree": 1024, "positions": 0}),
        ("binary_multiply", {"degree": 1024, "positions": 65}),
        ("reed_muller_decode", {"symbols": 1, "copies": 0}),
        ("reed_solomon_decode", {"symbols": 30, "errors": 15}),
        ("reed_solomon_decode", {"symbols": 2, "errors": 32}),
        ("reed_solomon_encode", {"symbols": 31, "errors": 15, "d": 1, "a": 1}),
        ("positions_by_rejection", {"positions": 33, "two_lists": 1, "degree": 1024, "length": 3}),
        ("positions_by_shuffle", {"degree": 1024, "length": 6}),
        ("positions_by_shuffle", {"degree": 1024, "length": 260}),
    ],
)
def test_bad_operands_are_refused(name, fields):
    program = Program()
    program.ring(n=64, q=2)
    program.hash_init(function=Hash.SHAKE256)
    getattr(program, name)(**fields)
    program.run(FULL, expect=Cause.BAD_OPERAND)
