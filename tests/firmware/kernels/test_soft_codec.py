"""Codecs and samplers of the software back end, against Python integers."""

import random

import pytest

from running.soft_library import NTRU_SIZES, Buffer, Library, centred, load, readable_page

COUNTS = [*range(19), *(n - 1 for n in NTRU_SIZES), 1024]


@pytest.fixture(scope="module")
def lib() -> Library:
    return load()


def fields(data: bytes, width: int, count: int) -> list[int]:
    number = int.from_bytes(data, "little")
    return [number >> (width * i) & ((1 << width) - 1) for i in range(count)]


def bytes_for(count: int, width: int) -> int:
    return -(-count * width // 8)


def sizes_for(count: int) -> list[int]:
    """Ring sizes that leave no, one and many coefficients to be zeroed."""
    return [min(max(count + extra, 2), 1024) for extra in (0, 1, 11)]


def extended(values: list[int], n: int) -> list[int]:
    return values + [0] * (n - len(values))


@pytest.mark.parametrize("width", range(1, 17))
def test_unpack(lib: Library, width: int) -> None:
    rng = random.Random(width)
    for count in COUNTS:
        whole = bytes_for(count, width)
        for offset, length in enumerate([whole + 20, whole, max(whole - 1, 0), whole // 2]):
            data = rng.randbytes(length)
            n = rng.choice(sizes_for(count))
            d = lib.output(n)
            lib.soft_unpack(d, n, Buffer(data, offset), length, width, count)
            assert d.values() == extended(centred(fields(data, width, count), 65536), n)


@pytest.mark.parametrize("width", range(1, 17))
def test_pack(lib: Library, width: int) -> None:
    rng = random.Random(width)
    for count in COUNTS:
        a = [rng.randrange(-32768, 32768) for _ in range(count)]
        number = sum(x % (1 << width) << (width * i) for i, x in enumerate(a))
        for offset in range(4):
            out = Buffer(bytes_for(count, width), offset)
            lib.soft_pack(out, lib.poly(a), width, count)
            assert out.read() == number.to_bytes(bytes_for(count, width), "little")


def check_unpack_trits(lib: Library, data: bytes, n: int, count: int, offset: int) -> None:
    d = lib.output(n)
    lib.soft_unpack_trits(d, n, Buffer(data, offset), count)
    digits = [byte // 3**k for byte in data for k in range(5)]
    assert d.values() == extended(centred(digits[:count], 3), n)


def test_unpack_trits_of_every_byte(lib: Library) -> None:
    for byte in range(256):
        check_unpack_trits(lib, bytes([byte, byte]), 9, 9, byte % 4)


def test_pack_trits_of_every_byte(lib: Library) -> None:
    for byte in range(243):
        out = Buffer(2, byte % 4)
        lib.soft_pack_trits(out, lib.poly(centred((byte // 3**k for k in range(5)), 3) * 2), 9)
        assert out.read() == bytes([byte, byte % 81])


@pytest.mark.parametrize("count", COUNTS)
def test_trits(lib: Library, count: int) -> None:
    rng = random.Random(count)
    length = -(-count // 5)
    for offset, n in enumerate(sizes_for(count), 1):
        check_unpack_trits(lib, rng.randbytes(length), n, count, offset)

        a = rng.choices([-1, 0, 1], k=count)
        groups = [a[i : i + 5] for i in range(0, count, 5)]
        out = Buffer(length, offset)
        lib.soft_pack_trits(out, lib.poly(a), count)
        assert list(out.read()) == [sum(x % 3 * 3**k for k, x in enumerate(g)) for g in groups]


@pytest.mark.parametrize("count", COUNTS)
def test_sample_mod3(lib: Library, count: int) -> None:
    data = bytes(37 * i % 256 for i in range(count))
    for offset, n in enumerate(sizes_for(count), 1):
        d = lib.output(n)
        lib.soft_sample_mod3(d, n, Buffer(data, offset), count)
        assert d.values() == extended(centred(data, 3), n)


def check_fixed(lib: Library, data: bytes, n: int, count: int, plus: int, minus: int) -> None:
    tags = extended([1] * plus + [2] * minus, count)
    keys = centred((4 * v + t for v, t in zip(fields(data, 30, count), tags, strict=True)), 2**32)
    d, scratch = lib.output(n), Buffer(lib.sample_scratch(n), offset=4)
    lib.soft_sample_fixed(d, n, Buffer(data, count % 3 + 1), count, plus, minus, scratch)
    assert d.values() == extended(centred((key % 4 for key in sorted(keys)), 3), n)


@pytest.mark.parametrize("count", [*COUNTS, 31, 32, 33, 63, 64, 65, 129, 257, 511, 512, 513, 1023])
def test_sample_fixed(lib: Library, count: int) -> None:
    rng = random.Random(count)
    length = bytes_for(count, 30)
    for n in sizes_for(count):
        plus = rng.randint(0, count)
        check_fixed(lib, rng.randbytes(length), n, count, plus, rng.randint(0, count - plus))

    # Ties, and keys at both ends of the signed range, whose differences overflow.
    extremes = rng.choices([0, 2**29 - 1, 2**29, 2**30 - 1], k=count)
    data = sum(v << (30 * i) for i, v in enumerate(extremes)).to_bytes(length, "little")
    check_fixed(lib, data, max(count, 2), count, count // 3, count // 3)


@pytest.mark.parametrize("count", COUNTS)
def test_no_read_outside_the_input(lib: Library, count: int) -> None:
    n = max(count, 2)
    d, scratch = lib.output(n), Buffer(lib.sample_scratch(n))
    with readable_page() as page:

        def both_ends(length: int) -> tuple[int, int]:
            return page.start, page.stop - length

        for width in range(1, 17):
            for length in (bytes_for(count, width), bytes_for(count, width) // 2):
                for address in both_ends(length):
                    lib.soft_unpack(d, n, address, length, width, count)
        for address in both_ends(-(-count // 5)):
            lib.soft_unpack_trits(d, n, address, count)
        for address in both_ends(count):
            lib.soft_sample_mod3(d, n, address, count)
        for address in both_ends(bytes_for(count, 30)):
            lib.soft_sample_fixed(d, n, address, count, 0, 0, scratch)
    assert not any(d.values())
