"""The software kernels of long binary polynomials and their codes, against the reference."""

import io
import random
import struct

import pytest

from reference import hqc
from running import soft_library
from running.soft_library import Buffer

SETS = pytest.mark.parametrize("p", hqc.PARAMETERS.values(), ids=list(hqc.PARAMETERS))


@pytest.fixture(scope="module")
def lib():
    return soft_library.load()


def dense(lib, value, degree):
    return Buffer(value.to_bytes(4 * lib.binary_words(degree), "little"), offset=4)


def work(lib, degree=1024):
    return Buffer(lib.binary_work(degree), offset=4)


def listed(positions):
    return Buffer(struct.pack(f"<{len(positions)}H", *positions), offset=2)


def positions_in(buffer):
    return list(memoryview(buffer.read()).cast("H"))


def numbers(values, size):
    return b"".join(value.to_bytes(size, "little") for value in values)


@pytest.mark.parametrize("degree", [1024, 1025, 1055, 1533, 17669, 35851, 57637, 65535])
def test_products_whatever_the_gaps_between_the_positions(lib, degree):
    data = random.Random(degree)
    stops = range(degree - 511, 0, -511)[:40]
    for case, positions in enumerate(
        [
            [0],
            [degree - 1, 0, 0, 31, 32],
            range(degree - 255, degree),
            [stop + step for stop in stops for step in (-1, 0, 1)],
            data.sample(range(degree), 149),
        ]
    ):
        # The spare bits are set too, and must be ignored.
        factor, old = (data.getrandbits(32 * lib.binary_words(degree)) for _ in range(2))
        total, adds, weight = dense(lib, old, degree), case % 2, len(positions)
        operands = dense(lib, factor, degree), listed(positions), weight, degree
        lib.soft_binary_multiply(total, adds, *operands, work(lib, degree))
        lib.soft_binary_add_sparse(total, listed(positions), weight, degree)
        expected = hqc.multiply(factor % 2**degree, positions, degree) ^ hqc.sparse(positions)
        assert (int.from_bytes(total.read(), "little") ^ expected ^ old * adds) % 2**degree == 0


@SETS
def test_rejection_at_its_threshold_and_with_repeats_within_and_across_the_lists(lib, p):
    data, limit = random.Random(p.n), 2**24 // p.n * p.n
    special = [limit, limit - 1, 2**24 - 1, 0, p.n, limit + 7, 7, 7 + 9 * p.n]
    # The second list meets the same numbers, which are new to it.
    drawn = special + [data.randrange(2**24) for _ in range(p.w)] + special
    drawn += [data.randrange(2**24) for _ in range(p.w + 80)]
    for lists in (1, 2):
        stream, out = io.BytesIO(numbers(drawn, 3)), Buffer(2 * lists * p.w, offset=2)
        given = Buffer(stream.getvalue(), offset=1), len(drawn), p.n, lib.degree_reciprocal(p.n)
        lib.soft_positions_by_rejection(out, p.w, lists, *given, work(lib))
        expected = [each for _ in range(lists) for each in hqc.reject(stream, p.n, p.w)]
        assert positions_in(out) == expected
        assert expected[:3] == [p.n - 1, 0, 7]
    assert {p.n - 1, 0, 7} <= set(expected[p.w :])


def test_positions_that_rejection_does_not_find_are_zeros(lib):
    out, given = Buffer(8, offset=2), Buffer(numbers([5, 5, 9, 5], 3))
    lib.soft_positions_by_rejection(
        out, 4, 1, given, 4, 1024, lib.degree_reciprocal(1024), work(lib)
    )
    assert positions_in(out) == [5, 9, 0, 0]


@SETS
def test_the_shuffle_with_repeats_that_chain(lib, p):
    data = random.Random(p.n)
    # The first gives only tiny positions, which collide with those that replacements make.
    for highest in (2**32 // p.n * 9, 2**32):
        drawn = [2**32 - 1, 2**32 - 1, *(data.randrange(highest) for _ in range(p.w_r - 2))]
        out = Buffer(2 * p.w_r, offset=2)
        lib.soft_positions_by_shuffle(out, p.w_r, Buffer(numbers(drawn, 4), offset=3), p.n)
        assert positions_in(out) == hqc.fixed(io.BytesIO(numbers(drawn, 4)), p.n, p.w_r)
        assert positions_in(out)[:2] == [0, p.n - 1]


@pytest.mark.parametrize("copies", [2, 3, 5, 7])
def test_reed_muller_on_every_byte_and_on_ties(lib, copies):
    word, size = bytes(range(256)), 16 * copies
    bits, out = Buffer(256 * size, offset=4), Buffer(256, offset=1)
    lib.soft_reed_muller_encode(bits, Buffer(word, offset=1), 256, copies)
    assert int.from_bytes(bits.read(), "little") == hqc.reed_muller_encode(word, copies)
    lib.soft_reed_muller_decode(out, bits, 256, copies, work(lib))
    assert out.read() == word

    data, out = random.Random(copies), Buffer(12)
    ties = numbers((hqc.tied_block(data, copies) for _ in range(12)), size)
    lib.soft_reed_muller_decode(out, Buffer(ties, offset=4), 12, copies, work(lib))
    assert out.read() == hqc.reed_muller_decode(int.from_bytes(ties, "little"), 12, copies)


@pytest.mark.parametrize("code", [(46, 15), (56, 16), (90, 29), (3, 1), (255, 42)], ids=str)
def test_reed_solomon_corrects_every_number_of_errors_up_to_its_limit(lib, code):
    data, (symbols, errors) = random.Random(code[0]), code
    message, codeword = data.randbytes(symbols - 2 * errors), Buffer(symbols, offset=1)
    lib.soft_reed_solomon_encode(codeword, Buffer(message, offset=3), symbols, errors, work(lib))
    assert codeword.read() == hqc.reed_solomon_encode(message, errors)
    damages = [data.sample(range(symbols), count) for count in range(errors + 1) for _ in range(20)]
    for places in (*damages, range(errors), range(symbols - errors, symbols)):
        word, out = bytearray(codeword.read()), Buffer(len(message), offset=1)
        for place in places:
            word[place] ^= data.randrange(1, 256)
        lib.soft_reed_solomon_decode(out, Buffer(bytes(word)), symbols, errors, work(lib))
        assert out.read() == message, places
