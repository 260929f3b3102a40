"""The kernels for x^n + 1 against integer arithmetic, at the ends of their stated ranges."""

import random
import struct
from typing import NamedTuple

import pytest

from reference.ntt_schemes import fields, packed
from running import soft_library
from running.soft_library import Buffer


class Ring(NamedTuple):
    n: int
    q: int
    root: int
    layers: int

    def points(self):
        return [pow(self.root, 2 * mirror(i, self.layers) + 1, self.q) for i in range(self.count)]

    @property
    def count(self):
        return 1 << self.layers


RINGS = [Ring(256, 3329, 17, 7), Ring(256, 7681, 62, 8)]
RINGS += [Ring(512, 12289, 10968, 9), Ring(1024, 12289, 7, 10)]
EVERY_RING = pytest.mark.parametrize("ring", RINGS, ids=str)
EVERY_WORD = range(1 << 16)


@pytest.fixture(scope="module")
def soft():
    return soft_library.load()


def mirror(i, bits):
    return int(f"{i:0{bits}b}"[::-1], 2)


def words(values):
    return Buffer(struct.pack(f"<{len(values)}H", *values), offset=4)


def values(buffer):
    return [value for (value,) in struct.iter_unpack("<H", buffer.read())]


def descriptor(soft, ring):
    def fraction(c):
        return -(-(c << 32) // ring.q)

    roots = (pow(ring.root, mirror(i, ring.layers), ring.q) for i in range(ring.count))
    table = Buffer(struct.pack(f"<{ring.count}I", *map(fraction, roots)))
    rest = struct.pack("<IQ", fraction(pow(ring.count, -1, ring.q)), table.address)
    result = Buffer(soft.prime(ring.q).read() + rest)
    result.table = table
    return result


def samples(n, top):
    """Random values, and the ends of the range in each pattern that a layer sets against itself."""
    generator = random.Random(n + top)
    yield [generator.randint(0, top) for _ in range(n)]
    yield [generator.choice((0, top)) for _ in range(n)]
    yield [top] * n
    for bit in range(n.bit_length() - 1):
        yield [top * (i >> bit & 1) for i in range(n)]
        yield [top * (~i >> bit & 1) for i in range(n)]


def transformed(a, ring, node=1):
    """a modulo each factor of x^n + 1, by halving: x^2m - w^2 = (x^m - w)(x^m + w)."""
    if node >= ring.count:
        return [x % ring.q for x in a]
    w, half = pow(ring.root, mirror(node, ring.layers), ring.q), len(a) // 2
    parts = (
        [(low + sign * w * high) % ring.q for low, high in zip(a[:half], a[half:], strict=True)]
        for sign in (1, -1)
    )
    return [x for i, part in enumerate(parts) for x in transformed(part, ring, 2 * node + i)]


@EVERY_RING
def test_the_model_evaluates_at_the_roots(ring):
    size = ring.n // ring.count
    monomial = [int(i == 3 * size) for i in range(ring.n)]
    assert transformed(monomial, ring)[::size] == [pow(z, 3, ring.q) for z in ring.points()]


@EVERY_RING
def test_forward(soft, ring):
    for a in samples(ring.n, 65535):
        d = words([0] * ring.n)
        getattr(soft, f"soft_ntt_forward{ring.layers}")(d, words(a), descriptor(soft, ring))
        assert max(values(d)) < 5 * ring.q
        assert [x % ring.q for x in values(d)] == transformed(a, ring)


@EVERY_RING
def test_inverse(soft, ring):
    for a in samples(ring.n, 2 * ring.q - 1):
        d = words(a)
        getattr(soft, f"soft_ntt_inverse{ring.layers}")(d, d, descriptor(soft, ring))
        assert max(values(d)) < ring.q
        assert transformed(values(d), ring) == [x % ring.q for x in a]


@EVERY_RING
@pytest.mark.parametrize("accumulate", [0, 1])
def test_products(soft, ring, accumulate):
    pairs, points = ring.count < ring.n, ring.points()
    for a, b in zip(samples(ring.n, 65535), samples(ring.n, 65535 >> pairs), strict=True):
        d, ntt = words(a), descriptor(soft, ring)
        if pairs:
            soft.soft_ntt_pair_product(d, words(a), words(b), accumulate, ntt)
            expected = []
            for z, a0, a1, b0, b1 in zip(points, a[::2], a[1::2], b[::2], b[1::2], strict=True):
                expected += [a0 * b0 + z * a1 * b1, a0 * b1 + a1 * b0]
        else:
            soft.soft_ntt_product(d, words(a), words(b), accumulate, ring.n, ntt)
            expected = [x * y for x, y in zip(a, b, strict=True)]
        assert max(values(d)) < 2 * ring.q
        sums = [(x + accumulate * y) % ring.q for x, y in zip(expected, a, strict=True)]
        assert [x % ring.q for x in values(d)] == sums


@pytest.mark.parametrize("bits", [6, 9, 10])
def test_bit_reversal(soft, bits):
    n = 1 << bits
    soft.soft_bit_reverse(d := words([0] * n), words(range(n)), n)
    assert values(d) == [mirror(i, bits) for i in range(n)]


def in_pieces(data, width):
    return [x for at in range(0, len(data), width) for x in fields(data[at : at + width], width)]


@pytest.mark.parametrize("q", [3329, 7681, 12289])
@pytest.mark.parametrize("width", [1, 3, 4, 5, 10, 11])
def test_compression_of_every_value(soft, q, width):
    out = Buffer(len(EVERY_WORD) * width // 8, offset=1)
    soft.soft_compress(out, words(EVERY_WORD), width, len(EVERY_WORD), soft.prime(q))
    rounded = [((x << width) + q // 2) // q % (1 << width) for x in EVERY_WORD]
    assert in_pieces(out.read(), width) == rounded

    every_field = [y % (1 << width) for y in range(2048)]
    d = words([0] * 2048)
    soft.soft_decompress(d, Buffer(packed(every_field, width), offset=3), width, 2048, q)
    assert values(d) == [(q * y + (1 << width - 1)) >> width for y in every_field]


@pytest.mark.parametrize("q", [3329, 7681, 12289])
def test_packing_of_every_value(soft, q):
    n, width = len(EVERY_WORD), q.bit_length()
    out, d = Buffer(n * width // 8, offset=1), words([0] * n)
    soft.soft_pack_residues(out, words(EVERY_WORD), width, n, soft.prime(q))
    soft.soft_unpack_residues(d, out, width, n)
    assert in_pieces(out.read(), width) == values(d) == [x % q for x in EVERY_WORD]


@pytest.mark.parametrize(("n", "limit"), [(512, 6144), (1024, 12289)])
def test_message_decoding_on_both_sides_of_the_limit(soft, n, limit):
    generator, q, copies = random.Random(n), 12289, n // 256
    totals = [limit + generator.randint(-1, 0) for _ in range(256)]
    distances = [(total + copy) // copies for copy in range(copies) for total in totals]
    a = [6144 + generator.choice((x, -x)) + q * generator.randrange(4) for x in distances]
    soft.soft_decode_message(out := Buffer(32), words(a), limit, n, soft.prime(q))
    assert fields(out.read(), 1) == [total < limit for total in totals]


@pytest.mark.parametrize("eta", [2, 3, 4, 5, 8])
def test_noise(soft, eta):
    ends = [0, (1 << eta) - 1, (1 << 2 * eta) - (1 << eta), (1 << 2 * eta) - 1]
    data = packed(random.Random(eta).choices(ends, k=256), 2 * eta)
    data += random.Random(eta).randbytes(64 * eta)
    soft.soft_sample_noise(d := words([0] * 512), Buffer(data, offset=4), eta, 512, 7681)
    ones = [x.bit_count() for x in fields(data, eta)]
    assert values(d) == [7681 + x - y for x, y in zip(ones[::2], ones[1::2], strict=True)]


@pytest.mark.parametrize(("width", "bound"), [(12, 3329), (13, 7681), (16, 63251), (16, 61445)])
def test_rejection(soft, width, bound):
    bits, generator = 12 if width == 12 else 16, random.Random(bound)
    candidates = [bound - 1, bound, 0, (1 << bits) - 1]
    candidates += [generator.getrandbits(bits) for _ in range(508)]
    d = words([0] * 512)
    kept = soft.soft_sample_below(d, Buffer(packed(candidates, bits), offset=4), width, 512, bound)
    assert values(d)[:kept] == [x % (1 << width) for x in candidates if x % (1 << width) < bound]
