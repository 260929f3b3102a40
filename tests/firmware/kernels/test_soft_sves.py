"""The software kernels that SVES adds, against the integer model and hashlib."""

import hashlib
import random

import pytest

from kemsoc.isa.limits import MOST_SIFTED
from kemsoc.isa.model import formats, hashes
from running import soft_library
from running.soft_library import Buffer, cyclic_product


@pytest.fixture
def soft():
    return soft_library.load()


@pytest.mark.parametrize("n", [1025, 1087, 1088, 1089, 1171, 1216, 1217, 1499, 1536])
@pytest.mark.parametrize("modulus", [2048, 8192])
def test_long_products(soft, n, modulus):
    rng = random.Random(n)
    for choose in (lambda: rng.randint(-32768, 32767), lambda: -32768, lambda: 32767):
        a, b, d = [choose() for _ in range(n)], [choose() for _ in range(n)], soft.output(n)
        scratch = Buffer(soft.long_scratch(n), offset=4)
        soft.soft_mul_long(d, soft.poly(a), soft.poly(b), n, modulus, scratch)
        assert d.values() == cyclic_product(a, b, modulus)


@pytest.mark.parametrize("in_blocks", [0, 1])
@pytest.mark.parametrize("name", ["sha1", "sha256"])
def test_mgf1_of_all_lengths_split_anywhere(soft, name, in_blocks):
    rng, context = random.Random(name), Buffer(soft.mgf1_size())
    for length in range(200):
        data = message = rng.randbytes(length)
        if in_blocks:
            data = hashes.in_blocks(message, spare=rng.randbytes(rng.randrange(200)))
        soft.start_mgf1(context, name == "sha256", in_blocks)
        cut = rng.randrange(min(len(data), rng.choice([5, 999])) + 1)
        for piece in (data[:cut], data[cut:]):
            soft.soft_mgf1_absorb(context, Buffer(piece, length % 4), len(piece))
        outputs = {Buffer(size, length % 4): size for size in (length, 0, 199 - length)}
        for output, size in outputs.items():
            soft.soft_mgf1_squeeze(context, output, size)
        expected = hashes.mgf1(name, hashlib.new(name, message).digest(), 199)
        assert b"".join(output.read() for output in outputs) == expected


def test_octal_pairs_and_signs(soft):
    rng = random.Random(0)
    for n in (*range(2, 60), 401, 1087, 1499):
        count, whole = n // 2 * 2, 3 * (n // 2) // 8
        for length in (whole // 2, whole, whole + 2):
            data, d = rng.randbytes(length), soft.output(n)
            soft.soft_unpack_octals(d, n, Buffer(data, 1), length, count)
            assert d.values() == formats.from_octals(data, count) + [0] * (n - count)
        a, out = [rng.randint(-1, 1) for _ in range(n)], Buffer(whole, 1)
        soft.soft_pack_octals(out, whole, soft.poly(a))
        assert out.read() == formats.to_octals(a)[:whole]
        assert soft.soft_count_signs(soft.poly(a), n) == n - a.count(0) + (a.count(-1) << 16)


def test_sifting_closes_every_number_of_gaps(soft):
    rng = random.Random(0)
    for drops in range(MOST_SIFTED + 4):
        for length in (drops + 1, rng.randrange(drops + 1, 450)):
            data = [rng.randrange(243) for _ in range(length)]
            for place in rng.choice([rng.sample(range(length), drops), range(drops)]):
                data[place] = rng.randrange(243, 256)
            buffer = Buffer(bytes(data), 3)
            soft.soft_sift(buffer, length, Buffer(soft.sift_scratch(length), offset=4))
            assert buffer.read() == formats.sifted(data).ljust(length, b"\0")
