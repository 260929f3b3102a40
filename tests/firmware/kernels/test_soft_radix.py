"""The encodings that NTRU Prime and Round 1 add, against Python integers."""

import random
import struct
from collections.abc import Sequence

import pytest

from running.soft_library import Buffer, Library, centred, load, readable_page

# Digits, radix and the length that the submission gives.
TREES = [
    (653, 4621, 994),
    (761, 4591, 1158),
    (857, 5167, 1322),
    (653, 1541, 865),
    (761, 1531, 1007),
    (857, 1723, 1152),
]
RADICES = [2, 3, 11, 127, 128, 129, 256, 257, 2047, 2048, 2049, 4591, 16383, 16384]
# Radix, digits, bytes and last bytes; Round 1's two come first.
SHAPES = [
    (6144, 5, 8, 7),
    (1536, 3, 4, 3),
    (2, 5, 8, 8),
    (3, 5, 1, 1),
    (7, 3, 4, 4),
    (16384, 4, 7, 6),
    (16383, 1, 2, 0),
    (1000, 4, 5, 4),
]


@pytest.fixture(scope="module")
def lib() -> Library:
    return load()


def shed(radix: int, limit: int) -> tuple[int, int]:
    """The bytes that an entry sheds, and the radix that remains."""
    count = 0
    while radix >= limit:
        count, radix = count + 1, -(-radix // 256)
    return count, radix


def tree_encode(entries: Sequence[tuple[int, int]]) -> bytes:
    if len(entries) == 1:
        return entries[0][0].to_bytes(shed(entries[0][1], 2)[0], "little")
    out, merged = b"", []
    for (low, radix), (high, high_radix) in zip(entries[::2], entries[1::2], strict=False):
        count, remaining = shed(radix * high_radix, 2**14)
        head, tail = divmod(low + radix * high, 256**count)
        out += tail.to_bytes(count, "little")
        merged.append((head, remaining))
    return out + tree_encode([*merged, *entries[2 * len(merged) :]])


def tree_decode(data: bytes, radices: Sequence[int]) -> list[int]:
    if len(radices) == 1:
        return [int.from_bytes(data, "little") % radices[0]]
    pairs = list(zip(radices[::2], radices[1::2], strict=False))
    tails, merged = [], []
    for low, high in pairs:
        count, remaining = shed(low * high, 2**14)
        tails.append(data[:count])
        merged.append(remaining)
        data = data[count:]
    heads = tree_decode(data, [*merged, *radices[2 * len(pairs) :]])
    digits = []
    for (low, high), tail, head in zip(pairs, tails, heads, strict=False):
        number = int.from_bytes(tail, "little") + head * 256 ** len(tail)
        digits += [number % low, number // low % high]
    return digits + heads[len(pairs) :]


def check_tree(lib: Library, n: int, radix: int) -> int:
    rng = random.Random(n * radix)
    for digits in rng.choices(range(radix), k=n), [radix - 1] * n:
        expected = tree_encode([(digit, radix) for digit in digits])
        length, a = len(expected), lib.poly(digits)
        out = Buffer(length, n % 4)
        assert lib.soft_tree_encode(out, a, n, radix, Buffer(lib.tree_scratch(n), 4)) == length
        assert (out.read(), a.values()) == (expected, digits)
        assert tree_decode(expected, [radix] * n) == digits
    for data in expected, rng.randbytes(length), b"\xff" * length:
        d = lib.output(n)
        assert lib.soft_tree_decode(d, n, Buffer(data, radix % 4), radix) == length
        assert d.values() == tree_decode(data, [radix] * n)
    return length


@pytest.mark.parametrize(("n", "radix", "length"), TREES)
def test_trees_of_the_schemes(lib: Library, n: int, radix: int, length: int) -> None:
    assert check_tree(lib, n, radix) == length


@pytest.mark.parametrize("radix", RADICES)
def test_trees_of_other_shapes(lib: Library, radix: int) -> None:
    for n in *range(1, 35), 513, 1023, 1024:
        check_tree(lib, n, radix)


@pytest.mark.parametrize("shape", SHAPES)
def test_groups(lib: Library, shape: tuple[int, int, int, int]) -> None:
    radix, size, whole, last = shape
    rng, packed = random.Random(radix), Buffer(struct.pack("<HBBBx", *shape))
    for n in *range(1, 12), 761, 1024:
        counts = [min(size, n - start) for start in range(0, n, size)]
        lengths = [whole if count == size else last for count in counts]
        for digits in rng.choices(range(radix), k=n), [radix - 1] * n:
            expected = b"".join(
                sum(x * radix**k for k, x in enumerate(digits[g * size :][:size])).to_bytes(
                    length, "little"
                )
                for g, length in enumerate(lengths)
            )
            out = Buffer(len(expected), n % 4)
            lib.soft_groups_encode(out, lib.poly(digits), n, packed)
            assert out.read() == expected
        for data in expected, rng.randbytes(len(expected)), b"\xff" * len(expected):
            d = lib.output(n)
            lib.soft_groups_decode(d, n, Buffer(data, n % 4), packed)
            numbers = [
                int.from_bytes(data[i:][:whole], "little") for i in range(0, len(data), whole)
            ]
            assert d.values() == [x // radix**k % radix for x in numbers for k in range(size)][:n]


@pytest.mark.parametrize("width", range(1, 17))
def test_most_significant_bit_first(lib: Library, width: int) -> None:
    rng = random.Random(width)
    for count in *range(18), 743:
        n, length = max(count + 1, 2), -(-count * width // 8)
        a = rng.choices(range(-32768, 32768), k=n)
        bits = "".join(f"{x % 2**width:0{width}b}" for x in a[:count]).ljust(8 * length, "0")
        out = Buffer(length, count % 4)
        lib.soft_pack_be(out, lib.poly(a), width, count)
        assert out.read() == int("0" + bits, 2).to_bytes(length, "big")
        for given in length, length // 2:
            data, d = rng.randbytes(given), lib.output(n)
            bits = "".join(f"{byte:08b}" for byte in data).ljust(8 * length, "0")
            fields = [int(bits[i * width :][:width], 2) for i in range(count)]
            lib.soft_unpack_be(d, n, Buffer(data, count % 4), given, width, count)
            assert d.values() == centred(fields, 65536) + [0] * (n - count)


@pytest.mark.parametrize("width", range(2, 17, 2))
def test_binomial(lib: Library, width: int) -> None:
    rng, half = random.Random(width), 2 ** (width // 2)
    for count in *range(18), 700:
        n, length = max(count + 1, 2), -(-count * width // 8)
        for data in rng.randbytes(length), rng.randbytes(length // 2), b"\x0f\xff\0" * length:
            number, d = int.from_bytes(data, "little"), lib.output(n)
            halves = (divmod((number >> i * width) % half**2, half) for i in range(count))
            lib.soft_sample_binomial(d, n, Buffer(data, count % 4), len(data), width, count)
            expected = [low.bit_count() - high.bit_count() for high, low in halves]
            assert d.values() == expected + [0] * (n - count)


def test_comparison_sees_every_byte(lib: Library) -> None:
    rng = random.Random(0)
    for length in range(42):
        data = rng.randbytes(length)
        for first, second in (0, 0), (0, 1), (3, 0), (2, 2):
            a = Buffer(data + b"a", first)
            assert lib.soft_bytes_differ(a, Buffer(data + b"b", second), length) == 0
            for i in range(length):
                changed = bytearray(data)
                changed[i] ^= 1 << rng.randrange(8)
                assert lib.soft_bytes_differ(a, Buffer(bytes(changed), second), length) == 1


def test_decoders_read_only_their_bytes(lib: Library) -> None:
    with readable_page() as page:
        for n, radix, length in TREES:
            for start in page.start, page.stop - length:
                lib.soft_tree_decode(lib.output(n), n, start, radix)
        for shape, length in ((6144, 5, 8, 2), 1218), ((1536, 3, 4, 3), 1015):
            packed = Buffer(struct.pack("<HBBBx", *shape))
            lib.soft_groups_decode(lib.output(761), 761, page.stop - length, packed)
        for length in range(24):
            start = page.stop - length
            lib.soft_unpack_be(lib.output(48), 48, start, length, 11, 48)
            lib.soft_sample_binomial(lib.output(48), 48, start, length, 4, 48)
            lib.soft_bytes_differ(start, start, length)
