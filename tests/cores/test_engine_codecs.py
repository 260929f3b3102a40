"""Mixed-radix encodings, the extra formats and comparisons, as emitted Verilog."""

import itertools

import pytest

from engine_bench import FULL, SMALLEST, Program
from engine_twin import Twin
from kemsoc.isa.model.formats import encode
from kemsoc.isa.table import Format, Port

RADICES = [2, 3, 255, 256, 1531, 4591, 6144, 16383, 16384]


@pytest.mark.parametrize(("spec", "stall_seed"), [(FULL, 0), (SMALLEST, 1)])
def test_groups_of_every_shape_with_exact_short_and_spare_lengths(spec, stall_seed):
    twin = Twin(stall_seed)
    pick, between = twin.random.choice, twin.random.randint
    for digits, size, heads, _ in itertools.product(range(1, 6), range(9), (0, 1), range(8)):
        n = pick([2, 8, 9, 40, 67, 256])
        groups = pick([1, 2, max(1, n // digits), between(1, n), n])
        last = {"last_digits": between(1, 5), "last_bytes": between(0, 8)}
        exact = (groups - 1) * size + last["last_bytes"]
        length = pick([exact, exact, 0, exact // 2, exact + 37])
        shape = {"digits": digits, "bytes": size, "groups": groups, "length": length}
        data = pick([twin.random.randbytes(length)] * 3 + [b"\xff" * length])

        twin.ring(n=n, q=2)
        twin.radix(radix=pick(RADICES), last_radix=pick(RADICES), **last)
        twin.fill_randomly(1, *pick([(-32768, 32767), (-32768, 32767), (-1, -1)]))
        twin.split(d=2, a=1, heads=heads, port=Port.CPU, payload=data, **shape)
        twin.merge(d=3, a=1, port=Port.CPU, **shape)
        twin.show(2)
        twin.show(3)
    twin.check(spec, stall_seed)


def test_a_wipe_leaves_the_smallest_shape():
    twin = Twin()
    twin.ring(n=20, q=2)
    twin.radix(last_digits=5, last_bytes=8, radix=77, last_radix=99)
    twin.wipe()
    twin.ring(n=20, q=2)
    shape = {"digits": 5, "bytes": 1, "groups": 3, "length": 3, "port": Port.CPU}
    twin.split(d=2, a=1, heads=0, payload=b"\xa7\x5b\xff", **shape)
    twin.merge(d=3, a=2, **shape)
    twin.show(2)
    twin.check(FULL)


@pytest.mark.parametrize(
    ("name", "digits", "size", "extra", "most"),
    [
        ("split", 2, 2, {"heads": 1}, 10),
        ("split", 5, 8, {}, 19),
        ("split", 1, 4, {}, 10),
        ("merge", 2, 2, {}, 10),
        ("merge", 5, 8, {}, 23),
    ],
)
def test_cycles_for_a_group(name, digits, size, extra, most):
    program, groups = Program(), 1024 // digits
    program.ring(n=1024, q=2)
    program.radix(last_digits=digits, last_bytes=size, radix=4591, last_radix=4591)
    start = program.now()
    length = groups * size
    getattr(program, name)(
        d=0, a=1, digits=digits, bytes=size, groups=groups, length=length, **extra
    )
    if name == "split":
        program.send(bytes(length))
    else:
        program.receive(length)
    end = program.now()
    program.run(FULL)
    assert end() - start() <= most * groups


@pytest.mark.parametrize("format", Format, ids=str)
def test_formats_of_every_width_with_exact_short_and_spare_lengths(format):
    twin = Twin()
    # The other formats ignore the width, which a few values are enough to show.
    widths = {
        Format.BITS: range(1, 17),
        Format.BITS_BE: range(1, 17),
        Format.BINOMIAL: range(2, 17, 2),
    }
    for width in widths.get(format, (1, 7, 16)):
        for n, count in ((2, 1), (9, 8), (17, 17), (40, 3), (743, 743), (1024, 1024)):
            exact = -(-count * (32 if format == Format.THIRDS else width) // 8)
            twin.ring(n=n, q=2)
            for length in (exact, max(1, exact // 2), exact + 37):
                shape = {"format": format, "width": width, "count": count, "length": length}
                twin.load(d=3, port=Port.CPU, payload=twin.random.randbytes(length), **shape)
                twin.show(3)
                if format in (Format.BITS, Format.BITS_BE):
                    twin.fill_randomly(4)
                    twin.store(a=4, port=Port.CPU, **shape)
    twin.check(FULL, stall_seed=format % 2)


def test_the_ends_of_each_third_and_of_the_binomial():
    twin = Twin()
    twin.ring(n=64, q=2)
    words = [(third << 30) // 3 + offset for third in (1, 2, 3, 4) for offset in (-1, 0, 1)]
    data = b"".join(w.to_bytes(4, "little") for w in [*words, 0xFF0000FF, 0xFFFFFFFF])
    for format in (Format.THIRDS, Format.BINOMIAL):
        shape = {"width": 16, "port": Port.CPU, "count": 64, "length": len(data)}
        twin.load(d=0, format=format, payload=data, **shape)
        twin.show(0)
    twin.check(FULL)


@pytest.mark.parametrize("name", ["store", "merge"])
def test_any_changed_byte_steers_later_selections_only(name):
    twin = Twin()
    for length in (1, 8, 21):
        for changed in range(-1, length):
            twin.wipe()
            twin.ring(n=500, q=2)
            for register in (0, 1):
                twin.fill_randomly(register, 0, 255)
            good = encode(twin.model.registers[0], Format.BITS, 8, length)
            bad = bytes(byte ^ (i == changed) << i % 8 for i, byte in enumerate(good))
            twin.select(d=2, a=0, b=1)
            for d, payload in ((3, bad), (4, good)):
                common = {"a": 0, "port": Port.COMPARE, "length": length, "payload": payload}
                if name == "store":
                    twin.store(format=Format.BITS, width=8, count=500, **common)
                else:
                    twin.merge(d=5, digits=1, bytes=1, groups=30, **common)
                twin.select(d=d, a=0, b=1)
            assert twin.model.flag == (changed >= 0)
            for register in (2, 3, 4):
                twin.show(register)
    twin.check(FULL)
