"""The software twin of the placer, against the model of its instructions."""

import random
import struct

import pytest

from kemsoc.isa.choices import Format
from kemsoc.isa.model.engine import EngineModel
from kemsoc.isa.model.formats import decode
from running import soft_library
from running.soft_library import Buffer

# positions, width, candidates, plus, minus
SHAPES = [
    *((508, 16, 269, 68, 68), (1170, 16, 418, 111, 111), (401, 11, 590, 134, 133)),
    *((1499, 13, 2048, 500, 499), (2048, 11, 300, 5, 0), (128, 7, 40, 30, 30), (5, 4, 30, 1, 2)),
]


@pytest.mark.parametrize("flags", range(8))
@pytest.mark.parametrize(("positions", "width", "count", "plus", "minus"), SHAPES)
def test_the_kernels_agree_with_the_model(positions, width, count, plus, minus, flags):
    soft = soft_library.load()
    big_endian, modulo, alternates = (flags >> bit & 1 for bit in range(3))
    data = random.Random(flags).randbytes(-(-count * width // 8))
    share, n = (1 << width) // positions, positions + flags

    model = EngineModel()
    model.ring(positions, 2)
    model.registers[0] = decode(data, Format.BITS_BE if big_endian else Format.BITS, width, count)
    model.scatter(1, 0, share, modulo, alternates, count, plus, minus)
    model.distinct(2, 0, share, modulo, count)

    fields = (positions, count, share, plus, minus, width, big_endian, modulo, alternates)
    how = Buffer(struct.pack("<5H4B", *fields))
    scratch = Buffer(-(-positions // 128) * 32 + -(-count // 8) * 16, offset=4)
    reciprocal = (1 << 31) // (positions if modulo else share) + 1
    for kernel, expected in (
        (soft.soft_scatter, model.registers[1]),
        (soft.soft_distinct, model.registers[2][: plus + minus]),
    ):
        d = soft.output(n)
        kernel(d, n, Buffer(data, offset=1), how, scratch, reciprocal)
        assert d.values() == expected + [0] * (n - len(expected))


@pytest.mark.parametrize(("positions", "count"), [(167, 6), (256, 301), (443, 2), (743, 768)])
def test_marking_adds_the_candidates_in_range_to_a_bitmap(positions, count):
    rng, size = random.Random(positions), -(-positions // 256) * 32
    before = rng.getrandbits(positions) & rng.getrandbits(positions)
    candidates = [positions - 1, positions, *rng.choices([*range(1024), 0xFFFF], k=count - 2)]
    bitmap = Buffer(before.to_bytes(size, "little"), offset=4)
    soft_library.load().soft_mark(
        bitmap, positions, Buffer(struct.pack(f"<{count}H", *candidates), offset=4), count
    )
    marked = sum(1 << candidate for candidate in set(candidates) if candidate < positions)
    assert bitmap.read() == (before | marked).to_bytes(size, "little")
